#pragma once

// The numbers of an enum's variants, which `as` gives and by which they are ordered. The engines
// know only a variant's position, so a number that differs from it is found with a `match`.

#include <cstdint>
#include <optional>

#include "frontend/ir/builder.h"
#include "frontend/sema/analysis/constant_evaluator.h"

namespace sprout::sema {

// Whether the type is an enum in which some variant is given a number.
bool hasNumberedVariants(const ir::Program& program, ir::TypeId type);

// Unset after an error, and if the number would be over `i64::MAX`.
std::optional<std::int64_t> variantNumber(const ir::Data& data, std::uint32_t variant,
                                          const ConstantLookup& lookup);

// The number, as an i64, of a value of such an enum. Null after an error.
ir::Expr* numberOfVariant(const ir::Program& program, ir::Builder& build, ir::Expr* value,
                          const ConstantLookup& lookup);

// For a program whose constants have all been evaluated.
ConstantLookup evaluatedConstants(const ir::Program& program);

// Evaluates the numbers of an enum, and reports those that are too large or occur twice.
void checkVariantNumbers(const ir::Program& program, const ir::Data& data,
                         const ConstantLookup& lookup, Diagnostics& diagnostics);

}  // namespace sprout::sema
