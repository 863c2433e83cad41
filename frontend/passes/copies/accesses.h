#pragma once

// Lists where a body reads and changes each variable, in terms that are close to the source:
// `m[k]`, `m.get(k)` and `m.insert(k, v)` all name one *path*, and so do `c.get()` and `c.set(v)`.
// Only warnings rest on this, so it takes keys that are spelt alike to be equal.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/base/support/hash_map.h"
#include "frontend/base/support/small_vector.h"
#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

struct PathStep {
  enum class Kind : std::uint8_t { Field, Element, Entry, CellContent };

  Kind kind = Kind::Field;
  std::uint32_t field = 0;
  const Expr* key = nullptr;    // Of an Element or an Entry.
  const Expr* owner = nullptr;  // What the step goes into.
};

struct AccessPath {
  LocalId root;
  SmallVector<PathStep, 4> steps;
};

struct Access {
  const Expr* expr;      // A place, or a call such as `m.get(k)`.
  const Expr* user;      // The node that takes its value, lends it or stores to it.
  std::size_t position;  // Among the user's children.
  bool isChange;
  std::uint32_t time;  // In the order of evaluation.
  std::uint32_t branch;
  const Expr* loop;  // The innermost one around it, or null.
};

// Replaces what a path holds: an Assign, or a call such as `m.insert(k, v)`.
struct PathStore {
  AccessPath path;
  const Expr* node;
  const Expr* value;
  std::uint32_t time;
  const Expr* loop;
};

class Accesses {
 public:
  Accesses(const Program& program, const Body& body);

  // In order of time. A use of `let r = &mut xs[0]` counts as one of `xs`.
  std::span<const Access> of(LocalId root) const { return locals_[root].accesses; }
  // Null if `expr` is no access.
  const Access* find(const Expr& expr) const;
  // Those of values that are no scalars.
  std::span<const PathStore> stores() const { return stores_; }
  // The value of the local's Let, or the subject that it is bound from. Null for a parameter.
  const Expr* sourceOf(LocalId local) const { return locals_[local].source; }

  std::optional<AccessPath> pathOf(const Expr& expr) const;
  bool startsWith(const AccessPath& path, const AccessPath& prefix) const;
  // Whether control can get from one access to a later one without going round a loop.
  bool mayReach(const Access& from, const Access& to) const;

 private:
  struct LocalFacts {
    const Expr* source = nullptr;
    bool isWhole = false;  // It is all of its source, and no part that a pattern binds.
    std::vector<Access> accesses;
  };
  // A branch of an If, or an arm.
  struct Branch {
    std::uint32_t outer = 0;
    std::uint32_t end = UINT32_MAX;
    std::uint32_t endOfLastSibling = 0;
    bool endsInJump = false;
  };

  void visit(const Expr& expr, const Expr* user, std::size_t position);
  void visitOperands(const Expr& expr);
  void visitBranches(std::span<const Expr* const> branches);
  void visitMatch(const Expr& expr, const Match& match);
  bool record(const Expr& expr, const Expr* user, std::size_t position, bool isChange);
  void noteStore(const Expr& expr);
  const Expr* valueOfTemporary(LocalId local) const;
  const Call* lookupIn(const Expr& expr) const;
  std::optional<AccessPath> pathOfCall(const Call& call, std::size_t storedValues) const;
  std::optional<AccessPath> extended(const Expr& owner, PathStep step) const;

  const Program& program_;
  const Body& body_;
  IdVector<LocalId, LocalFacts> locals_;
  HashMap<const Expr*, std::pair<LocalId, std::size_t>> byExpr_;
  std::vector<PathStore> stores_;
  std::vector<Branch> branches_{1};
  std::uint32_t time_ = 0;
  std::uint32_t branch_ = 0;
  const Expr* loop_ = nullptr;
};

// The name of the standard function that it calls; empty for a function of the program's.
std::string_view standardCallee(const Program& program, const Call& call);

}  // namespace sprout::ir
