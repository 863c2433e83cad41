#include <algorithm>

#include "frontend/sema/check/body_checker.h"

namespace sprout::sema {

using ir::TypeId;

namespace {

// What follows a variant's name in a pattern that ignores its fields.
std::string_view anyFields(const ir::Variant& variant) {
  if (variant.style == ir::FieldStyle::None) return "";
  return variant.style == ir::FieldStyle::Named ? " { .. }" : "(..)";
}

}  // namespace

BodyChecker::PatternMode BodyChecker::startPattern(bool isLent) {
  boundByPattern_.clear();
  return {VariableId(typing_.variables.size()), isLent};
}

void BodyChecker::checkPattern(const Pattern& pattern, TypeId type, PatternMode mode) {
  const std::size_t errors = items_.diagnostics.errorCount();
  const std::size_t faults = faultyPatterns_.size();
  typing_.patterns[pattern.id].type = type;
  std::visit([&](const auto& node) { match(node, {pattern, type, mode}); }, pattern.node);
  if (items_.diagnostics.errorCount() != errors || faultyPatterns_.size() != faults ||
      types_[type].hasError) {
    markFaulty(pattern);
  }
}

void BodyChecker::markFaulty(const Pattern& pattern) {
  faultyPatterns_.insert(pattern.id);
  typing_.isSound = false;
}

void BodyChecker::checkIrrefutable(const Pattern& pattern, TypeId type, PatternMode mode) {
  checkPattern(pattern, type, mode);
  const auto* name = pattern.as<syntax::NamePattern>();
  const bool isPlainBinding = name != nullptr && name->subpattern == nullptr &&
                              typing_[pattern].as<VariableId>() != nullptr;
  if (!isPlainBinding && !faultyPatterns_.contains(pattern.id))
    typing_.coverageChecks.push_back({pattern.span, &pattern});
}

void BodyChecker::checkParameter(const syntax::Parameter& parameter, ir::Parameter resolved,
                                 PatternMode mode) {
  const Pattern& pattern = *parameter.pattern;
  mode.isLent = resolved.isLent;
  checkIrrefutable(pattern, resolved.type, mode);
  if (resolved.isLent && pattern.as<syntax::NamePattern>() == nullptr &&
      pattern.as<syntax::WildcardPattern>() == nullptr) {
    report(Diag::InvalidLentPattern, pattern.span,
           "a `&mut` parameter takes a name, not a pattern");
  }
}

bool BodyChecker::expectPatternType(TypeId found, const PatternContext& context) {
  if (types_[found].hasError) markFaulty(context.pattern);
  if (unifier_.unify(found, context.type)) return true;
  report(Diag::MismatchedTypes, context.pattern.span,
         "mismatched types: the value is {}, but this pattern is for {}",
         unifier_.describe(context.type), unifier_.describe(found));
  return false;
}

void BodyChecker::match(const syntax::ErrorPattern& /*node*/, const PatternContext& context) {
  markFaulty(context.pattern);
}
void BodyChecker::match(const syntax::WildcardPattern& /*node*/,
                        const PatternContext& /*context*/) {}
void BodyChecker::match(const syntax::RestPattern& /*node*/, const PatternContext& /*context*/) {}

void BodyChecker::match(const syntax::ParenPattern& node, const PatternContext& context) {
  checkPattern(*node.inner, context.type, context.mode);
}

void BodyChecker::match(const syntax::NamePattern& node, const PatternContext& context) {
  Meaning meaning;
  const bool isKnownName = items_.names.mayNamePattern(node.name.symbol);
  if (isKnownName)
    meaning = items_.names.findInScope(scope_, Namespace::Values, node.name).value_or(meaning);
  // A variant with named fields is no value, so a variable may have its name.
  if (const auto* variant = std::get_if<VariantId>(&meaning);
      variant != nullptr && variantOf(*variant).style == ir::FieldStyle::Named) {
    meaning = Unresolved{};
  }
  if (!std::holds_alternative<ir::ConstantId>(meaning) &&
      !std::holds_alternative<VariantId>(meaning)) {
    bind(node, context);
    if (isKnownName && !node.isMut && node.subpattern == nullptr)
      possibleVariants_.push_back(&context.pattern);
    if (node.subpattern != nullptr) checkPattern(*node.subpattern, context.type, context.mode);
  } else if (node.isMut || node.subpattern != nullptr) {
    report(Diag::WrongKindOfName, node.name.span, "`{}` cannot name a variable, as it is {}",
           items_.text(node.name.symbol), describe(meaning));
  } else {
    const syntax::PathSegment segment{.name = node.name};
    matchItem(resolveWhole(meaning, {.span = node.name.span, .segments = {&segment, 1}},
                           Namespace::Values),
              context);
  }
}

// Such a variable would silently match the other variants too.
void BodyChecker::rejectVariablesNamedAsVariants() {
  for (const Pattern* pattern : possibleVariants_) {
    const syntax::Name name = pattern->as<syntax::NamePattern>()->name;
    const ir::Type type = types_[typing_[*pattern].type];
    if (type.kind != ir::TypeKind::Data) continue;
    const auto index = items_.members.variant(type.data(), name.symbol);
    if (!index || !program_.data[type.data()].isEnum) continue;
    // As in rustc: a bare name could not have been meant as a variant that has fields.
    if (variantOf({type.data(), *index}).style != ir::FieldStyle::None) continue;
    const std::string_view owner = items_.text(program_.data[type.data()].name);
    report(Diag::VariableNamedAsVariant, name.span,
           "`{}` is a new variable here, which matches any `{}`, but a variant has the same name",
           items_.text(name.symbol), owner)
        .help("to match the variant, write `{}::{}`; otherwise give the variable another name",
              owner, items_.text(name.symbol));
  }
}

void BodyChecker::bind(const syntax::NamePattern& node, const PatternContext& context) {
  const std::string_view name = items_.text(node.name.symbol);
  VariableId id = variables_.find(node.name.symbol);
  const bool isNew = !id || id < context.mode.first;
  if (context.mode.isLent && node.subpattern != nullptr) {
    report(Diag::InvalidLentPattern, node.name.span, "under `&mut`, `{}` cannot be bound by `@`",
           name);
  }
  const bool isMutable = node.isMut || context.mode.isLent;
  if (isNew) {
    id = variables_.declare(
        {node.name, context.type, isMutable, context.mode.isLent, closureDepth_, scope_.module});
  } else if (const Variable& earlier = typing_.variables[id]; variables_.state(id).isBeingBound) {
    report(Diag::DuplicateName, node.name.span, "`{}` is bound more than once", name)
        .label(earlier.name.span, "first bound here");
    return;
  } else if (!unifier_.unify(earlier.type, context.type)) {
    report(Diag::UnevenAlternatives, node.name.span,
           "`{}` is {} here, but {} in another alternative", name, unifier_.describe(context.type),
           unifier_.describe(earlier.type));
  } else if (earlier.isMutable != isMutable) {
    report(Diag::UnevenAlternatives, node.name.span, "`{}` is `mut` in only some alternatives",
           name);
  }
  variables_.state(id).isBeingBound = true;
  boundByPattern_.push_back(id);
  typing_.patterns[context.pattern.id].resolution = id;
}

void BodyChecker::match(const syntax::OrPattern& node, const PatternContext& context) {
  const std::size_t start = boundByPattern_.size();
  std::vector<VariableId> inFirst;
  bool isEven = true;
  for (const Pattern* alternative : node.alternatives) {
    for (; boundByPattern_.size() > start; boundByPattern_.pop_back()) {
      variables_.state(boundByPattern_.back()).isBeingBound = false;
    }
    checkPattern(*alternative, context.type, context.mode);
    std::vector<VariableId> bound(boundByPattern_.begin() + start, boundByPattern_.end());
    std::ranges::sort(bound);
    if (alternative == node.alternatives.front()) inFirst = bound;
    isEven = isEven && !faultyPatterns_.contains(alternative->id);
    if (bound == inFirst || !isEven) continue;
    isEven = false;
    std::vector<VariableId> uneven;
    std::ranges::set_symmetric_difference(inFirst, bound, std::back_inserter(uneven));
    const syntax::Name name = typing_.variables[uneven.front()].name;
    report(Diag::UnevenAlternatives, alternative->span, "`{}` is not bound in every alternative",
           items_.text(name.symbol))
        .label(name.span, "bound here");
  }
}

void BodyChecker::match(const syntax::LiteralPattern& node, const PatternContext& context) {
  expectPatternType(literalType(node.value, node.negated, context.pattern.span, context.type),
                    context);
}

void BodyChecker::match(const syntax::RangePattern& node, const PatternContext& context) {
  for (const Pattern* end : {node.low, node.high}) {
    if (end == nullptr) continue;
    checkPattern(*end, context.type, context.mode);
    if (faultyPatterns_.contains(end->id)) return;
  }
  const TypeId type = unifier_.outermost(context.type);
  if (type != ir::kChar && !ir::isInteger(types_.kind(type)) &&
      !unifier_.isUnknown(type, Unknown::Integer)) {
    report(Diag::InvalidPattern, context.pattern.span,
           "a range pattern is for integers and characters, not for {}", unifier_.describe(type));
  }
}

void BodyChecker::match(const syntax::PathPattern& node, const PatternContext& context) {
  matchItem(resolveItem(node.path, Namespace::Values), context);
}

void BodyChecker::matchItem(const NamedValue& value, const PatternContext& context) {
  const auto* instance = std::get_if<ir::Instance>(&value.resolution);
  if (instance != nullptr && program_.functions[instance->function].isConstant)
    return matchItem(constantOf(*instance, context), context);
  typing_.patterns[context.pattern.id].resolution = value.resolution;
  const Span span = context.pattern.span;
  if (const auto* id = std::get_if<VariantId>(&value.resolution)) {
    const ir::Variant& variant = variantOf(*id);
    if (variant.style == ir::FieldStyle::None) {
      expectPatternType(value.type, context);
    } else {
      report(Diag::WrongFieldStyle, span, "`{0}` has fields: write `{0}{1}`",
             program_.sources.text(span), anyFields(variant));
    }
  } else if (std::holds_alternative<ir::ConstantId>(value.resolution)) {
    if (expectPatternType(value.type, context)) checkConstantPattern(value.type, span);
  } else if (std::holds_alternative<ir::Instance>(value.resolution)) {
    report(Diag::InvalidPattern, span, "a function cannot be a pattern");
  } else {
    markFaulty(context.pattern);
  }
}

void BodyChecker::match(const syntax::TupleStructPattern& node, const PatternContext& context) {
  const NamedValue named = resolveItem(node.path, Namespace::Values);
  const auto* id = std::get_if<VariantId>(&named.resolution);
  std::optional<ir::TypeList> fields;
  if (id != nullptr && variantOf(*id).style == ir::FieldStyle::Positional) {
    typing_.patterns[context.pattern.id].resolution = *id;
    if (expectPatternType(named.type, context) && !items_.incompleteData.contains(id->data)) {
      fields = program_.fieldTypes(named.type, id->index);
      for (std::uint32_t index = 0;
           index < fields->size() && checkFieldVisible(*id, index, node.path.span);)
        ++index;
    }
  } else if (!std::holds_alternative<Unresolved>(named.resolution)) {
    report(Diag::WrongFieldStyle, node.path.span, "`{}` has no positional fields",
           program_.sources.text(node.path.span));
  }
  matchPositional(node.elements, fields, context);
}

void BodyChecker::match(const syntax::TuplePattern& node, const PatternContext& context) {
  const bool hasRest =
      std::ranges::any_of(node.elements, [](const Pattern* each) { return isRest(*each); });
  const TypeId type =
      hasRest ? known(context.type, context.pattern.span) : unifier_.outermost(context.type);
  std::optional<ir::TypeList> fields;
  if (types_.kind(type) == ir::TypeKind::Tuple) {
    fields = types_[type].arguments;
  } else if (const ir::TypeList fresh = unifier_.freshList(node.elements.size());
             type != ir::kError && expectPatternType(types_.tuple(fresh), context)) {
    fields = fresh;
  }
  matchPositional(node.elements, fields, context);
}

void BodyChecker::matchPositional(syntax::PatternList elements, std::optional<ir::TypeList> fields,
                                  const PatternContext& context) {
  const bool hasRest =
      std::ranges::any_of(elements, [](const Pattern* each) { return isRest(*each); });
  const std::size_t written = elements.size() - (hasRest ? 1 : 0);
  if (fields && (hasRest ? written > fields->size() : written != fields->size())) {
    report(Diag::WrongFieldCount, context.pattern.span, "this pattern has {}, but the value has {}",
           countOf(written, "field"), fields->size())
        .help("`_` stands for one field, and `..` for the rest");
    fields.reset();
  }
  if (!fields) markFaulty(context.pattern);
  std::size_t position = 0;
  for (const Pattern* element : elements) {
    if (isRest(*element)) {
      position += fields ? fields->size() - written : 0;
    } else {
      const TypeId field = fields ? (*fields)[position++] : ir::kError;
      checkPattern(*element, obligations_.normalise(field, element->span), context.mode);
    }
  }
}

void BodyChecker::match(const syntax::StructPattern& node, const PatternContext& context) {
  std::optional<NamedFields> fields =
      startNamedFields(node.path, typing_.patterns[context.pattern.id], {});
  if (!fields || !expectPatternType(fields->type, context) ||
      items_.incompleteData.contains(fields->variant.data)) {
    fields.reset();
    markFaulty(context.pattern);
  }
  for (const syntax::FieldPattern& field : node.fields) {
    const Span shorthand = field.shorthand ? field.pattern->span : Span();
    checkPattern(*field.pattern, claimField(fields, field.name, shorthand), context.mode);
    const auto* variable = typing_[*field.pattern].as<VariableId>();
    if (field.shorthand && variable != nullptr) variables_.state(*variable).namesField = true;
  }
  if (fields && !node.hasRest)
    reportMissingFields(*fields, context.pattern.span,
                        "name every field, or end the pattern with `..`");
}

void BodyChecker::match(const syntax::ArrayPattern& node, const PatternContext& context) {
  TypeId element = expectedElement(context.type);
  if (!expectPatternType(types_.array(element), context)) element = ir::kError;
  for (const Pattern* each : node.elements)
    checkPattern(*each, isRest(*each) ? types_.array(element) : element, context.mode);
}

}  // namespace sprout::sema
