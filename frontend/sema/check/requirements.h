#pragma once

// What a body asks of its types beyond their being equal. None of it drives inference, so it is
// noted on the way and checked at the end, when every type is known.

#include <string_view>
#include <variant>

#include "frontend/base/support/small_vector.h"
#include "frontend/sema/check/unifier.h"
#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// `user` is what asks, as it is written: an operator, a format or a function.
struct NeedsTraits {
  std::span<const ir::TraitId> traits;
  std::string_view user;
};
struct NeedsNumber {
  ir::KnownTrait numbers;
  bool orBool;
  std::string_view user;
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
  using Need = std::variant<NeedsTraits, NeedsNumber, NeedsCastTo, NeedsRoomFor, NeedsResult>;

  Requirements(Items& items, Unifier& unifier, ir::Generics scope)
      : items_(items), program_(items.program), unifier_(unifier), scope_(scope) {}

  void add(ir::TypeId type, Span span, Need need) { pending_.add({type, span, need}); }
  void addTrait(ir::TypeId type, Span span, ir::KnownTrait trait, std::string_view user);
  void checkAll();

 private:
  struct Pending {
    ir::TypeId type;
    Span span;
    Need need;
  };

  void check(ir::TypeId type, Span span, const NeedsTraits& need);
  void check(ir::TypeId type, Span span, const NeedsNumber& need);
  void check(ir::TypeId type, Span span, const NeedsCastTo& need);
  void check(ir::TypeId type, Span span, const NeedsRoomFor& need);
  void check(ir::TypeId type, Span span, const NeedsResult& need);
  void reportLack(ir::TypeId type, Span span, ir::TraitId trait, std::string_view user);
  bool hasByClass(ir::TypeId type, ir::TraitId trait);
  bool isIn(ir::TypeId type, ir::KnownTrait numbers);

  Items& items_;
  const ir::Program& program_;
  Unifier& unifier_;
  ir::Generics scope_;
  SmallVector<Pending, 16> pending_;
};

}  // namespace sprout::sema
