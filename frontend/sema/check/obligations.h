#pragma once

// Lets bounds guide inference.
//
// An *obligation* is a predicate with inference variables in it. Where only one bound or impl can
// fulfil it, the variables take that one's types, and its own bounds become further obligations.
// Otherwise it waits until one of its variables is bound. An associated type that cannot be found
// yet is replaced by a variable, with the obligation that the two are equal, so the unifier never
// meets a Projection that may still change.

#include <string_view>
#include <vector>

#include "frontend/sema/check/candidates.h"
#include "frontend/sema/check/requirements.h"

namespace sprout::sema {

class Obligations {
 public:
  Obligations(Items& items, Unifier& unifier, Requirements& requirements, ir::Generics scope)
      : items_(items),
        program_(items.program),
        types_(items.program.types),
        unifier_(unifier),
        requirements_(requirements),
        search_(items, unifier, scope) {}

  // `user` is what asks, as it is written. A failure is reported, at the latest by Requirements.
  void require(const ir::Predicate& predicate, Span span, std::string_view user);
  // The type with each associated type replaced by its value, or by a variable that will get it.
  ir::TypeId normalise(ir::TypeId type, Span span) {
    return types_[type].hasProjection ? normalise(type, Origin{.span = span}) : type;
  }
  ir::TypeId project(ir::TraitRef trait, ir::AssociatedTypeId member, Span span) {
    return normalise(types_.projection(member, trait.arguments), span);
  }

  // Draws the conclusions from all that has been inferred so far. Never call it in a probe.
  void solve() {
    if (!all_.empty()) solveReady();
  }
  // For an unknown type that must be known now: gives the literals that it waits for their
  // default types.
  void hurry(ir::TypeId variable);
  // At the end of the body: the same for all, and trait arguments take their defaults.
  void finish();

  CandidateSearch& search() { return search_; }

 private:
  // What an error is reported as.
  struct Origin {
    ir::Predicate root;
    Span span;
    std::string_view user;  // Empty if the root only stands for an associated type.
    std::size_t depth = 0;
  };
  enum class State : std::uint8_t { Ready, Waiting, Done };
  struct Obligation {
    ir::Predicate goal;
    Origin origin;
    State state = State::Ready;
  };

  ir::TypeId normalise(ir::TypeId type, const Origin& origin);
  ir::TypeId replaceProjections(ir::TypeId type, const Origin& origin);
  ir::Predicate resolve(const ir::Predicate& predicate);
  bool guidesInference(const ir::Predicate& goal) const;
  void add(const ir::Predicate& goal, Origin origin);
  void solveReady();
  // Returns whether the obligation is done with.
  bool process(const ir::Predicate& goal, const Origin& origin);
  bool choose(const ir::Predicate& goal, const Origin& origin);
  void adoptImpl(const ir::Impl& impl, const ir::Predicate& goal, Origin origin);
  void equate(const ir::Predicate& goal, ir::TypeId found, const Origin& origin);
  void fail(const ir::Predicate& goal, const Origin& origin);
  void applyDefaults(const ir::Predicate& goal);

  Items& items_;
  const ir::Program& program_;
  const ir::TypeTable& types_;
  Unifier& unifier_;
  Requirements& requirements_;
  CandidateSearch search_;

  std::vector<Obligation> all_;
  std::vector<std::size_t> ready_;
  HashMap<ir::TypeId, std::vector<std::size_t>> waiting_;  // By variable.
  std::size_t mark_ = 0;                                   // In the unifier's log.
  // Without these two, a chain of adapters would take time exponential in its length.
  HashSet<ir::Predicate> added_;
  HashMap<ir::TypeId, ir::TypeId> replaced_;
};

}  // namespace sprout::sema
