#include "frontend/sema/check/requirements.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "frontend/ir/predicates.h"
#include "frontend/sema/check/typing.h"
#include "frontend/sema/traits/unmet.h"

namespace sprout::sema {

using ir::KnownTrait;

void Requirements::addTrait(ir::TypeId type, Span span, KnownTrait trait, std::string_view user) {
  add(type, span, NeedsBound{predicateOn(program_.types, type, program_.known(trait)), user});
}

void Requirements::checkAll() {
  for (const Pending& pending : pending_) {
    const ir::TypeId type = unifier_.resolve(pending.type);
    if (program_.types[type].hasError || program_.types[type].hasVariable ||
        failures_.contains({pending.span.begin, pending.span.end}))
      continue;
    const std::size_t errors = items_.diagnostics.errorCount();
    std::visit([&](const auto& need) { check(type, pending.span, need); }, pending.need);
    if (items_.diagnostics.errorCount() != errors)
      failures_.emplace(pending.span.begin, pending.span.end);
  }
}

bool Requirements::isIn(ir::TypeId type, KnownTrait numbers) {
  return isInClass(program_, type, numbers);
}

// The library's `T: Number` has what both integers and floats have.
bool Requirements::hasByClass(ir::TypeId type, ir::TraitId trait) {
  return (trait == program_.known(KnownTrait::Eq) || trait == program_.known(KnownTrait::Ord) ||
          trait == program_.known(KnownTrait::Show)) &&
         isIn(type, KnownTrait::Number);
}

void Requirements::check(ir::TypeId /*header*/, Span span, const NeedsBound& need) {
  const ir::Predicate bound{{need.trait.trait, unifier_.resolve(need.trait.arguments)}};
  if (!hasByClass(bound.self(), bound.trait) && items_.solver.prove(bound) == Proof::Fails)
    reportLack(bound, span, need.user);
}

void Requirements::reportLack(const ir::Predicate& bound, Span span, std::string_view user) {
  if (!failures_.emplace(span.begin, span.end).second) return;
  if (isNumberClass(program_, bound.trait) && !isIn(bound.self(), KnownTrait::Number)) {
    check(bound.self(), span, NeedsNumber{KnownTrait::Number, false, user});
  } else if (!items_.mayHaveLostImpls) {
    reportUnmet(items_.diagnostics, program_, items_.solver, bound, span, user);
  }
}

void Requirements::check(ir::TypeId type, Span span, const NeedsNumber& need) {
  if (isIn(type, need.numbers) || (need.orBool && type == ir::kBool)) return;
  if (need.orString && program_.is(type, ir::KnownData::String)) return;
  const std::string_view wanted = need.numbers == KnownTrait::Float     ? "a float"
                                  : need.numbers == KnownTrait::Integer ? "an integer"
                                                                        : "a number";
  items_.diagnostics.report(Diag::WrongOperandType, span, "`{}` needs {}{}, but this is {}",
                            need.user, wanted,
                            need.orBool     ? " or a `bool`"
                            : need.orString ? " or a `String`"
                                            : "",
                            unifier_.describe(type));
}

void Requirements::check(ir::TypeId type, Span span, const NeedsCastTo& need) {
  const ir::TypeId target = unifier_.resolve(need.target);
  if (type == target || program_.types[target].hasError || program_.types[target].hasVariable)
    return;
  const ir::Type source = program_.types[type];
  const bool isPlainEnum =
      source.kind == ir::TypeKind::Data && program_.data[source.data()].isEnum &&
      std::ranges::all_of(program_.data[source.data()].variants,
                          [](const ir::Variant& variant) { return variant.fields.empty(); });
  const bool isCountable = type == ir::kBool || type == ir::kChar || isPlainEnum;
  if ((isIn(type, KnownTrait::Number) && isIn(target, KnownTrait::Number)) ||
      (isCountable && isIn(target, KnownTrait::Integer)) ||
      (type == ir::kU8 && target == ir::kChar)) {
    return;
  }
  Diagnostic& error = items_.diagnostics.report(Diag::InvalidCast, span, "cannot cast {} as {}",
                                                unifier_.describe(type), unifier_.describe(target));
  if (target == ir::kBool && ir::isNumber(source.kind)) {
    error.help("compare it with zero");
  } else if (target == ir::kChar && ir::isInteger(source.kind)) {
    error.help("only a `u8` can be; `char::from_u32` checks a wider number");
  } else if (program_.is(type, ir::KnownData::String) && isIn(target, KnownTrait::Number)) {
    error.help("to read a number from text, write `text.parse::<{}>()`",
               ir::typeName(program_, target));
  } else if (program_.is(target, ir::KnownData::String) && ir::isScalar(source.kind)) {
    error.help("write `value.to_string()`");
  } else if (isCountable && isIn(target, KnownTrait::Float)) {
    error.help("cast it to an integer first");
  }
}

void Requirements::check(ir::TypeId type, Span span, const NeedsRoomFor& need) {
  const ir::TypeKind kind = program_.types.kind(type);
  if (!ir::isNumber(kind)) return;
  if (const auto* real = std::get_if<syntax::FloatLiteral>(need.literal)) {
    const std::uint64_t bits = floatBits(*real, kind, false);
    const bool isInfinite = kind == ir::TypeKind::F32
                                ? std::isinf(std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
                                : std::isinf(std::bit_cast<double>(bits));
    if (isInfinite)
      items_.diagnostics.report(Diag::LiteralOutOfRange, span, "this literal does not fit in {}",
                                unifier_.describe(type));
    return;
  }
  const auto& integer = std::get<syntax::IntegerLiteral>(*need.literal);
  const std::uint64_t greatest = ir::greatestValue(kind);
  if (need.negated && !ir::isSigned(kind)) {
    reportLack(predicateOn(program_.types, type, program_.known(KnownTrait::Neg)), span, "-");
  } else if (integer.overflowed || integer.magnitude > greatest + (need.negated ? 1 : 0)) {
    items_.diagnostics
        .report(Diag::LiteralOutOfRange, span, "this literal does not fit in {}",
                unifier_.describe(type))
        .note("that type holds {} to {}",
              ir::isSigned(kind) ? fmt::format("-{}", greatest + 1) : "0", greatest);
  }
}

void Requirements::check(ir::TypeId type, Span span, const NeedsResult& need) {
  if (type != ir::kUnit) return;
  items_.diagnostics
      .report(Diag::TemporaryChanged, span, "`{}` would change a temporary copy, and so do nothing",
              need.method)
      .help("call it on a variable, or on a field or element of one");
}

}  // namespace sprout::sema
