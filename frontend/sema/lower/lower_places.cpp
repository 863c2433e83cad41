// Fields, elements, slices and map keys, as values and as places to change.
#include <utility>

#include "frontend/base/support/internal_error.h"
#include "frontend/sema/lower/lowering.h"

namespace sprout::sema {

ir::Expr* Lowering::lower(const syntax::FieldExpr& node, const Expr& expr) {
  return build_.field(lower(*node.base), typing_[expr].as<FieldPosition>()->index);
}

ir::Expr* Lowering::lower(const syntax::TupleFieldExpr& node, const Expr& /*expr*/) {
  return build_.field(lower(*node.base), node.index);
}

ir::Expr* Lowering::lower(const syntax::MutExpr& /*node*/, const Expr& /*expr*/) {
  internalError("`&mut` has reached lowering as a value");
}

ir::Expr* Lowering::lower(const syntax::IndexExpr& node, const Expr& expr) {
  if (const auto* range = node.index->as<syntax::RangeExpr>()) return slice(*node.base, *range);
  if (ir::Expr* shortened = shortenChain(node, expr)) return shortened;
  if (!isMapStep(expr)) {
    ir::Expr* array = lower(*node.base);
    return build_.index(array, lower(*node.index), !function_.skipsBoundsChecks);
  }
  Statements statements;
  const ExprMaker map = share(*node.base, statements);
  ir::Expr* value = mapValue(map, lower(*node.index), nullptr);
  return build_.block(statements, value);
}

ir::Expr* Lowering::slice(const Expr& base, const syntax::RangeExpr& range) {
  Statements statements;
  ir::Expr* whole = lower(base);
  ir::Expr* length = nullptr;
  if (range.high == nullptr) {
    const bool staysPut = isPlain(base) && (range.low == nullptr || isPlain(*range.low));
    const ir::LocalId held = staysPut ? ir::LocalId() : hold(whole, statements);
    if (held) whole = build_.read(held);
    length = build_.length(held ? build_.read(held) : lower(base));
  }
  ir::Expr* start = range.low != nullptr ? lower(*range.low) : build_.integer(0);
  ir::Expr* end = range.high != nullptr ? lower(*range.high) : length;
  const bool isArray = types_.kind(whole->type) == ir::TypeKind::Array;
  return build_.block(
      statements,
      build_.call(isArray ? ir::KnownFunction::SliceArray : ir::KnownFunction::SliceString,
                  argumentsOf(base), {whole, start, end, build_.boolean(range.inclusive)}));
}

ir::Expr* Lowering::namedField(ir::Expr* owner, std::string_view name) {
  return build_.field(
      owner, *items_.members.field({types_[owner->type].data(), 0}, program_.symbols.intern(name)));
}

// For a place to change, the key is looked for in a statement of `out`, before anything is
// unshared.
ir::Expr* Lowering::mapValue(const ExprMaker& map, ir::Expr* key, Statements* out) {
  ir::Expr* searched = map();
  const ir::TypeList arguments = types_[searched->type].arguments;
  if (program_.is(searched->type, ir::KnownData::SortedMap)) {
    if (out == nullptr) return build_.call(ir::KnownFunction::SortedAt, arguments, {searched, key});
    const ir::LocalId index = hold(
        build_.call(ir::KnownFunction::SortedLend, arguments, {build_.lend(searched), key}), *out);
    return mapValueAt(map(), build_.read(index));
  }
  ir::Expr* position = build_.call(ir::KnownFunction::MapFind, arguments, {searched, key});
  if (out != nullptr) position = build_.read(hold(position, *out));
  return mapValueAt(map(), position);
}

// Of a SortedMap, the position is one in its lent leaf.
ir::Expr* Lowering::mapValueAt(ir::Expr* map, ir::Expr* position) {
  if (program_.is(map->type, ir::KnownData::SortedMap))
    return build_.index(namedField(namedField(map, "lent"), "values"), position, false);
  return namedField(build_.index(namedField(map, "entries"), position, false), "value");
}

bool Lowering::isMapStep(const Expr& step) {
  return step.as<syntax::IndexExpr>() != nullptr && isMap(program_, typeOf(*stepBase(step)));
}

bool Lowering::passesThroughMap(const Expr& place) {
  const Expr& step = place.withoutParens();
  const Expr* base = stepBase(step);
  return base != nullptr && (isMapStep(step) || passesThroughMap(*base));
}

void Lowering::holdIndices(const Expr& place, Statements& out) {
  const Expr& step = place.withoutParens();
  if (stepBase(step) == nullptr) return;
  holdIndices(*stepBase(step), out);
  if (const auto* index = step.as<syntax::IndexExpr>()) {
    const ir::LocalId held = hold(lower(*index->index), out);
    heldIndices_[step.id] = held;
  }
}

ir::Expr* Lowering::indexOperand(const Expr& step) {
  const auto held = heldIndices_.find(step.id);
  return held != heldIndices_.end() ? build_.read(held->second)
                                    : lower(*step.as<syntax::IndexExpr>()->index);
}

ir::Expr* Lowering::reach(const Expr& place, Statements& out) {
  const Expr& step = place.withoutParens();
  if (const auto* variable = typing_[step].as<VariableId>()) {
    ir::Expr* root = build_.read(localOf(*variable));
    root->span = step.span;
    return root;
  }
  ir::Expr* result = reach(*stepBase(step), out);
  const Span outerSpan = std::exchange(build_.span, result->span.to(step.span));
  if (const auto* field = typing_[step].as<FieldPosition>()) {
    result = build_.field(result, field->index);
  } else if (isMapStep(step)) {
    const ir::LocalId map =
        result->is<ir::Read>() ? result->as<ir::Read>()->local : hold(build_.lend(result), out);
    result = mapValue([&] { return build_.read(map); }, indexOperand(step), &out);
  } else {
    result = build_.index(result, indexOperand(step), !function_.skipsBoundsChecks);
  }
  build_.span = outerSpan;
  return result;
}

ir::Expr* Lowering::changedPlace(const Expr& place, Statements& out) {
  if (passesThroughMap(place)) holdIndices(place, out);
  return reach(place, out);
}

ir::Expr* Lowering::subject(const Expr& expr, Statements& out) {
  const auto* lend = expr.withoutParens().as<syntax::MutExpr>();
  return lend != nullptr ? build_.lend(changedPlace(*lend->place, out)) : lower(expr);
}

}  // namespace sprout::sema
