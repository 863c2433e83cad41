#include "frontend/sema/lower/constant_patterns.h"

#include <optional>

namespace sprout::sema {
namespace {

// Constants share their parts, and `[0; n]` has only two, but a pattern spells each one out.
constexpr std::uint64_t kMaxConstantPatternParts = 65'536;

class ConstantSpeller {
 public:
  ConstantSpeller(ir::Program& program, Span span) : program_(program), span_(span) {}

  ir::Pattern* spell(const ir::Expr& value, ir::TypeId type) {
    if (const auto* use = value.as<ir::ConstantUse>())
      return spell(*program_.constants[use->constant].value, type);
    if (const auto* text = value.as<ir::Text>()) return make(type, ir::TextPattern{text->bytes});
    if (const auto* scalar = value.as<ir::Scalar>())
      return make(type, ir::RangePattern{scalar->bits, scalar->bits});
    if (const auto* record = value.as<ir::Construct>()) {
      const ir::TypeList types = program_.fieldTypes(type, record->variant);
      const auto fields = spellEach(
          types.size(), [&](std::size_t i) { return spell(*record->fields[i], types[i]); });
      return fields ? make(type, ir::VariantPattern{record->variant, *fields}) : nullptr;
    }
    const auto* listed = value.as<ir::ArrayLiteral>();
    const auto* repeat = value.as<ir::IntrinsicCall>();
    const std::uint64_t length =
        listed != nullptr ? listed->elements.size() : repeat->arguments[1]->as<ir::Scalar>()->bits;
    const auto elements = spellEach(length, [&](std::size_t i) {
      return spell(listed != nullptr ? *listed->elements[i] : *repeat->arguments[0],
                   program_.types[type].element());
    });
    if (!elements) return nullptr;
    return make(type, ir::ArrayPattern{*elements, static_cast<std::uint32_t>(length)});
  }

 private:
  ir::Pattern* make(ir::TypeId type, decltype(ir::Pattern::node) node) {
    return program_.arena.make(ir::Pattern{type, span_, node});
  }

  template <class Spell>
  std::optional<ir::PatternList> spellEach(std::uint64_t count, const Spell& spellPart) {
    if (count > partsLeft_) return std::nullopt;
    partsLeft_ -= count;
    const ir::PatternList parts = program_.arena.list<ir::Pattern*>(count);
    for (std::size_t i = 0; i < count; ++i) {
      parts[i] = spellPart(i);
      if (parts[i] == nullptr) return std::nullopt;
    }
    return parts;
  }

  ir::Program& program_;
  Span span_;
  std::uint64_t partsLeft_ = kMaxConstantPatternParts;
};

}  // namespace

ir::Pattern* patternForConstant(ir::Program& program, const ir::Expr& value, ir::TypeId type,
                                Span span) {
  return ConstantSpeller(program, span).spell(value, type);
}

}  // namespace sprout::sema
