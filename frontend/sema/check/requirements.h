#pragma once

// What a body asks of its types beyond their being equal. It is noted on the way and checked at the
// end, when every type is known. What also guides inference is in obligations.h.

#include <string_view>
#include <variant>

#include "frontend/base/support/small_vector.h"
#include "frontend/sema/check/unifier.h"
#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// `user` is what asks, as it is written: an operator, a format or a function.
struct NeedsBound {
  ir::TraitRef trait;
  std::string_view user;
};
struct NeedsNumber {
  ir::KnownTrait numbers;
  bool orBool;
  std::string_view user;
  bool orString = false;
};
struct NeedsCastTo {
  ir::TypeId target;
};
struct NeedsRoomFor {
  const syntax::Literal* literal;
  bool negated;
};
// The result of a `&mut self` method whose receiver is a temporary.
struct NeedsResult {
  std::string_view method;
};

class Requirements {
 public:
  using Need = std::variant<NeedsBound, NeedsNumber, NeedsCastTo, NeedsRoomFor, NeedsResult>;

  Requirements(Items& items, Unifier& unifier)
      : items_(items), program_(items.program), unifier_(unifier) {}

  void add(ir::TypeId type, Span span, Need need) { pending_.add({type, span, need}); }
  void addTrait(ir::TypeId type, Span span, ir::KnownTrait trait, std::string_view user);
  void checkAll();
  // Reports at once that a bound fails.
  void reportLack(const ir::Predicate& bound, Span span, std::string_view user);

 private:
  struct Pending {
    ir::TypeId type;
    Span span;
    Need need;
  };

  void check(ir::TypeId type, Span span, const NeedsBound& need);
  void check(ir::TypeId type, Span span, const NeedsNumber& need);
  void check(ir::TypeId type, Span span, const NeedsCastTo& need);
  void check(ir::TypeId type, Span span, const NeedsRoomFor& need);
  void check(ir::TypeId type, Span span, const NeedsResult& need);
  bool hasByClass(ir::TypeId type, ir::TraitId trait);
  bool isIn(ir::TypeId type, ir::KnownTrait numbers);

  Items& items_;
  const ir::Program& program_;
  Unifier& unifier_;
  HashSet<std::pair<SourceOffset, SourceOffset>> failures_;  // One error a place is enough.
  SmallVector<Pending, 16> pending_;
};

}  // namespace sprout::sema
