#include "frontend/sema/lower/pattern_lowering.h"

#include "frontend/base/support/overloaded.h"
#include "frontend/base/support/small_vector.h"
#include "frontend/sema/lower/constant_patterns.h"

namespace sprout::sema {

std::uint64_t integerBits(const syntax::Literal& literal, bool negated) {
  if (const auto* truth = std::get_if<syntax::BoolLiteral>(&literal)) return truth->value ? 1 : 0;
  if (const auto* character = std::get_if<syntax::CharLiteral>(&literal)) return character->value;
  if (const auto* byte = std::get_if<syntax::ByteLiteral>(&literal)) return byte->value;
  const std::uint64_t magnitude = std::get<syntax::IntegerLiteral>(literal).magnitude;
  return negated ? -magnitude : magnitude;
}

ir::Pattern* PatternLowering::lower(const syntax::Pattern& pattern) {
  if (const auto* paren = pattern.as<syntax::ParenPattern>()) return lower(*paren->inner);
  const Node node = std::visit(
      Overloaded{
          [&](const syntax::NamePattern& name) {
            return lowerNamed(pattern, isRest(pattern) ? nullptr : name.subpattern);
          },
          [&](const syntax::PathPattern&) { return lowerNamed(pattern, nullptr); },
          [&](const syntax::LiteralPattern& literal) { return lowerLiteral(literal); },
          [&](const syntax::RangePattern& range) { return lowerRange(range, pattern); },
          [&](const syntax::TuplePattern& tuple) {
            return lowerPositional(tuple.elements, pattern);
          },
          [&](const syntax::TupleStructPattern& tuple) {
            return lowerPositional(tuple.elements, pattern);
          },
          [&](const syntax::StructPattern& record) { return lowerStruct(record, pattern); },
          [&](const syntax::ArrayPattern& array) { return lowerArray(array); },
          [&](const syntax::OrPattern& choice) -> Node {
            SmallVector<ir::Pattern*> alternatives;
            for (const syntax::Pattern* each : choice.alternatives) alternatives.add(lower(*each));
            return ir::OrPattern{program_.arena.copy(alternatives)};
          },
          [](const auto& /*wildcardOrRest*/) -> Node { return ir::WildcardPattern{}; },
      },
      pattern.node);
  return program_.arena.make(ir::Pattern{typing_[pattern].type, pattern.span, node});
}

PatternLowering::Node PatternLowering::fault() {
  ++faultCount_;
  return ir::WildcardPattern{};
}

PatternLowering::Node PatternLowering::lowerNamed(const syntax::Pattern& pattern,
                                                  const syntax::Pattern* inner) {
  const TypedNode& typed = typing_[pattern];
  if (const auto* variable = typed.as<VariableId>()) {
    return ir::BindingPattern{localOf_(*variable), inner != nullptr ? lower(*inner) : nullptr};
  }
  if (const auto* variant = typed.as<VariantId>()) return ir::VariantPattern{variant->index};
  const ir::Expr* value = constantValue_(*typed.as<ir::ConstantId>(), pattern.span);
  if (value == nullptr) return fault();
  if (const ir::Pattern* exact = patternForConstant(program_, *value, typed.type, pattern.span))
    return exact->node;
  oversizedConstants_.push_back(pattern.span);
  return fault();
}

PatternLowering::Node PatternLowering::lowerLiteral(const syntax::LiteralPattern& node) {
  if (const auto* text = std::get_if<syntax::StringLiteral>(&node.value))
    return ir::TextPattern{text->value};
  if (const auto* bytes = std::get_if<syntax::ByteStringLiteral>(&node.value))
    return ir::TextPattern{bytes->value};
  const std::uint64_t bits = integerBits(node.value, node.negated);
  return ir::RangePattern{bits, bits};
}

PatternLowering::Node PatternLowering::lowerRange(const syntax::RangePattern& node,
                                                  const syntax::Pattern& pattern) {
  constexpr std::uint64_t kLastCharacter = 0x10FFFF;
  const ir::TypeKind kind = program_.types.kind(typing_[pattern].type);
  const std::uint64_t greatest =
      kind == ir::TypeKind::Char ? kLastCharacter : ir::greatestValue(kind);
  ir::RangePattern range{ir::isSigned(kind) ? ~greatest : 0, greatest};
  for (const auto& [end, bits] :
       {std::pair(node.low, &range.low), std::pair(node.high, &range.high)}) {
    if (end == nullptr) continue;
    const auto* value = lower(*end)->as<ir::RangePattern>();
    if (value == nullptr) return fault();
    *bits = value->low;
  }
  const bool isExclusive = node.high != nullptr && !node.inclusive;
  const std::uint64_t bias = ir::isSigned(kind) ? std::uint64_t{1} << 63 : 0;
  if ((range.low ^ bias) > (range.high ^ bias) || (isExclusive && range.low == range.high)) {
    emptyRanges_.push_back(pattern.span);
    return fault();
  }
  if (isExclusive) --range.high;
  return range;
}

ir::VariantPattern PatternLowering::wildcards(const syntax::Pattern& pattern) {
  const auto* variant = typing_[pattern].as<VariantId>();
  const std::uint32_t index = variant != nullptr ? variant->index : 0;
  SmallVector<ir::Pattern*> fields;
  for (const ir::TypeId type : program_.fieldTypes(typing_[pattern].type, index)) {
    fields.add(program_.arena.make(ir::Pattern{type, pattern.span, ir::WildcardPattern{}}));
  }
  return {index, program_.arena.copy(fields)};
}

PatternLowering::Node PatternLowering::lowerPositional(syntax::PatternList elements,
                                                       const syntax::Pattern& pattern) {
  const ir::VariantPattern result = wildcards(pattern);
  std::size_t position = 0;
  for (const syntax::Pattern* element : elements) {
    if (isRest(*element)) {
      position += result.fields.size() + 1 - elements.size();
    } else {
      result.fields[position++] = lower(*element);
    }
  }
  return result;
}

PatternLowering::Node PatternLowering::lowerStruct(const syntax::StructPattern& node,
                                                   const syntax::Pattern& pattern) {
  const ir::VariantPattern result = wildcards(pattern);
  for (const syntax::FieldPattern& field : node.fields) {
    result.fields[*findField(items_, *typing_[pattern].as<VariantId>(), field.name.symbol)] =
        lower(*field.pattern);
  }
  return result;
}

PatternLowering::Node PatternLowering::lowerArray(const syntax::ArrayPattern& node) {
  ir::ArrayPattern result{.frontCount = 0};
  SmallVector<ir::Pattern*> elements;
  for (const syntax::Pattern* element : node.elements) {
    if (isRest(*element)) {
      result.rest = lower(*element);
      continue;
    }
    elements.add(lower(*element));
    if (result.rest == nullptr) ++result.frontCount;
  }
  result.elements = program_.arena.copy(elements);
  return result;
}

}  // namespace sprout::sema
