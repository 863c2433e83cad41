// Literals, and the expressions that build tuples, arrays, structs and closures.
#include <utility>

#include "frontend/base/support/overloaded.h"
#include "frontend/sema/check/body_checker.h"

namespace sprout::sema {
namespace {

ir::TypeId suffixType(syntax::NumberSuffix suffix) {
  switch (suffix) {
#define SPROUT_NUMBER(Kind, name, bits) \
  case syntax::NumberSuffix::Kind: return ir::simpleType(ir::TypeKind::Kind);
#include "frontend/base/scalars.def"
    case syntax::NumberSuffix::None: break;
  }
  return {};
}

}  // namespace

using ir::TypeId;

TypeId BodyChecker::infer(const syntax::ErrorExpr& /*node*/, ExprContext /*context*/) {
  // An unknown macro may be one that never finishes, such as `unimplemented!()`.
  diverges_ = true;
  return ir::kError;
}

TypeId BodyChecker::infer(const syntax::ParenExpr& node, ExprContext context) {
  return check(*node.inner, context.expected);
}

TypeId BodyChecker::infer(const syntax::LiteralExpr& node, ExprContext context) {
  return literalType(node.value, false, context.expr.span, context.expected);
}

TypeId BodyChecker::literalType(const syntax::Literal& literal, bool negated, Span span,
                                TypeId expected) {
  expected = expected ? unifier_.outermost(expected) : ir::kUnit;
  const auto number = [&](syntax::NumberSuffix suffix, Unknown kind, bool fitsExpected,
                          bool fitsEveryType) {
    const TypeId type = suffix != syntax::NumberSuffix::None                 ? suffixType(suffix)
                        : fitsExpected || unifier_.isUnknown(expected, kind) ? expected
                                                                             : unifier_.fresh(kind);
    if (!fitsEveryType) requirements_.add(type, span, NeedsRoomFor{&literal, negated});
    return type;
  };
  return std::visit(
      Overloaded{
          [&](const syntax::IntegerLiteral& node) {
            const bool isSmall = node.magnitude <= INT8_MAX && !node.overflowed && !negated;
            return number(node.suffix, Unknown::Integer, ir::isInteger(types_.kind(expected)),
                          isSmall);
          },
          [&](const syntax::FloatLiteral& node) {
            return number(node.suffix, Unknown::Float, ir::isFloat(types_.kind(expected)), false);
          },
          [](const syntax::BoolLiteral&) { return ir::kBool; },
          [](const syntax::CharLiteral&) { return ir::kChar; },
          [](const syntax::ByteLiteral&) { return ir::kU8; },
          [&](const syntax::StringLiteral&) { return program_.stringType(); },
          [&](const syntax::ByteStringLiteral&) { return types_.array(ir::kU8); },
      },
      literal);
}

TypeId BodyChecker::infer(const syntax::TupleExpr& node, ExprContext context) {
  const ir::Type expected =
      types_[context.expected ? unifier_.outermost(context.expected) : ir::kUnit];
  const bool isGuided =
      expected.kind == ir::TypeKind::Tuple && expected.arguments.size() == node.elements.size();
  SmallVector<TypeId> fields;
  for (const Expr* element : node.elements) {
    fields.add(check(*element, isGuided ? expected.arguments[fields.size()] : TypeId()));
  }
  return types_.tuple(fields);
}

TypeId BodyChecker::expectedElement(TypeId expected) {
  const ir::Type shape = types_[expected ? unifier_.outermost(expected) : ir::kUnit];
  if (shape.kind == ir::TypeKind::Error) return ir::kError;
  return shape.kind == ir::TypeKind::Array ? shape.element() : unifier_.fresh();
}

TypeId BodyChecker::infer(const syntax::ArrayExpr& node, ExprContext context) {
  const TypeId element = expectedElement(context.expected);
  for (const Expr* each : node.elements) check(*each, element);
  return types_.array(unifier_.outermost(element));
}

TypeId BodyChecker::infer(const syntax::RepeatExpr& node, ExprContext context) {
  const TypeId element = check(*node.value, expectedElement(context.expected));
  check(*node.count, ir::kI64);
  return types_.array(element);
}

TypeId BodyChecker::infer(const syntax::RangeExpr& node, ExprContext context) {
  const bool isWrong = node.low != nullptr && check(*node.low, ir::kI64) == ir::kError;
  if (node.high != nullptr) check(*node.high, isWrong ? ir::kError : ir::kI64);
  if (node.low == nullptr) {
    report(Diag::OpenRange, context.expr.span,
           "a range needs its start, except directly inside `[…]`")
        .help("write it, as in `0..n`");
  }
  const bool isEndless = node.low != nullptr && node.high == nullptr;
  return knownType(isEndless ? ir::KnownData::RangeFrom : ir::KnownData::Range);
}

std::optional<BodyChecker::NamedFields> BodyChecker::startNamedFields(const syntax::Path& path,
                                                                      TypedNode& node,
                                                                      TypeId expected) {
  const NamedValue named = resolveItem(path, Namespace::Types);
  const auto* variant = std::get_if<VariantId>(&named.resolution);
  if (variant == nullptr) {
    if (!std::holds_alternative<Unresolved>(named.resolution)) {
      report(Diag::WrongKindOfName, path.span, "expected a struct or a variant");
    }
    return std::nullopt;
  }
  node.resolution = *variant;
  if (expected) unifier_.unify(named.type, expected);
  return NamedFields{*variant, named.type, std::vector<bool>(variantOf(*variant).fields.size())};
}

TypeId BodyChecker::claimField(std::optional<NamedFields>& fields, syntax::Name name,
                               Span shorthand) {
  if (!fields) return ir::kError;
  const std::string_view text = items_.text(name.symbol);
  const auto index = findField(items_, fields->variant, name.symbol);
  if (!index) {
    // It probably stands for the field that would be reported as missing.
    fields->hasUnknown = true;
    Diagnostic* error = reportUnknownField(fields->type, fields->variant.index, text, name.span);
    if (error != nullptr && shorthand && !error->suggestions.empty()) {
      // The name is that of a variable too, which must keep it.
      for (Edit& edit : error->suggestions.front().edits)
        edit = Edit::before(shorthand, edit.text + ": ");
    }
    return ir::kError;
  }
  if (fields->isNamed[*index])
    report(Diag::DuplicateName, name.span, "the field `{}` is named more than once", text);
  fields->isNamed[*index] = true;
  checkFieldVisible(fields->variant, *index, name.span);
  return typeAt(variantOf(fields->variant).fields[*index].type, types_[fields->type].arguments,
                name.span);
}

void BodyChecker::reportMissingFields(const NamedFields& fields, Span span,
                                      std::string_view advice) {
  constexpr std::size_t kMostListed = 6;
  const ir::Variant& variant = variantOf(fields.variant);
  std::string list;
  std::size_t count = 0;
  for (std::size_t index = 0; index < variant.fields.size(); ++index) {
    if (fields.isNamed[index] || ++count > kMostListed) continue;
    const Symbol name = variant.fields[index].name;
    list += fmt::format("{}`{}`", count > 1 ? ", " : "",
                        name ? std::string(items_.text(name)) : std::to_string(index));
  }
  if (count == 0) return;
  typing_.isSound = false;
  if (fields.hasUnknown || items_.incompleteData.contains(fields.variant.data)) return;
  report(Diag::MissingFields, span, "this `{}` leaves out the field{} {}{}",
         items_.text(variant.name), count > 1 ? "s" : "", list, count > kMostListed ? ", …" : "")
      .help("{}", advice);
}

TypeId BodyChecker::infer(const syntax::StructExpr& node, ExprContext context) {
  std::optional<NamedFields> fields =
      startNamedFields(*node.path, typing_.exprs[context.expr.id], context.expected);
  for (const syntax::FieldInit& field : node.fields)
    check(*field.value, claimField(fields, field.name, field.shorthand ? field.name.span : Span()));
  if (node.base != nullptr) check(*node.base, fields ? fields->type : ir::kError);
  if (!fields) return ir::kError;

  if (node.base == nullptr) {
    reportMissingFields(*fields, node.path->span, "give every field a value");
  } else if (program_.data[fields->variant.data].isEnum) {
    report(Diag::BaseOfVariant, node.base->span, "`..base` is for structs, not for variants");
  } else {
    for (std::uint32_t index = 0; index < fields->isNamed.size(); ++index) {
      if (!fields->isNamed[index] && !checkFieldVisible(fields->variant, index, node.base->span))
        break;
    }
  }
  return fields->type;
}

TypeId BodyChecker::infer(const syntax::ClosureExpr& node, ExprContext context) {
  const ir::Type expected =
      types_[context.expected ? unifier_.outermost(context.expected) : ir::kUnit];
  const bool expectsFunction = expected.kind == ir::TypeKind::Function;
  const bool isGuided = expectsFunction && expected.parameters().size() == node.parameters.size();
  if (expectsFunction && !isGuided) {
    report(Diag::WrongArgumentCount, context.expr.span,
           "this closure takes {}, but it will be given {}",
           countOf(node.parameters.size(), "argument"), expected.parameters().size())
        .note("the expected type is {}", unifier_.describe(context.expected));
  }
  const bool isLost = expected.kind == ir::TypeKind::Error || (expectsFunction && !isGuided);
  const auto resolve = [&](const syntax::Type* written, TypeId guide) {
    if (written == nullptr) return isLost ? ir::kError : orFresh(guide);
    const TypeId type = typeResolver().resolve(*written);
    if (guide) unifier_.unify(type, guide);
    return type;
  };

  const std::size_t mark = variables_.scopeMark();
  ++closureDepth_;
  const PatternMode mode = startPattern();
  SmallVector<TypeId> parameters;
  for (const syntax::Parameter& parameter : node.parameters) {
    const TypeId guide = isGuided ? expected.parameters()[parameters.size()] : TypeId();
    const bool expectsLent = guide && types_.kind(guide) == ir::TypeKind::Lent;
    const TypeId type = resolve(parameter.type, expectsLent ? types_[guide].element() : guide);
    const bool isLent = parameter.byMut || (parameter.type == nullptr && expectsLent);
    checkParameter(parameter, {type, isLent}, mode);
    parameters.add(isLent ? types_.lent(type) : type);
  }
  const TypeId result = resolve(node.result, isGuided ? expected.result() : TypeId());

  const TypeId outerResult = std::exchange(resultType_, result);
  std::vector<JumpTarget> outerTargets = std::exchange(targets_, {});
  checkBranch(*node.body, result);
  targets_ = std::move(outerTargets);
  resultType_ = outerResult;
  --closureDepth_;
  variables_.leaveScope(mark);
  return isLost ? ir::kError : types_.function(parameters, result);
}

}  // namespace sprout::sema
