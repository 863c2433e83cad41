#include "frontend/ir/same_place.h"

#include <algorithm>

#include "frontend/base/support/small_vector.h"
#include "frontend/ir/walk.h"

namespace sprout::ir {
namespace {

// Whether two nodes of one kind give the same value for the same operands.
bool doSameWork(const Expr& left, const Expr& right) {
  if (const auto* read = left.as<Read>()) return read->local == right.as<Read>()->local;
  if (const auto* scalar = left.as<Scalar>()) return scalar->bits == right.as<Scalar>()->bits;
  if (const auto* text = left.as<Text>()) return text->bytes == right.as<Text>()->bytes;
  if (const auto* use = left.as<ConstantUse>())
    return use->constant == right.as<ConstantUse>()->constant;
  if (const auto* field = left.as<Field>()) return field->index == right.as<Field>()->index;
  if (const auto* binary = left.as<Binary>()) return binary->op == right.as<Binary>()->op;
  if (const auto* construct = left.as<Construct>())
    return construct->variant == right.as<Construct>()->variant;
  return left.is<Index>() || left.is<Cast>();
}

SmallVector<const Expr*, 2> operandsOf(const Expr& expr) {
  SmallVector<const Expr*, 2> operands;
  forEachChild(expr, [&](const Expr* child) { operands.add(child); });
  return operands;
}

const Expr& resolved(const Expr& expr, const KnownValue& valueOf) {
  const auto* read = expr.as<Read>();
  const Expr* value = read != nullptr && valueOf ? valueOf(read->local) : nullptr;
  return value != nullptr ? resolved(*value, valueOf) : expr;
}

}  // namespace

bool isSame(const Expr& left, const Expr& right, const KnownValue& valueOf) {
  const Expr& one = resolved(left, valueOf);
  const Expr& other = resolved(right, valueOf);
  return one.node.index() == other.node.index() && one.type == other.type &&
         doSameWork(one, other) &&
         std::ranges::equal(operandsOf(one), operandsOf(other),
                            [&](const Expr* a, const Expr* b) { return isSame(*a, *b, valueOf); });
}

}  // namespace sprout::ir
