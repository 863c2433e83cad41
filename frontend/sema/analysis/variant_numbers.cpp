#include "frontend/sema/analysis/variant_numbers.h"

#include <map>
#include <vector>

namespace sprout::sema {
namespace {

bool isNumbered(const ir::Data& data) {
  return !data.variants.empty() && data.variants.back().numberBase;
}

}  // namespace

bool hasNumberedVariants(const ir::Program& program, ir::TypeId type) {
  return program.types.kind(type) == ir::TypeKind::Data &&
         isNumbered(program.data[program.types[type].data()]);
}

std::optional<std::int64_t> variantNumber(const ir::Data& data, std::uint32_t variant,
                                          const ConstantLookup& lookup) {
  const ir::Variant& declared = data.variants[variant];
  if (!declared.numberBase) return variant;
  const ir::Expr* base = lookup(declared.numberBase, declared.span);
  std::int64_t number = 0;
  if (base == nullptr ||
      __builtin_add_overflow(static_cast<std::int64_t>(base->as<ir::Scalar>()->bits),
                             declared.numberOffset, &number)) {
    return std::nullopt;
  }
  return number;
}

ir::Expr* numberOfVariant(const ir::Program& program, ir::Builder& build, ir::Expr* value,
                          const ConstantLookup& lookup) {
  const ir::Data& data = program.data[program.types[value->type].data()];
  // Only one number is asked for here, so one variant's may be computed from another's.
  if (const auto* named = value->as<ir::Construct>()) {
    const auto number = variantNumber(data, named->variant, lookup);
    return number ? build.integer(*number) : nullptr;
  }
  std::vector<ir::Arm> arms;
  for (std::uint32_t variant = 0; variant < data.variants.size(); ++variant) {
    const auto number = variantNumber(data, variant, lookup);
    if (!number) return nullptr;
    arms.push_back(
        {.pattern = build.variant(value->type, variant, {}), .body = build.integer(*number)});
  }
  return build.match(value, arms);
}

ConstantLookup evaluatedConstants(const ir::Program& program) {
  return [&program](ir::ConstantId id, Span /*use*/) { return program.constants[id].value; };
}

void checkVariantNumbers(const ir::Program& program, const ir::Data& data,
                         const ConstantLookup& lookup, Diagnostics& diagnostics) {
  if (!isNumbered(data)) return;
  std::map<std::int64_t, const ir::Variant*> owners;
  bool wasLastInRange = true;
  for (std::uint32_t index = 0; index < data.variants.size(); ++index) {
    const ir::Variant& variant = data.variants[index];
    const std::string_view name = program.symbols.text(variant.name);
    const auto number = variantNumber(data, index, lookup);
    if (!number && wasLastInRange && variant.numberOffset != 0) {
      diagnostics.report(Diag::InvalidVariantNumber, variant.span,
                         "the number of `{}` would be over `i64::MAX`", name);
    }
    wasLastInRange = number.has_value();
    if (!number) continue;
    const auto [earlier, isNew] = owners.emplace(*number, &variant);
    if (isNew) continue;
    diagnostics
        .report(Diag::InvalidVariantNumber, variant.span, "`{}` has the number {}, as `{}` has",
                name, *number, program.symbols.text(earlier->second->name))
        .label(earlier->second->span, "first given here")
        .note("a variant without `=` has the number after that of the one before it");
  }
}

}  // namespace sprout::sema
