#include "frontend/sema/check/requirements.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "frontend/sema/check/typing.h"

namespace sprout::sema {

using ir::KnownTrait;

void Requirements::addTrait(ir::TypeId type, Span span, KnownTrait trait, std::string_view user) {
  add(type, span, NeedsTraits{{&program_.known(trait), 1}, user});
}

void Requirements::checkAll() {
  Span lastFailure;
  for (const Pending& pending : pending_) {
    const ir::TypeId type = unifier_.resolve(pending.type);
    if (program_.types[type].hasError || program_.types[type].hasVariable ||
        pending.span == lastFailure)
      continue;
    const std::size_t errors = items_.diagnostics.errorCount();
    std::visit([&](const auto& need) { check(type, pending.span, need); }, pending.need);
    if (items_.diagnostics.errorCount() != errors) lastFailure = pending.span;
  }
}

bool Requirements::isIn(ir::TypeId type, KnownTrait numbers) {
  return isInClass(program_, type, numbers, scope_);
}

// The operators of numbers are built in, also for the library's `T: Number`.
bool Requirements::hasByClass(ir::TypeId type, ir::TraitId trait) {
  if (!isIn(type, KnownTrait::Number)) return false;
  if (trait == program_.known(KnownTrait::Neg))
    return isIn(type, KnownTrait::Signed) || isIn(type, KnownTrait::Float);
  constexpr KnownTrait kOperators[] = {KnownTrait::Eq,  KnownTrait::Ord, KnownTrait::Add,
                                       KnownTrait::Sub, KnownTrait::Mul, KnownTrait::Div,
                                       KnownTrait::Rem, KnownTrait::Show};
  return std::ranges::any_of(kOperators,
                             [&](KnownTrait each) { return program_.known(each) == trait; });
}

void Requirements::check(ir::TypeId type, Span span, const NeedsTraits& need) {
  for (const ir::TraitId trait : need.traits) {
    if (hasByClass(type, trait) || items_.solver.prove(type, trait, scope_) != Proof::Fails)
      continue;
    reportLack(type, span, trait, need.user);
    return;
  }
}

void Requirements::reportLack(ir::TypeId type, Span span, ir::TraitId trait,
                              std::string_view user) {
  const auto nameOf = [&](ir::TraitId id) { return items_.text(program_.traits[id].name); };
  if (trait == program_.known(KnownTrait::Number)) {
    check(type, span, NeedsNumber{KnownTrait::Number, false, user});
    return;
  }
  if (items_.mayHaveLostImpls) return;
  Diagnostic& error = items_.diagnostics.report(Diag::MissingTrait, span,
                                                "`{}` needs `{}`, which {} does not implement",
                                                user, nameOf(trait), unifier_.describe(type));
  const TraitSolver::Lack lack = items_.solver.explain(type, trait, scope_);
  if (lack.type != type || lack.trait != trait) {
    error.note("that is because {} does not implement `{}`", unifier_.describe(lack.type),
               nameOf(lack.trait));
  }
  const ir::Type lacking = program_.types[lack.type];
  const std::string name = ir::typeName(program_, lack.type);
  if (lacking.kind == ir::TypeKind::Parameter) {
    error.help("{}", adviceToAddBound(name, nameOf(lack.trait)));
  } else if (lacking.kind == ir::TypeKind::Data && !program_.traits[lack.trait].members.empty() &&
             !items_.isStandard(program_.data[lacking.data()].module)) {
    error.help("implement `{}` for `{}` where one of the two is defined", nameOf(lack.trait),
               items_.text(program_.data[lacking.data()].name));
  } else if (ir::isInteger(lacking.kind) && lack.trait == program_.known(KnownTrait::Neg)) {
    error.note("an unsigned number cannot be negated");
  }
}

void Requirements::check(ir::TypeId type, Span span, const NeedsNumber& need) {
  if (isIn(type, need.numbers) || (need.orBool && type == ir::kBool)) return;
  const std::string_view wanted = need.numbers == KnownTrait::Float     ? "a float"
                                  : need.numbers == KnownTrait::Integer ? "an integer"
                                                                        : "a number";
  items_.diagnostics.report(Diag::WrongOperandType, span, "`{}` needs {}{}, but this is {}",
                            need.user, wanted, need.orBool ? " or a `bool`" : "",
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
    reportLack(type, span, program_.known(KnownTrait::Neg), "-");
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
