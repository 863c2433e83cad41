#pragma once

// Type inference works by unification. A type that is not known yet is an inference variable, and
// making two types equal binds the variables in them. Each binding is logged, so that a failed
// attempt, or a question such as "would this fit?", can be undone.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "frontend/base/support/small_vector.h"
#include "frontend/ir/program.h"

namespace sprout::sema {

// What an inference variable may become. The last two come from literals without a suffix.
enum class Unknown : std::uint8_t { Any, Integer, Float };

// The inference variables of the body being checked. One unifier serves all bodies in turn, so that
// its tables, which are as long as the type table, are made once.
class Unifier {
 public:
  explicit Unifier(const ir::Program& program) : program_(program), types_(program.types) {}

  void startBody();
  ir::TypeId fresh(Unknown kind = Unknown::Any);
  ir::TypeList freshList(std::size_t count);

  // Follows bindings until the outermost type shows, or an unbound variable.
  ir::TypeId outermost(ir::TypeId type) {
    return types_.kind(type) == ir::TypeKind::Variable ? follow(type) : type;
  }
  // Replaces every bound variable.
  ir::TypeId resolve(ir::TypeId type);
  ir::TypeList resolve(ir::TypeList types);
  // Whether `type`, as `outermost` gives it, is an unbound variable of this kind.
  bool isUnknown(ir::TypeId type, Unknown kind) const;

  bool isLiteral(ir::TypeId type) const {
    return isUnknown(type, Unknown::Integer) || isUnknown(type, Unknown::Float);
  }

  // Makes two types equal, or changes nothing. An Error is equal to anything, and spreads to it.
  bool unify(ir::TypeId left, ir::TypeId right);

  // The unbound variables in a type, each once.
  SmallVector<ir::TypeId> unknownsIn(ir::TypeId type);
  // Calls `visit` on each variable that has been bound since `mark`, and advances the mark.
  void forEachBoundSince(std::size_t& mark, const std::function<void(ir::TypeId)>& visit) const;
  std::size_t mark() const { return trail_.size(); }

  // Gives the literals inside `type`, or all of the body's, their default types.
  void settleLiterals(ir::TypeId type);
  void settleAllLiterals();

  // Returns the result of `attempt`, and then undoes what it has inferred.
  template <class Attempt>
  auto probe(Attempt&& attempt) {
    const std::size_t mark = trail_.size();
    auto result = attempt();
    undoTo(mark);
    return result;
  }

  // For messages: "`Option<i64>`", "an integer".
  std::string describe(ir::TypeId type);

 private:
  struct Slot {
    ir::TypeId binding;
    Unknown kind;
  };
  struct Change {
    std::uint32_t variable;
    ir::TypeId previous;
  };
  struct Memo {
    std::uint64_t version = 0;
    std::uint64_t visit = 0;
    ir::TypeId resolved;
  };

  ir::TypeId follow(ir::TypeId variable);
  void set(ir::TypeId variable, ir::TypeId binding);
  void undoTo(std::size_t mark);
  bool unifyParts(ir::TypeId left, ir::TypeId right, unsigned depth);
  bool bind(ir::TypeId variable, ir::TypeId type);
  void settle(ir::TypeId variable);
  template <class Visit>
  void forEachUnknown(ir::TypeId type, const Visit& visit);
  template <class Visit>
  void visitUnknowns(ir::TypeId type, const Visit& visit);

  const ir::Program& program_;
  const ir::TypeTable& types_;
  std::vector<Slot> slots_;
  std::vector<Change> trail_;
  IdVector<ir::TypeId, Memo> memos_;
  std::uint64_t version_ = 1;  // Goes up with each change, which outdates every resolved type.
  std::uint64_t visit_ = 0;
  HashSet<std::pair<ir::TypeId, ir::TypeId>> unifiedPairs_;
};

}  // namespace sprout::sema
