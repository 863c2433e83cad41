#include "codegen/lower/arm_binder.h"

#include <algorithm>

#include "codegen/values/arrays.h"

namespace sprout::codegen {
namespace {

// Each cell that is emptied repeats the retains of all below it, for the case that it is shared.
constexpr int kMaxEmptiedDepth = 4;

std::vector<CellSize> commonCells(const std::vector<CellSize>& first,
                                  std::vector<CellSize> second) {
  std::vector<CellSize> common;
  for (const CellSize size : first) {
    const auto found = std::ranges::find(second, size);
    if (found == second.end()) continue;
    second.erase(found);
    common.push_back(size);
  }
  return common;
}

}  // namespace

ArmBinder::ArmBinder(MatchLowering& match, const ir::Arm& arm)
    : match_(match), function_(match.function_), e_(match.e_), arm_(arm) {
  prepareVariables(*arm.pattern, false);
}

void ArmBinder::prepareVariables(const ir::Pattern& pattern, bool isInChoice) {
  if (const auto* binding = pattern.as<ir::BindingPattern>()) {
    if (isInChoice && function_.storageOf(binding->local) == ir::Storage::Lent) {
      Reg& slot = addressSlots_[binding->local];
      if (slot == nullptr) slot = e_.stackSlot(Kind::Pointer);
    } else if (isInChoice && inVariables_.insert(binding->local).second) {
      function_.define(binding->local, newVariable(e_, pattern.type));
    }
  }
  const auto* array = pattern.as<ir::ArrayPattern>();
  if (array != nullptr && array->rest != nullptr && match::bindsAnything(*array->rest)) {
    slices_.emplace_back(array->rest, newVariable(e_, pattern.type));
  }
  isInChoice |= pattern.as<ir::OrPattern>() != nullptr;
  ir::forEachChild(pattern, [&](const ir::Pattern* part) { prepareVariables(*part, isInChoice); });
}

void ArmBinder::choose(const ir::Pattern& pattern,
                       const std::function<void(const ir::Pattern&)>& visit) {
  const auto* choice = pattern.as<ir::OrPattern>();
  if (choice == nullptr || !match::bindsAnything(pattern)) return visit(pattern);
  std::vector<Case> cases;
  cases.reserve(choice->alternatives.size());
  for (std::size_t i = 0; i < choice->alternatives.size(); ++i) cases.push_back({i, e_.newBlock()});
  BasicBlock done = e_.newBlock();
  e_.dispatch(e_.load(Kind::I32, match_.selectorOf(pattern)), cases, nullptr);
  for (const Case& one : cases) {
    e_.fill(one.target, [&] { choose(*choice->alternatives[one.value], visit); }, done);
  }
  e_.enter(done);
}

void ArmBinder::bind(ir::LocalId local, const Value& value) {
  if (function_.function_.prefetched.contains(local)) e_.prefetch(wordOf(e_, value));
  if (inVariables_.contains(local)) {
    store(e_, value, function_.locals_[local].address);
  } else if (const auto slot = addressSlots_.find(local); slot != addressSlots_.end()) {
    e_.store(inMemory(e_, value).address, slot->second);
    function_.locals_[local] = {value.type};
  } else if (function_.storageOf(local) == ir::Storage::Lent) {
    function_.locals_[local] = inMemory(e_, value);
  } else {
    function_.define(local, snapshot(e_, value));
  }
}

void ArmBinder::loadAddresses() {
  for (const auto& [local, slot] : addressSlots_)
    function_.locals_[local].address = e_.load(Kind::Pointer, slot);
}

void ArmBinder::alias(const ir::Pattern& whole, const Value& value, bool unshares) {
  if (!match::bindsAnything(whole)) return;
  choose(whole, [&](const ir::Pattern& pattern) {
    if (const auto* binding = pattern.as<ir::BindingPattern>()) {
      bind(binding->local, value);
      if (binding->inner != nullptr) alias(*binding->inner, value, unshares);
    } else if (const auto* array = pattern.as<ir::ArrayPattern>()) {
      aliasElements(*array, value, unshares);
    } else if (const auto* variant = pattern.as<ir::VariantPattern>()) {
      Value owner = value;
      if (cellSizeOf(e_.shape(value.type), variant->variant).bytes != 0) {
        owner = unshares ? unshareCell(e_, value) : snapshot(e_, value);
      }
      for (std::size_t i = 0; i < variant->fields.size(); ++i) {
        if (variant->fields[i]->as<ir::WildcardPattern>() != nullptr) continue;
        alias(*variant->fields[i], fieldOf(e_, owner, variant->variant, i), unshares);
      }
    }
  });
}

void ArmBinder::aliasElements(const ir::ArrayPattern& pattern, const Value& value, bool unshares) {
  ArrayView array(e_, value);
  if (unshares) array.unshare();
  const std::size_t count = pattern.elements.size();
  const auto fromBack = [&](std::size_t i) {
    return e_.exact(LLVMSub, array.length(), e_.i64(count - i));
  };
  // A guard reads lent bindings by their address, and the elements of a part may move meanwhile.
  const bool mayMove =
      !unshares && match_.match_.subject->is<ir::Lend>() && e_.unit.partTypes.contains(value.type);
  for (std::size_t i = 0; i < count; ++i) {
    const Value element = array.element(i < pattern.frontCount ? e_.i64(i) : fromBack(i));
    alias(*pattern.elements[i], mayMove ? snapshot(e_, element) : element, unshares);
  }
  const auto* rest = pattern.rest != nullptr ? pattern.rest->as<ir::BindingPattern>() : nullptr;
  if (rest == nullptr) return;
  const Value slice = array.copyRange(e_.i64(pattern.frontCount), fromBack(pattern.frontCount));
  bind(rest->local, slice);
  for (const auto& [owner, variable] : slices_) {
    if (owner == pattern.rest) store(e_, slice, variable.address);
  }
}

void ArmBinder::clearSlices() {
  for (const auto& [owner, variable] : slices_) {
    store(e_, zeroValue(e_, variable.type), variable.address);
  }
}

void ArmBinder::dropSlices() {
  for (const auto& [owner, variable] : slices_) drop(e_, variable);
}

void ArmBinder::retainBindings(const ir::Pattern& pattern) {
  ir::forEachBinding(pattern, [&](ir::LocalId local) {
    if (function_.storageOf(local) == ir::Storage::Owned) retain(e_, function_.locals_[local]);
  });
}

void ArmBinder::testGuard(BasicBlock passed, BasicBlock failed) {
  clearSlices();
  alias(*arm_.pattern, match_.subject_, false);
  loadAddresses();
  std::vector<Value>& held = function_.guardSlices_;
  for (const auto& [owner, variable] : slices_) held.push_back(variable);
  function_.emitCondition(*arm_.guard, passed, failed);
  held.resize(held.size() - slices_.size());
}

void ArmBinder::bindForBody() {
  findConsumedViews();
  std::vector<Spare> slots;
  if (function_.function_.reusesCells) {
    for (const CellSize size : function_.spares_.wanted(emptiedCells(*arm_.pattern), *arm_.body)) {
      slots.push_back({size, e_.stackSlot(Kind::Pointer)});
    }
  }
  clearSlices();
  choose(*arm_.pattern, [&](const ir::Pattern& whole) {
    openSlots_ = slots;
    alias(whole, match_.subject_, match_.match_.subject->is<ir::Lend>());
    takeOwnership(whole);
  });
  loadAddresses();
  dropSlices();
  for (const Spare& slot : slots) {
    function_.spares_.add({slot.size, e_.load(Kind::Pointer, slot.cell)});
  }
  std::vector<ir::LocalId> dropped;
  for (const ir::LocalId local : arm_.dying) {
    const bool isConsumed = std::ranges::count(consumed_, local) != 0;
    isConsumed ? function_.hideFromDebugger(local) : dropped.push_back(local);
  }
  function_.dropLocals(dropped);
  ir::forEachBinding(*arm_.pattern, [&](ir::LocalId local) { function_.showToDebugger(local); });
}

void ArmBinder::findConsumedViews() {
  const auto addView = [&](const ir::Expr* view) {
    const auto* read = view->as<ir::Read>();
    const bool isConsumed = read != nullptr && std::ranges::count(arm_.dying, read->local) != 0 &&
                            std::ranges::count(consumed_, read->local) == 0;
    consumed_.push_back(isConsumed ? read->local : ir::LocalId());
  };
  const auto* tuple = match_.match_.subject->as<ir::Construct>();
  if (tuple == nullptr) return addView(match_.match_.subject);
  std::ranges::for_each(tuple->fields, addView);
}

// Any other pattern for a tuple of views binds nothing, and so serves for each of them.
const ir::Pattern& ArmBinder::patternOfView(const ir::Pattern& whole, std::size_t view) const {
  const auto* parts = whole.as<ir::VariantPattern>();
  const bool isTuple = parts != nullptr && match_.match_.subject->is<ir::Construct>();
  return isTuple ? *parts->fields[view] : whole;
}

// Retaining comes first, as one view may lie inside another that is consumed.
void ArmBinder::takeOwnership(const ir::Pattern& whole) {
  for (std::size_t i = 0; i < consumed_.size(); ++i) {
    if (!consumed_[i]) retainBindings(patternOfView(whole, i));
  }
  for (std::size_t i = 0; i < consumed_.size(); ++i) {
    if (consumed_[i]) consume(patternOfView(whole, i), function_.locals_[consumed_[i]], 0);
  }
}

void ArmBinder::consume(const ir::Pattern& pattern, const Value& value, int depth) {
  if (e_.layout(value.type).isTrivial) return;
  const auto* binding = pattern.as<ir::BindingPattern>();
  if (binding != nullptr && function_.storageOf(binding->local) == ir::Storage::Owned) {
    if (binding->inner != nullptr) retainBindings(*binding->inner);
    return;
  }
  if (const auto* variant = pattern.as<ir::VariantPattern>()) {
    if (cellSizeOf(e_.shape(value.type), variant->variant).bytes == 0) {
      return consumeFields(*variant, value, depth);
    }
    if (empties(pattern, depth)) return consumeCell(pattern, snapshot(e_, value), depth);
  } else if (pattern.as<ir::OrPattern>() != nullptr && match::bindsAnything(pattern)) {
    const std::vector<Spare> open = std::exchange(openSlots_, {});
    choose(pattern, [&](const ir::Pattern& chosen) { consume(chosen, value, depth); });
    openSlots_ = open;
    return;
  }
  retainBindings(pattern);
  drop(e_, value);
}

// Whether a variant is taken apart here. The type's glue serves as well for one that binds nothing,
// unless all there is to do is to free it.
bool ArmBinder::empties(const ir::Pattern& variant, int depth) {
  const auto isTrivial = [&](const ir::Pattern* field) { return e_.layout(field->type).isTrivial; };
  return depth < kMaxEmptiedDepth &&
         (std::ranges::all_of(variant.as<ir::VariantPattern>()->fields, isTrivial) ||
          match::bindsAnything(variant));
}

void ArmBinder::consumeFields(const ir::VariantPattern& pattern, const Value& value, int depth) {
  for (std::size_t i = 0; i < pattern.fields.size(); ++i) {
    if (e_.layout(pattern.fields[i]->type).isTrivial) continue;
    consume(*pattern.fields[i], fieldOf(e_, value, pattern.variant, i), depth);
  }
}

// A shared cell leaves new ones as spares, so that a spare never has to be tested.
void ArmBinder::consumeCell(const ir::Pattern& pattern, const Value& boxed, int depth) {
  const ir::VariantPattern& variant = *pattern.as<ir::VariantPattern>();
  const CellSize size = cellSizeOf(e_.shape(boxed.type), variant.variant);
  const std::vector<Spare> before = openSlots_;
  const auto onUnique = [&] {
    const auto slot = std::ranges::find(openSlots_, size, &Spare::size);
    const bool isKept = slot != openSlots_.end();
    if (isKept) {
      e_.store(boxed.parts[0], slot->cell);
      openSlots_.erase(slot);
    }
    consumeFields(variant, boxed, depth + 1);
    if (!isKept) deallocate(e_, boxed.parts[0], size);
  };
  const auto onShared = [&] {
    retainBindings(pattern);
    releaseShared(e_, boxed);
    for (const Spare& slot : before) {
      const bool isOpen = std::ranges::count(openSlots_, slot.cell, &Spare::cell) != 0;
      if (!isOpen) e_.store(allocate(e_, slot.size), slot.cell);
    }
  };
  e_.either(isUnique(e_, boxed), before.empty() ? Odds::Even : Odds::Likely, onUnique, onShared);
}

std::vector<CellSize> ArmBinder::emptiedCells(const ir::Pattern& whole) {
  std::vector<CellSize> sizes;
  if (const auto* choice = whole.as<ir::OrPattern>()) {
    sizes = emptiedCells(*choice->alternatives.front());
    for (const ir::Pattern* other : choice->alternatives.subspan(1)) {
      sizes = commonCells(sizes, emptiedCells(*other));
    }
    return sizes;
  }
  for (std::size_t i = 0; i < consumed_.size(); ++i) {
    if (consumed_[i]) addEmptiedCells(patternOfView(whole, i), 0, sizes);
  }
  return sizes;
}

void ArmBinder::addEmptiedCells(const ir::Pattern& pattern, int depth,
                                std::vector<CellSize>& sizes) {
  const auto* variant = pattern.as<ir::VariantPattern>();
  if (variant == nullptr || !empties(pattern, depth)) return;
  const CellSize size = cellSizeOf(e_.shape(pattern.type), variant->variant);
  if (size.bytes != 0) sizes.push_back(size);
  for (const ir::Pattern* field : variant->fields) {
    addEmptiedCells(*field, depth + (size.bytes != 0 ? 1 : 0), sizes);
  }
}

}  // namespace sprout::codegen
