#pragma once

#include <variant>

#include "frontend/base/support/small_vector.h"
#include "frontend/sema/check/unifier.h"
#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// Chooses what `value.name(…)` or `Type::name` means: an inherent member whose bounds hold, then a
// member of the program's traits, then one of an impl marked `#[after_traits]`, then one of the
// standard traits.
class MemberLookup {
 public:
  using Member = std::variant<Unresolved, ir::FunctionId, ir::ConstantId>;
  enum class Form : std::uint8_t { MethodCall, Path };

  // The outermost type of `self` is known.
  MemberLookup(Items& items, Unifier& unifier, const Scope& scope, ir::TypeId self,
               syntax::Name name, Form form)
      : items_(items),
        program_(items.program),
        unifier_(unifier),
        scope_(scope),
        self_(self),
        name_(name),
        form_(form) {}

  // Unresolved if there is none, or if it has reported that there are several.
  Member find();
  bool wasAmbiguous() const { return wasAmbiguous_; }

  // What advice needs to know about a method call.
  struct Call {
    const syntax::MethodCallExpr& syntax;
    bool canChangeReceiver;
  };
  // After `find` has found none: says why, as well as it can. `call` is null for a path.
  void reportMissing(const Call* call = nullptr);

 private:
  enum class Fit : std::uint8_t { No, BoundsFail, Yes };
  using Candidates = SmallVector<Member, 4>;

  Candidates candidates();
  void addInherent(ir::TypeId filedUnder, bool weighBounds, Candidates& found);
  SmallVector<ir::FunctionId> likelyTraitMembers() const;
  Candidates traitCandidates(std::span<const ir::FunctionId> members);
  Fit fit(const InherentMember& member, bool weighBounds);
  const ir::Declaration& declarationOf(const Member& member) const;
  bool mayHold(const ir::Predicate& bound);
  bool has(ir::TypeId type, ir::TraitId trait);
  bool comesAfterTraits(const Member& member) const;
  bool isCallable(const Member& member) const;
  bool isVisible(const Member& member) const;
  void reportAmbiguous(const Candidates& found);
  bool reportNearMiss();
  bool isOfIterators(ir::FunctionId member) const;
  bool mayBeMeantAsIterator() const;
  void noteWhyNot(Diagnostic& error, ir::TraitId trait) const;
  Member memberOf(ir::TypeId type, Symbol name) const;
  bool acceptsArguments(const Member& member, const Call& call) const;
  bool changesReceiver(const Member& member) const;
  bool adviseOnReceiver(Diagnostic& error, const Call& call) const;
  bool adviseOnConversion(Diagnostic& error, const Call& call) const;
  void suggestOtherName(Diagnostic& error, const Call* call) const;

  Items& items_;
  ir::Program& program_;
  Unifier& unifier_;
  const Scope& scope_;
  ir::TypeId self_;
  syntax::Name name_;
  Form form_;

  Member lackingBounds_;
  Member denied_;  // Private, or not a method.
  bool wasAmbiguous_ = false;
  // Whether bounds are judged as if each literal had its default type.
  bool assumesDefaults_ = true;
};

}  // namespace sprout::sema
