#include "frontend/ir/places.h"

#include "codegen/lower/function.h"
#include "codegen/values/arrays.h"

namespace sprout::codegen {

bool FunctionLowering::isStaticObject(const ir::Expr& expr) {
  const auto* record = expr.as<ir::Construct>();
  if (record != nullptr && cellSizeOf(e_.shape(expr.type), record->variant).bytes == 0) {
    return false;
  }
  return !expr.is<ir::Scalar>() && e_.unit.constants.isStatic(expr);
}

Value FunctionLowering::borrow(const ir::Expr& expr, Temporaries& temporaries) {
  if (e_.isDead()) return poisonValue(e_, expr.type);
  const auto* read = expr.as<ir::Read>();
  const bool staysInFrame = read != nullptr && function_.stackArrayNames.contains(read->local) &&
                            !function_.movesToHeap.contains(&expr);
  if (read != nullptr && (!read->moves || staysInFrame)) return locals_[read->local];
  if (const auto* field = expr.as<ir::Field>()) {
    return fieldOf(e_, borrow(*field->base, temporaries), 0, field->index);
  }
  if (const auto* step = expr.as<ir::Index>()) {
    const bool isChecked = step->checked && !inRange_.contains(&expr);
    if (const auto table =
            e_.unit.optimises() ? e_.unit.constants.tableOf(*step->base) : std::nullopt) {
      Reg index = emitWord(*step->index);
      if (isChecked) checkIndex(e_, index, e_.i64(table->length), expr.span);
      return valueAt(expr.type,
                     e_.on(expr.type).elementAddress(e_, expr.type, table->first, index));
    }
    const ArrayView array(e_, borrow(*step->base, temporaries));
    Reg index = emitWord(*step->index);
    if (isChecked) array.checkIndex(index, expr.span);
    return array.element(index);
  }
  if (expr.is<ir::ConstantUse>() || isStaticObject(expr)) return e_.unit.constants.borrow(e_, expr);
  return temporaries.emplace_back(emit(expr));
}

// Whether the place may lie among the elements of a part: see runtime/memory/parts.h.
bool FunctionLowering::mayMove(const ir::Expr& place) {
  if (const auto* field = place.as<ir::Field>()) return mayMove(*field->base);
  const auto* step = place.as<ir::Index>();
  return step != nullptr && e_.unit.partTypes.contains(step->base->type);
}

// For a value that is still needed after other code has run.
Value FunctionLowering::borrowSteadily(const ir::Expr& expr, Temporaries& temporaries) {
  const Value value = borrow(expr, temporaries);
  return mayMove(expr) ? snapshot(e_, value) : value;
}

Value FunctionLowering::reach(const ir::Expr& place) {
  if (e_.isDead()) return valueAt(place.type, e_.poison(Kind::Pointer));
  Value value = reachLastStep(place);
  value.isUnshared = unshared_.contains(&place) || function_.unsharedArrays.contains(&place);
  value.hasRoom = hasRoom_.contains(&place);
  return value;
}

Value FunctionLowering::reachLastStep(const ir::Expr& place) {
  if (const auto* field = place.as<ir::Field>()) {
    const Value owner = reach(*field->base);
    const bool isBoxed = e_.layout(owner.type).representation == ir::Representation::Boxed;
    return fieldOf(e_, isBoxed ? unshareCell(e_, owner) : owner, 0, field->index);
  }
  if (const auto* step = place.as<ir::Index>()) {
    const Value owner = reach(*step->base);
    Reg index = emitWord(*step->index);
    ArrayView array(e_, owner);
    if (step->checked && !inRange_.contains(&place)) array.checkIndex(index, place.span);
    array.unshare();
    return array.element(index);
  }
  return locals_[place.as<ir::Read>()->local];
}

Value FunctionLowering::copyOut(const ir::Expr& path) {
  Temporaries temporaries;
  Value value = copy(e_, borrow(path, temporaries));
  dropAll(temporaries);
  return value;
}

void FunctionLowering::dropAll(const Temporaries& temporaries) {
  for (const Value& temporary : temporaries) drop(e_, temporary);
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Read& read) {
  if (!read.moves) return copyOut(expr);
  Value moved = snapshot(e_, locals_[read.local]);
  hideFromDebugger(read.local);
  if (!function_.movesToHeap.contains(&expr)) return moved;
  const ArrayView inFrame(e_, moved);
  return ArrayView::ofElements(e_, expr.type, function_.stackArrayNames.at(read.local),
                               [&](std::size_t i) { return inFrame.element(e_.i64(i)); });
}

// A field moves out of a temporary record, whose other fields are dropped.
Value FunctionLowering::lower(const ir::Expr& expr, const ir::Field& field) {
  constexpr std::size_t kMaxFieldsToDrop = 8;
  const auto* read = field.base->as<ir::Read>();
  const ir::Layout& layout = e_.layout(field.base->type);
  const std::size_t count = layout.variants[0].fields.size();
  const bool isTemporary = read != nullptr ? read->moves : field.base->is<ir::Call>();
  if (!isTemporary || layout.representation != ir::Representation::Record ||
      count > kMaxFieldsToDrop) {
    return copyOut(expr);
  }
  const Value record = emit(*field.base);
  for (std::size_t i = 0; i < count; ++i) {
    if (i != field.index) drop(e_, fieldOf(e_, record, 0, i));
  }
  return snapshot(e_, fieldOf(e_, record, 0, field.index));
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Index& /*index*/) {
  return copyOut(expr);
}

Value FunctionLowering::lower(const ir::Expr& /*expr*/, const ir::Lend& lend) {
  return reach(*lend.place);
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Take& take) {
  const Value place = reach(*take.place);
  Value value = snapshot(e_, place);
  store(e_, zeroValue(e_, expr.type), place.address);
  return value;
}

Value FunctionLowering::emitFor(ir::LocalId local, const ir::Expr& value) {
  if (storageOf(local) != ir::Storage::Borrowed) return emit(value);
  Temporaries none;
  return snapshot(e_, borrow(value, none));
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Let& let) {
  define(let.local, emitFor(let.local, *let.value));
  showToDebugger(let.local);
  return {expr.type};
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Assign& assign) {
  const ir::LocalId local = ir::localOf(*assign.place);
  const Value value = emitFor(local, *assign.value);
  if (e_.isDead()) return {expr.type};
  const Value place = reach(*assign.place);
  if (!assign.initialises && storageOf(local) != ir::Storage::Borrowed) drop(e_, place);
  store(e_, value, place.address);
  return {expr.type};
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Update& update) {
  const Value value = emit(*update.value);
  const Value place = reach(*update.place);
  Reg result = applyOperator(expr, update.op, snapshot(e_, place), value);
  store(e_, valueOf(place.type, {result}), place.address);
  return {expr.type};
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Drop& node) {
  dropLocals(node.locals);
  return {expr.type};
}

}  // namespace sprout::codegen
