#include "frontend/sema/check/unifier.h"

#include <algorithm>

#include "frontend/base/support/small_vector.h"
#include "frontend/sema/check/typing.h"

namespace sprout::sema {

void Unifier::startBody() {
  slots_.clear();
  trail_.clear();
  ++version_;
}

ir::TypeId Unifier::fresh(Unknown kind) {
  slots_.push_back({.kind = kind});
  return types_.variable(slots_.size() - 1);
}

ir::TypeList Unifier::freshList(std::size_t count) {
  SmallVector<ir::TypeId> variables;
  while (variables.size() < count) variables.add(fresh());
  return count == 0 ? ir::TypeList() : types_.list(variables);
}

void Unifier::set(ir::TypeId variable, ir::TypeId binding) {
  const std::uint32_t index = types_[variable].index;
  trail_.push_back({index, std::exchange(slots_[index].binding, binding)});
  ++version_;
}

void Unifier::undoTo(std::size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) {
    slots_[trail_.back().variable].binding = trail_.back().previous;
    ++version_;
  }
}

ir::TypeId Unifier::follow(ir::TypeId variable) {
  const ir::TypeId next = slots_[types_[variable].index].binding;
  if (!next) return variable;
  const ir::TypeId end = outermost(next);
  if (end != next) {
    // A short cut means the same, so it outdates nothing.
    const std::uint32_t index = types_[variable].index;
    trail_.push_back({index, std::exchange(slots_[index].binding, end)});
  }
  return end;
}

bool Unifier::isUnknown(ir::TypeId type, Unknown kind) const {
  return types_.kind(type) == ir::TypeKind::Variable && slots_[types_[type].index].kind == kind;
}

ir::TypeId Unifier::resolve(ir::TypeId type) {
  type = outermost(type);
  const ir::Type shape = types_[type];
  if (!shape.hasVariable || shape.kind == ir::TypeKind::Variable) return type;
  if (const Memo& memo = memos_.grownTo(type); memo.version == version_) return memo.resolved;
  SmallVector<ir::TypeId> parts;
  for (const ir::TypeId part : shape.arguments) parts.add(resolve(part));
  const ir::TypeId resolved = types_.withArguments(type, parts);
  memos_[type].version = version_;
  return memos_[type].resolved = resolved;
}

ir::TypeList Unifier::resolve(ir::TypeList types) {
  if (std::ranges::none_of(types, [&](ir::TypeId type) { return types_[type].hasVariable; }))
    return types;
  SmallVector<ir::TypeId> resolved;
  for (const ir::TypeId type : types) resolved.add(resolve(type));
  return types_.list(resolved);
}

template <class Visit>
void Unifier::forEachUnknown(ir::TypeId type, const Visit& visit) {
  ++visit_;
  visitUnknowns(type, visit);
}

template <class Visit>
void Unifier::visitUnknowns(ir::TypeId type, const Visit& visit) {
  type = outermost(type);
  const ir::Type shape = types_[type];
  if (!shape.hasVariable || std::exchange(memos_.grownTo(type).visit, visit_) == visit_) return;
  if (shape.kind == ir::TypeKind::Variable) visit(type);
  for (const ir::TypeId part : shape.arguments) visitUnknowns(part, visit);
}

SmallVector<ir::TypeId> Unifier::unknownsIn(ir::TypeId type) {
  SmallVector<ir::TypeId> unknowns;
  forEachUnknown(type, [&](ir::TypeId each) { unknowns.add(each); });
  return unknowns;
}

void Unifier::forEachBoundSince(std::size_t& mark,
                                const std::function<void(ir::TypeId)>& visit) const {
  for (; mark < trail_.size(); ++mark) {
    if (!trail_[mark].previous) visit(types_.variable(trail_[mark].variable));
  }
}

bool Unifier::unify(ir::TypeId left, ir::TypeId right) {
  if (left == right) return true;
  const std::size_t mark = trail_.size();
  const bool succeeded = unifyParts(left, right, 0);
  if (!unifiedPairs_.empty()) unifiedPairs_ = {};
  if (!succeeded) undoTo(mark);
  return succeeded;
}

bool Unifier::unifyParts(ir::TypeId left, ir::TypeId right, unsigned depth) {
  left = outermost(left);
  right = outermost(right);
  if (left == right) return true;
  if (left == ir::kError || right == ir::kError) {
    forEachUnknown(left == ir::kError ? right : left,
                   [&](ir::TypeId each) { set(each, ir::kError); });
    return true;
  }
  const ir::Type first = types_[left];
  const ir::Type second = types_[right];
  if (isUnknown(right, Unknown::Any)) return bind(right, left);
  if (first.kind == ir::TypeKind::Variable) return bind(left, right);
  if (second.kind == ir::TypeKind::Variable) return bind(right, left);
  if (first.kind != second.kind || first.index != second.index ||
      first.arguments.size() != second.arguments.size()) {
    return false;
  }
  if (depth > ir::kDepthWorthMemoising && !unifiedPairs_.emplace(left, right).second) return true;
  for (std::size_t index = 0; index < first.arguments.size(); ++index) {
    if (!unifyParts(first.arguments[index], second.arguments[index], depth + 1)) return false;
  }
  return true;
}

bool Unifier::bind(ir::TypeId variable, ir::TypeId type) {
  const Unknown kind = slots_[types_[variable].index].kind;
  bool fits = true;
  if (kind == Unknown::Any) {
    fits = types_.kind(type) != ir::TypeKind::Lent;
    forEachUnknown(type, [&](ir::TypeId inner) { fits = fits && inner != variable; });
  } else if (!isUnknown(type, kind)) {
    // In the standard library, an integer literal also serves for a `T: Number`.
    const bool isGeneric = ir::isAbstract(types_.kind(type));
    const ir::KnownTrait numbers = kind == Unknown::Float ? ir::KnownTrait::Float
                                   : isGeneric            ? ir::KnownTrait::Number
                                                          : ir::KnownTrait::Integer;
    fits = isInClass(program_, type, numbers);
  }
  if (fits) set(variable, type);
  return fits;
}

void Unifier::settle(ir::TypeId variable) {
  if (isUnknown(variable, Unknown::Integer)) set(variable, ir::kI64);
  if (isUnknown(variable, Unknown::Float)) set(variable, ir::kF64);
}

void Unifier::settleLiterals(ir::TypeId type) {
  forEachUnknown(type, [&](ir::TypeId variable) { settle(variable); });
}

void Unifier::settleAllLiterals() {
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    if (!slots_[index].binding) settle(types_.variable(index));
  }
}

std::string Unifier::describe(ir::TypeId type) {
  if (isUnknown(outermost(type), Unknown::Integer)) return "an integer";
  if (isUnknown(outermost(type), Unknown::Float)) return "a float";
  return probe([&] {
    settleLiterals(type);
    return fmt::format("`{}`", ir::typeName(program_, resolve(type)));
  });
}

}  // namespace sprout::sema
