#pragma once

// Questions about places and operands that several passes ask.

#include <algorithm>

#include "frontend/base/support/small_vector.h"
#include "frontend/ir/program.h"
#include "frontend/ir/walk.h"

namespace sprout::ir {

// The local at which a place starts; unset for any other expression.
inline LocalId localOf(const Expr& place) {
  const auto* read = baseOf(place).as<Read>();
  return read != nullptr ? read->local : LocalId();
}

inline bool isPlace(const Expr& expr) { return static_cast<bool>(localOf(expr)); }

// Calls `visit(Expr*&)` on the index of each Index step, in the order of evaluation.
template <OneOf<Expr> Place, class Visit>
void forEachIndex(Place& place, Visit&& visit) {
  if (auto* field = place.template as<Field>()) {
    forEachIndex<Place>(*field->base, visit);
  } else if (auto* index = place.template as<Index>()) {
    forEachIndex<Place>(*index->base, visit);
    visit(index->index);
  }
}

inline bool hasIndex(const Expr& place) {
  if (const auto* field = place.as<Field>()) return hasIndex(*field->base);
  return place.is<Index>();
}

// The fields that a place goes through before its first index.
class FieldPath {
 public:
  explicit FieldPath(const Expr& place) { follow(place); }

  LocalId local() const { return local_; }
  std::span<const std::uint32_t> fields() const { return fields_; }
  // Whether the fields are the whole place.
  bool isExact() const { return isExact_; }

  bool overlaps(const FieldPath& other) const {
    const std::size_t shared = std::min(fields_.size(), other.fields_.size());
    return local_ == other.local_ &&
           std::equal(fields_.begin(), fields_.begin() + shared, other.fields_.begin());
  }
  bool isSamePlace(const FieldPath& other) const {
    return isExact_ && other.isExact_ && fields_.size() == other.fields_.size() && overlaps(other);
  }

 private:
  void follow(const Expr& place) {
    if (const auto* field = place.as<Field>()) {
      follow(*field->base);
      if (isExact_) fields_.add(field->index);
    } else if (const auto* index = place.as<Index>()) {
      follow(*index->base);
      isExact_ = false;
    } else if (const auto* read = place.as<Read>()) {
      local_ = read->local;
    }
  }

  LocalId local_;
  SmallVector<std::uint32_t> fields_;
  bool isExact_ = true;
};

// Calls `visit(Expr*&)` on each place in the subject of a Match in normal form.
template <class Slot, class Visit>
void forEachView(Slot& subject, Visit&& visit) {
  if (auto* tuple = subject->template as<Construct>()) {
    for (Expr*& field : tuple->fields) forEachView(field, visit);
  } else if (auto* lend = subject->template as<Lend>()) {
    visit(lend->place);
  } else {
    visit(subject);
  }
}

// Whether the child of `parent` at this position is a borrowed operand.
inline bool borrowsOperand(const Program& program, const Expr& parent, std::size_t position) {
  if (const auto* call = parent.as<Call>()) {
    return program.functions[call->function].kind == FunctionKind::Runtime;
  }
  if (const auto* call = parent.as<IntrinsicCall>()) {
    return describe(call->intrinsic).borrows(position);
  }
  if (const auto* call = parent.as<DynCall>()) return call->passing[position] == 'r';
  return position == 0 && (parent.is<Field>() || parent.is<Index>() || parent.is<ValueCall>());
}

inline bool isUnit(const Expr& expr) { return expr.type == kUnit && expr.is<Construct>(); }

// Whether a Read of a local that `matches` stands anywhere in `expr`.
template <class Predicate>
bool mentions(const Expr& expr, Predicate&& matches) {
  if (const auto* read = expr.as<Read>()) return matches(read->local);
  bool found = false;
  forEachChild(expr, [&](const Expr* child) { found = found || mentions(*child, matches); });
  return found;
}

}  // namespace sprout::ir
