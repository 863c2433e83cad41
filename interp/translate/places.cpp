// Locals, the steps into them, and the copies and drops that go with reading and writing.

#include "frontend/ir/places.h"

#include "interp/translate/tree_builder.h"
#include "interp/values/variants.h"

namespace sprout::interp {

using ir::Expr;

void TreeBuilder::bind(ir::LocalId local, Value location) {
  location.changes = location.changes || changed_[local];
  locals_[local] = location;
}

Value TreeBuilder::declare(ir::LocalId local) {
  const Value slot = code_.allocate(sizeOf(body_.locals[local].type));
  bind(local, slot);
  return slot;
}

Value TreeBuilder::part(const Value& whole, std::size_t offset, std::size_t size) {
  if (size == 0) {
    code_.discard(whole);
    return {};
  }
  if (whole.isInMemory()) return whole.part(offset, size);
  return size == kWordSize ? whole : code_.inSlot(whole).part(offset, size);
}

Value TreeBuilder::cellOf(const Value& box) {
  return Value::pointee(code_.inWordSlot(box).operand.slot, 0);
}

Value TreeBuilder::fieldOf(const Value& whole, ir::TypeId type, std::uint32_t field) {
  const ir::Layout& layout = layoutOf(type);
  const ir::FieldLayout& wanted = layout.variants.front().fields[field];
  return part(isBoxed(layout) ? cellOf(whole) : whole, wanted.offset, sizeOf(wanted.type));
}

Value TreeBuilder::holderOf(const Value& array) {
  return array.is(Shape::Pointee) ? array : code_.inWordSlot(array);
}

// `expr` is the Index.
Value TreeBuilder::element(const Value& array, const Expr& expr, const Witness* unshares) {
  const Value holder = unshares != nullptr ? code_.pin(array) : holderOf(array);
  const Value index = code_.inWordSlot(build(*expr.as<ir::Index>()->index));
  const std::size_t size = sizeOf(expr.type);
  Value result = Value::element(holder, index, size, siteOf(expr));
  result.unshares = unshares;
  if (isPlain() && size != 0)
    return unshares != nullptr ? code_.pin(result) : code_.pinToRead(result);
  return part(result, 0, size);
}

Value TreeBuilder::staticValue(const Expr& expr) {
  const std::byte* bytes = context_.statics.valueOf(expr);
  const std::size_t size = sizeOf(expr.type);
  if (size <= kWordSize) return size == 0 ? Value{} : Value::constant(load(bytes));
  return cellOf(Value::constant(toWord(bytes))).part(0, size);
}

Value TreeBuilder::borrow(const Expr& expr) {
  if (const auto* field = expr.as<ir::Field>()) {
    return fieldOf(borrow(*field->base), field->base->type, field->index);
  }
  if (const auto* index = expr.as<ir::Index>()) return element(borrow(*index->base), expr, nullptr);
  if (expr.is<ir::Text>() || expr.is<ir::ConstantUse>()) return staticValue(expr);
  const auto* read = expr.as<ir::Read>();
  if (read != nullptr && !read->moves) return locals_[read->local];

  const Witness& witness = witnessOf(expr.type);
  if (witness.isTrivial()) return build(expr);
  const Value slot =
      read != nullptr ? locals_[read->local] : code_.inSlot(code_.stable(build(expr)));
  temporaries_.push_back({slot, &witness});
  return slot;
}

Value TreeBuilder::prepareToWrite(const Expr& place) {
  if (const auto* read = place.as<ir::Read>()) return locals_[read->local];
  if (const auto* index = place.as<ir::Index>()) {
    return element(prepareToWrite(*index->base), place, &witnessOf(index->base->type));
  }
  const auto& field = *place.as<ir::Field>();
  const ir::TypeId type = field.base->type;
  const Value base = prepareToWrite(*field.base);
  return fieldOf(isBoxed(layoutOf(type)) ? nodes_.unshared(base, witnessOf(type)) : base, type,
                 field.index);
}

// The place, if it is in this frame.
std::optional<Value> TreeBuilder::slotOf(const Expr& place) {
  if (const auto* field = place.as<ir::Field>()) {
    const std::optional<Value> base = slotOf(*field->base);
    if (!base || isBoxed(layoutOf(field->base->type))) return std::nullopt;
    return fieldOf(*base, field->base->type, field->index);
  }
  const auto* read = place.as<ir::Read>();
  if (read == nullptr || !locals_[read->local].is(Shape::Slot)) return std::nullopt;
  return locals_[read->local];
}

Value TreeBuilder::copyOf(const Value& place, ir::TypeId type, const Target& target) {
  const Witness& witness = witnessOf(type);
  if (witness.isTrivial()) return place;
  if (witness.isCounted()) return nodes_.retained(place);
  const Value copy = freshSlot(target, witness.size);
  code_.store(place, copy);
  code_.retain(copy, witness);
  return copy;
}

void TreeBuilder::releaseTemporaries(std::size_t mark) {
  for (std::size_t i = temporaries_.size(); i-- > mark;) {
    code_.release(temporaries_[i].slot, *temporaries_[i].witness);
  }
}

Value TreeBuilder::endBorrows(const Value& value, std::size_t mark, const Target& target) {
  if (temporaries_.size() == mark) return value;
  Value result = value;
  if (!value.is(Shape::Slot) && !value.is(Shape::Constant)) {
    result = freshSlot(target, std::max(value.size, kWordSize));
    code_.store(value, result);
  }
  releaseTemporaries(mark);
  temporaries_.resize(mark);
  return result;
}

Value TreeBuilder::copyBorrowed(const Expr& expr, const Target& target) {
  const std::size_t mark = temporaries_.size();
  const Value place = borrow(expr);
  if (isPlain() || temporaries_.size() == mark || !place.is(Shape::Slot)) {
    return endBorrows(copyOf(place, expr.type, target), mark, target);
  }
  // A field of a record that dies: it moves out, and only the other fields are dropped.
  const auto [whole, witness] = temporaries_.back();
  temporaries_.pop_back();
  if (witness->kind != Witness::Kind::Record) return place;
  const std::size_t start = place.operand.slot - whole.operand.slot;
  for (const Part& other : witness->variants.front().parts) {
    if (other.offset >= start && other.offset < start + place.size) continue;
    code_.release(whole.part(other.offset, other.witness->size), *other.witness);
  }
  return place;
}

Value TreeBuilder::build(const ir::Text& /*node*/, const Expr& expr, const Target& target) {
  return copyBorrowed(expr, target);
}

Value TreeBuilder::build(const ir::ConstantUse& /*node*/, const Expr& expr, const Target& target) {
  return copyBorrowed(expr, target);
}

Value TreeBuilder::build(const ir::Field& /*node*/, const Expr& expr, const Target& target) {
  return copyBorrowed(expr, target);
}

Value TreeBuilder::build(const ir::Index& /*node*/, const Expr& expr, const Target& target) {
  return copyBorrowed(expr, target);
}

Value TreeBuilder::build(const ir::Read& node, const Expr& expr, const Target& target) {
  return node.moves ? locals_[node.local] : copyOf(locals_[node.local], expr.type, target);
}

Value TreeBuilder::build(const ir::Lend& node, const Expr& /*expr*/, const Target& /*target*/) {
  return nodes_.addressOf(prepareToWrite(*node.place));
}

Value TreeBuilder::build(const ir::Take& node, const Expr& expr, const Target& target) {
  const Value place = code_.pin(prepareToWrite(*node.place));
  const Value taken = freshSlot(target, sizeOf(expr.type));
  code_.store(place, taken);
  if (!layoutOf(expr.type).isTrivial) storeZeros(place);
  return taken;
}

Value TreeBuilder::build(const ir::Let& node, const Expr& /*expr*/, const Target& /*target*/) {
  const ir::Storage storage = body_.locals[node.local].storage;
  if (storage == ir::Storage::Lent) {
    bind(node.local, code_.pin(prepareToWrite(*node.value->as<ir::Lend>()->place)));
    return {};
  }
  if (storage == ir::Storage::Borrowed && !changed_[node.local]) {
    const ir::LocalId source = ir::localOf(*node.value);
    staysUnchanged_[node.local] = !source || staysUnchanged_[source];
    if (staysUnchanged_[node.local] && isBorrowedByAddress(sizeOf(node.value->type))) {
      bind(node.local, code_.pinToRead(borrow(*node.value)));
      return {};
    }
  }
  const Value slot = code_.allocate(sizeOf(node.value->type));
  const std::size_t top = code_.top();
  const Value value = storage == ir::Storage::Borrowed ? borrow(*node.value)
                                                       : build(*node.value, Target::fresh(slot));
  if (value.is(Shape::Slot) && !value.changes && !changed_[node.local] && !value.isSlotOf(slot) &&
      !isPlain()) {
    bind(node.local, value);
    return {};
  }
  code_.store(value, slot);
  code_.setTop(top);
  bind(node.local, slot);
  return {};
}

Value TreeBuilder::build(const ir::Assign& node, const Expr& /*expr*/, const Target& /*target*/) {
  const Witness& witness = witnessOf(node.place->type);
  const auto* whole = node.place->as<ir::Read>();
  if (whole != nullptr && body_.locals[whole->local].storage == ir::Storage::Borrowed) {
    code_.store(borrow(*node.value), locals_[whole->local]);
    return {};
  }
  const bool dropsOld = !witness.isTrivial() && !node.initialises;
  if (const std::optional<Value> slot = slotOf(*node.place);
      slot && slot->size % kWordSize == 0 && !dropsOld && !isPlain()) {
    buildInto(*node.value, {.kind = Target::Kind::Slot, .slot = *slot});
    return {};
  }

  const Emitter::Deferred deferred = code_.defer(operand(*node.value));
  const Value place = prepareToWrite(*node.place);
  const Value value = code_.resume(deferred);
  if (!dropsOld) {
    code_.store(value, place);
  } else if (witness.isCounted()) {
    code_.emit(nodes_.replace(value, place, witness));
  } else {
    const Value pinned = code_.pin(place);
    code_.release(pinned, witness);
    code_.store(value, pinned);
  }
  return {};
}

Value TreeBuilder::build(const ir::Drop& node, const Expr& /*expr*/, const Target& /*target*/) {
  for (const ir::LocalId local : node.locals) {
    code_.release(locals_[local], witnessOf(body_.locals[local].type));
  }
  return {};
}

}  // namespace sprout::interp
