// Whether a pattern matches, and the way to its parts.

#include <algorithm>
#include <limits>

#include "interp/translate/matcher.h"
#include "interp/values/variants.h"

namespace sprout::interp {

void TreeBuilder::Matcher::test(const Pattern& pattern, const View& subject, CaseTest& caseTest) {
  if (caseTest.isCertain && !caseTest.binds) return;
  if (const auto* choice = pattern.as<ir::OrPattern>()) {
    return testAlternatives(*choice, subject, caseTest);
  }
  if (const auto* binding = pattern.as<ir::BindingPattern>()) {
    if (caseTest.binds) bindBytes(binding->local, subject.value);
    if (binding->inner != nullptr) test(*binding->inner, subject, caseTest);
    return;
  }
  if (subject.isTuple) {
    const auto* tuple = pattern.as<ir::VariantPattern>();
    for (std::size_t i = 0; tuple != nullptr && i < tuple->fields.size(); ++i) {
      test(*tuple->fields[i], subject.parts[i], caseTest);
    }
    return;
  }

  if (!caseTest.isCertain && &pattern != tested_) testHead(pattern, subject.value, caseTest.fails);
  const ir::PatternList parts = partsOf(pattern);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto* binding = parts[i]->as<ir::BindingPattern>();
    const bool isMereName = binding != nullptr && binding->inner == nullptr && !caseTest.binds;
    if (isMereName || parts[i]->as<ir::WildcardPattern>() != nullptr) continue;
    test(*parts[i], {partOf(pattern, subject.value, i)}, caseTest);
  }
  if (const ir::LocalId rest = restOf(pattern)) {
    const std::size_t front = pattern.as<ir::ArrayPattern>()->frontCount;
    noteRange(rest, loaded(pattern, subject.value), front, parts.size() - front);
  }
}

// With a guard, a slot remembers which alternative matched, so that the search can resume there.
// The parts of a pattern do not depend on one another, so nothing else backtracks.
void TreeBuilder::Matcher::testAlternatives(const ir::OrPattern& pattern, const View& subject,
                                            CaseTest& caseTest) {
  const bool resumes = caseTest.retry != nullptr;
  const std::size_t count = pattern.alternatives.size();
  const bool lends = isLent_ && bindsAny(*pattern.alternatives.front());
  const Value chosen = resumes || lends ? code_.copyToNewSlot(Value::constant(count)) : Value{};
  if (lends) chosen_[&pattern] = chosen;
  JoinPoint* matched = code_.joinPoint();
  std::vector<JoinPoint*> retries;
  for (const Pattern* alternative : pattern.alternatives) {
    JoinPoint* next = code_.joinPoint();
    next->isUsed = resumes;
    CaseTest inner{.fails = next,
                   .retry = resumes ? next : nullptr,
                   .isCertain = caseTest.isCertain && alternative == pattern.alternatives.back(),
                   .binds = caseTest.binds};
    test(*alternative, subject, inner);
    code_.store(Value::constant(retries.size()), chosen);
    retries.push_back(inner.retry);
    code_.jump(matched);
    code_.place(next);
  }
  if (resumes) {
    code_.branch(nodes_.inRange(chosen, count, 0), caseTest.fails, caseTest.retry);
    caseTest.retry = code_.joinPoint();
    caseTest.retry->isUsed = true;
    code_.place(caseTest.retry);
    code_.dispatch(nodes_.switchOn(chosen, 0, count), retries, caseTest.fails);
  }
  code_.jump(caseTest.fails);
  code_.place(matched);
}

// Tests all of a pattern but its parts.
void TreeBuilder::Matcher::testHead(const Pattern& pattern, const Value& value, JoinPoint* fails) {
  const ir::Layout& layout = builder_.layoutOf(pattern.type);
  if (const auto* range = pattern.as<ir::RangePattern>()) {
    code_.require(nodes_.inRange(value.part(0, layout.size), range->low, range->high - range->low),
                  fails);
  } else if (const auto* text = pattern.as<ir::TextPattern>()) {
    code_.require(nodes_.hasText(code_.inSlot(value).operand.slot, text->bytes), fails);
  } else if (const auto* array = pattern.as<ir::ArrayPattern>()) {
    const Word extent = array->rest != nullptr ? std::numeric_limits<std::int64_t>::max() : 0;
    code_.require(
        nodes_.inRange(Value::length(loaded(pattern, value)), array->elements.size(), extent),
        fails);
  } else if (pattern.as<ir::VariantPattern>() != nullptr && layout.variants.size() > 1) {
    code_.require(isVariant(pattern, value), fails);
  }
}

Test TreeBuilder::Matcher::isVariant(const Pattern& pattern, const Value& value) {
  const ir::Layout& layout = builder_.layoutOf(pattern.type);
  const std::uint32_t variant = pattern.as<ir::VariantPattern>()->variant;
  if (!isBoxed(layout)) {
    const Value tag = value.part(layout.tag.offset, layout.tag.width);
    if (const std::optional<Word> wanted = tagOf(layout, variant)) {
      return nodes_.inRange(tag, *wanted, 0);
    }
    return !nodes_.inRange(tag, layout.firstValue, layout.valueCount - 1);
  }
  if (!hasCell(layout, variant)) return nodes_.inRange(value, variant, 0);
  const Value box = value.is(Shape::Slot) ? value : code_.allocate(kWordSize);
  loaded_[&pattern] = box;
  return nodes_.hasCell(value, layout.tag, variant, box.operand.slot);
}

// The box or array that a pattern looks into, in a slot.
Value TreeBuilder::Matcher::loaded(const Pattern& pattern, const Value& value) {
  Value& slot = loaded_[&pattern];
  if (slot.size == 0) slot = code_.inSlot(value);
  return slot;
}

// Where the value for `partsOf(pattern)[position]` lies.
Value TreeBuilder::Matcher::partOf(const Pattern& pattern, const Value& value,
                                   std::size_t position) {
  const std::size_t size = builder_.sizeOf(partsOf(pattern)[position]->type);
  if (size == 0) return {};
  if (const auto* variant = pattern.as<ir::VariantPattern>()) {
    const ir::Layout& layout = builder_.layoutOf(pattern.type);
    const Value fields = isBoxed(layout) ? builder_.cellOf(loaded(pattern, value)) : value;
    return fields.part(layout.variants[variant->variant].fields[position].offset, size);
  }

  const auto& array = *pattern.as<ir::ArrayPattern>();
  const Value start = loaded(pattern, value);
  const Value index = position < array.frontCount
                          ? Value::constant(position)
                          : minus(Value::length(start), array.elements.size() - position);
  return code_.pinToRead(Value::element(start, code_.inWordSlot(index), size, kNoSite));
}

Value TreeBuilder::Matcher::minus(const Value& left, Word right) {
  return nodes_.binary(ir::BinaryOp::Sub, ir::TypeKind::I64, left, Value::constant(right), kNoSite);
}

}  // namespace sprout::interp
