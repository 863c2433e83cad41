#pragma once

// Saves reference counting by making locals Borrowed. A value is borrowed only if nothing can write
// its source meanwhile, and never where that could turn a change in place into a copy.
//
// These come after inlining and fusion, and before moveDeadFields and markOwnership. The
// `borrowsArgument` that those two are given must agree with the callees' parameters.

#include <functional>
#include <vector>

#include "frontend/base/support/hash_map.h"
#include "frontend/ir/body.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Borrows for the Lets and bindings whose source is Borrowed, lent, or alive for long enough
// anyway. Parameters must have their final storage.
void borrowLocals(Program& program, Layouts& layouts, Body& body);

// Decides which parameters a function need not own: those that it does not change, keep, take apart
// to build again, or hand to a callee that does. Looks only at the bodies that an answer needs.
// A closure always owns its parameters, so do not ask about one.
class ParameterBorrowing {
 public:
  // The body that a call runs, in normal form, at an address that lasts; null for the runtime.
  using Resolver = std::function<const Body*(const Call&)>;

  ParameterBorrowing(const Program& program, Layouts& layouts, Resolver resolve)
      : program_(program), layouts_(layouts), resolve_(std::move(resolve)) {}

  bool borrows(const Body& body, std::size_t position);
  // Sets the storage of the parameters of `target`, which is `body` or a clone of it.
  void mark(const Body& body, Body& target);

  // A parameter must be owned if it needs that for itself, or if one that it depends on does.
  struct Need {
    bool isOwned = false;
    std::vector<std::pair<const Body*, std::size_t>> dependencies;
  };

 private:
  using NeedId = Id<struct NeedTag>;
  enum class Progress : std::uint8_t { Unknown, Searched, Settled };

  NeedId needOf(const Body& body, std::size_t position);
  bool leadsToOwner(NeedId id, std::vector<NeedId>& searched);

  const Program& program_;
  Layouts& layouts_;
  Resolver resolve_;
  HashMap<const Body*, NeedId> firstNeeds_;
  DefinitionTable<NeedId, Need> needs_;
  IdVector<NeedId, Progress> progress_;
};

}  // namespace sprout::ir
