#include "frontend/ir/same_place.h"

namespace sprout::ir {

bool isSame(const Expr& left, const Expr& right) {
  if (left.node.index() != right.node.index() || left.type != right.type) return false;
  if (const auto* read = left.as<Read>()) return read->local == right.as<Read>()->local;
  if (const auto* scalar = left.as<Scalar>()) return scalar->bits == right.as<Scalar>()->bits;
  if (const auto* field = left.as<Field>()) {
    const Field& other = *right.as<Field>();
    return field->index == other.index && isSame(*field->base, *other.base);
  }
  if (const auto* index = left.as<Index>()) {
    const Index& other = *right.as<Index>();
    return isSame(*index->base, *other.base) && isSame(*index->index, *other.index);
  }
  const auto* binary = left.as<Binary>();
  const auto* other = right.as<Binary>();
  return binary != nullptr && binary->op == other->op && isSame(*binary->left, *other->left) &&
         isSame(*binary->right, *other->right);
}

}  // namespace sprout::ir
