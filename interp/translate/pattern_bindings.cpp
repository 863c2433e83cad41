// Gives a pattern's variables their values. Where it is safe, a variable is just another name for
// the place where its value already lies.

#include <algorithm>

#include "frontend/ir/walk.h"
#include "interp/translate/matcher.h"
#include "interp/values/variants.h"

namespace sprout::interp {

// A `&mut` binding's own slot holds an address.
void TreeBuilder::Matcher::declare(ir::LocalId local) {
  if (!isLent_) {
    builder_.declare(local);
    return;
  }
  const std::size_t size = builder_.sizeOf(builder_.body_.locals[local].type);
  builder_.bind(local, builder_.part(builder_.cellOf(code_.allocate(kWordSize)), 0, size));
}

void TreeBuilder::Matcher::lend(ir::LocalId local, const Value& place) {
  if (!hasOwnSlots_) return builder_.bind(local, place);
  if (const Value& own = builder_.locals_[local]; own.size != 0)
    code_.store(nodes_.addressOf(place), Value::slot(own.operand.slot));
}

void TreeBuilder::Matcher::lendChosen(const ir::OrPattern& pattern, const Value& value) {
  std::vector<JoinPoint*> starts(pattern.alternatives.size());
  for (JoinPoint*& start : starts) start = code_.joinPoint();
  JoinPoint* done = code_.joinPoint();
  code_.dispatch(nodes_.switchOn(chosen_.at(&pattern), 0, starts.size()), starts, starts.back());
  for (std::size_t i = 0; i < starts.size(); ++i) {
    code_.place(starts[i]);
    bind(*pattern.alternatives[i], value, Access::Lend, false);
    code_.jump(done);
  }
  code_.place(done);
}

// Binds the parts of the subject that this access is for.
void TreeBuilder::Matcher::bindView(const Pattern& pattern, const View& subject,
                                    std::vector<ir::LocalId>& dying, Access access) {
  if (subject.isTuple) {
    const ir::PatternList parts = partsOf(pattern);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      bindView(*parts[i], subject.parts[i], dying, access);
    }
    return;
  }
  const auto found = std::ranges::find(dying, subject.local);
  if ((found != dying.end()) != (access == Access::Move)) return;
  if (access == Access::Move) dying.erase(found);
  bind(pattern, subject.value, access, subject.staysUnchanged);
}

void TreeBuilder::Matcher::bind(const Pattern& pattern, const Value& value, Access access,
                                bool staysUnchanged) {
  if (const auto* binding = pattern.as<ir::BindingPattern>()) {
    if (binding->inner != nullptr) {
      Value whole = value;
      whole.changes = true;  // The outer variable may take over its slot.
      bind(*binding->inner, whole, Access::Copy, false);
    }
    return bindLocal(binding->local, value, access, staysUnchanged);
  }
  if (access == Access::Move) return moveParts(pattern, value, staysUnchanged);
  if (!bindsAny(pattern)) return;
  // Copies are bound during the test where there are alternatives, so only a loan meets any here.
  if (const auto* choice = pattern.as<ir::OrPattern>()) return lendChosen(*choice, value);

  if (const Witness& witness = builder_.witnessOf(pattern.type);
      access == Access::Lend &&
      (isBoxed(builder_.layoutOf(pattern.type)) || pattern.as<ir::ArrayPattern>() != nullptr)) {
    loaded_[&pattern] = code_.inSlot(nodes_.unshared(value, witness));
  }
  const bool mustCopy = access == Access::Copy && !staysUnchanged && !hasOwnSlots_;
  const Value copy = mustCopy ? copyOfFields(pattern, value) : Value{};
  const ir::PatternList parts = partsOf(pattern);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!bindsAny(*parts[i])) continue;
    const Value part = partOf(pattern, value, i);
    const bool isCopied = copy.size != 0 && part.size != 0;
    bind(*parts[i], isCopied ? copy.part(part.operand.offset, part.size) : part, access,
         staysUnchanged);
  }
}

// Copies a small cell's fields into the frame at once, if several are wanted. The result is where
// the cell would start there, or nothing.
Value TreeBuilder::Matcher::copyOfFields(const Pattern& pattern, const Value& box) {
  const auto* variant = pattern.as<ir::VariantPattern>();
  const ir::Layout& layout = builder_.layoutOf(pattern.type);
  if (variant == nullptr || !isBoxed(layout)) return {};
  const ir::VariantLayout& cell = layout.variants[variant->variant];
  const auto isWanted = [&](const Pattern* field) {
    return bindsAny(*field) && !ownsParts(*field);
  };
  if (cell.cellSize > kMaxCellSources * kWordSize ||
      std::ranges::count_if(variant->fields, isWanted) < 2) {
    return {};
  }
  const std::size_t start =
      std::ranges::min(cell.fields, {}, &ir::FieldLayout::offset).offset / kWordSize * kWordSize;
  const Value copy = code_.allocate(cell.cellSize);
  if (start < cell.cellSize) {
    const std::size_t size = cell.cellSize - start;
    code_.store(builder_.cellOf(loaded(pattern, box)).part(start, size), copy.part(start, size));
  }
  return copy;
}

// Consumes a value in the frame: its parts go to the variables, and the rest is dropped.
void TreeBuilder::Matcher::moveParts(const Pattern& pattern, const Value& value,
                                     bool staysUnchanged) {
  const ir::Layout& layout = builder_.layoutOf(pattern.type);
  const Witness& witness = builder_.witnessOf(pattern.type);
  const auto* variant = pattern.as<ir::VariantPattern>();
  if (variant != nullptr && variant->fields.empty() && !hasCell(layout, variant->variant)) return;
  if (variant == nullptr || (isBoxed(layout) && !ownsParts(pattern))) {
    bind(pattern, value, Access::Copy, false);
    return code_.release(value, witness);
  }

  Value fields = value;
  if (isBoxed(layout)) {
    const Contents& contents = witness.variants[variant->variant];
    fields = code_.allocate(contents.cellSize);
    code_.emit(nodes_.unpack(value.operand.slot, contents, fields.operand.slot));
    staysUnchanged = true;
  }
  for (std::size_t i = 0; i < variant->fields.size(); ++i) {
    const ir::FieldLayout& field = layout.variants[variant->variant].fields[i];
    bind(*variant->fields[i], builder_.part(fields, field.offset, builder_.sizeOf(field.type)),
         Access::Move, staysUnchanged);
  }
}

bool TreeBuilder::Matcher::owns(ir::LocalId id) const {
  const ir::Local& local = builder_.body_.locals[id];
  return local.storage == ir::Storage::Owned && !builder_.layoutOf(local.type).isTrivial;
}

bool TreeBuilder::Matcher::ownsParts(const Pattern& pattern) const {
  bool found = false;
  forEachBinding(pattern, [&](ir::LocalId local) { found = found || owns(local); });
  return found;
}

// When moving, `staysUnchanged` means that the value's slot is this match's own.
void TreeBuilder::Matcher::bindLocal(ir::LocalId local, const Value& value, Access access,
                                     bool staysUnchanged) {
  if (access == Access::Lend) return lend(local, value);
  const ir::TypeId type = builder_.body_.locals[local].type;
  const bool retains = access == Access::Copy && owns(local);
  const bool isFixed = !builder_.changed_[local];
  builder_.staysUnchanged_[local] = access == Access::Copy && staysUnchanged && isFixed && !retains;
  const bool staysPut = (access == Access::Move && staysUnchanged) ||
                        builder_.staysUnchanged_[local] || (isFixed && value.isStable());
  if (staysPut && !hasOwnSlots_) {
    if (retains) code_.retain(value, builder_.witnessOf(type));
    return builder_.bind(local, value);
  }
  const Value slot = hasOwnSlots_ ? builder_.locals_[local] : builder_.declare(local);
  if (retains) {
    code_.store(builder_.copyOf(value, type, Target::fresh(slot)), slot);
  } else if (value.is(Shape::Slot) && slot.size == kWordSize) {
    copies_.push_back(value.source(slot.operand.slot));
  } else {
    code_.store(value, slot);
  }
}

// During a test: the variable aliases the value, and is counted once the arm is chosen.
void TreeBuilder::Matcher::bindBytes(ir::LocalId local, const Value& value) {
  if (isLent_) return lend(local, value);
  if (isRest(local)) return noteRange(local, code_.inSlot(value), 0, 0);
  code_.store(value, builder_.locals_[local]);
}

void TreeBuilder::Matcher::retainBindings(const Pattern& pattern) {
  forEachBinding(pattern, [&](ir::LocalId local) {
    if (!owns(local) || isRest(local)) return;
    code_.retain(builder_.locals_[local], builder_.witnessOf(builder_.body_.locals[local].type));
  });
}

// The array for a `rest @ ..` is made only once the whole pattern has matched. Until then its range
// is kept, also in those alternatives that bind the same variable to a whole array.
void TreeBuilder::Matcher::findRests(const Pattern& pattern) {
  if (const ir::LocalId local = restOf(pattern); local && !isRest(local)) {
    rests_.push_back(
        {local, code_.allocate(kWordSize), code_.allocate(kWordSize), code_.allocate(kWordSize)});
  }
  forEachChild(pattern, [&](const Pattern* part) { findRests(*part); });
}

bool TreeBuilder::Matcher::isRest(ir::LocalId local) const {
  return std::ranges::find(rests_, local, &Rest::local) != rests_.end();
}

void TreeBuilder::Matcher::noteRange(ir::LocalId local, const Value& array, std::size_t front,
                                     std::size_t back) {
  const Rest& rest = *std::ranges::find(rests_, local, &Rest::local);
  code_.store(array, rest.array);
  code_.store(Value::constant(front), rest.start);
  code_.store(minus(Value::length(array), back), rest.end);
}

void TreeBuilder::Matcher::makeRests() {
  for (const Rest& rest : rests_) {
    const Witness& witness = builder_.witnessOf(builder_.body_.locals[rest.local].type);
    const WordSource range[] = {rest.array.source(), rest.start.source(), rest.end.source()};
    code_.store(nodes_.newArray(ir::Intrinsic::CopyRange, witness, range, kNoSite),
                builder_.locals_[rest.local]);
  }
}

}  // namespace sprout::interp
