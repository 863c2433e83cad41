// Fields and elements, and the rules on changing and lending places.
#include "frontend/sema/check/body_checker.h"
#include "frontend/sema/resolve/habits.h"

namespace sprout::sema {

using ir::TypeId;

TypeId BodyChecker::infer(const syntax::FieldExpr& node, ExprContext context) {
  const TypeId owner = known(check(*node.base), node.base->span);
  if (const ir::Type shape = types_[owner];
      shape.kind == ir::TypeKind::Data && !program_.data[shape.data()].isEnum) {
    const ir::Data& data = program_.data[shape.data()];
    const auto index = items_.members.field({shape.data(), 0}, node.field.symbol);
    const bool isHidden =
        index && items_.isStandard(data.module) &&
        !items_.names.isVisible(data.variants[0].fields[*index].visibleIn, scope_.module);
    if (index && !isHidden) return useField(context.expr, owner, *index, node.field.span);
  }
  return reportUnknownField(owner, items_.text(node.field.symbol), node.field.span);
}

TypeId BodyChecker::infer(const syntax::TupleFieldExpr& node, ExprContext context) {
  const TypeId owner = known(check(*node.base), node.base->span);
  const ir::Type shape = types_[owner];
  std::size_t count = shape.kind == ir::TypeKind::Tuple ? shape.arguments.size() : 0;
  if (shape.kind == ir::TypeKind::Data && !program_.data[shape.data()].isEnum) {
    const ir::Variant& variant = variantOf({shape.data(), 0});
    if (variant.style == ir::FieldStyle::Positional) count = variant.fields.size();
  }
  if (node.index < count) return useField(context.expr, owner, node.index, node.indexSpan);
  return reportUnknownField(owner, program_.sources.text(node.indexSpan), node.indexSpan);
}

TypeId BodyChecker::useField(const Expr& expr, TypeId owner, std::uint32_t index, Span name) {
  typing_.exprs[expr.id].resolution = FieldPosition{index};
  variables_.narrowLastUse(expr);
  const ir::Type shape = types_[owner];
  if (shape.kind == ir::TypeKind::Tuple) return shape.arguments[index];
  checkFieldVisible({shape.data(), 0}, index, name);
  return typeAt(variantOf({shape.data(), 0}).fields[index].type, shape.arguments, name);
}

Diagnostic* BodyChecker::reportUnknownField(TypeId owner, std::optional<std::uint32_t> variant,
                                            std::string_view name, Span span) {
  const ir::Type shape = types_[owner];
  const ir::Data* data = shape.kind == ir::TypeKind::Data ? &program_.data[shape.data()] : nullptr;
  typing_.isSound = false;
  if (owner == ir::kError || (data != nullptr && items_.incompleteData.contains(shape.data())))
    return nullptr;
  const std::string described =
      variant ? fmt::format("`{}`", items_.text(data->variants[*variant].name))
              : unifier_.describe(owner);
  Diagnostic& error = report(Diag::UnknownField, span, "{} has no field `{}`", described, name);
  const auto members = items_.members.inherent(owner, program_.symbols.intern(name));
  const auto* method =
      members.empty() ? nullptr : std::get_if<ir::FunctionId>(&members.front().definition);
  if (!variant && method != nullptr && program_.functions[*method].hasReceiver) {
    const ir::Function& function = program_.functions[*method];
    std::vector<Edit> edits;
    if (function.parameters.size() == 1 && !takesMutSelf(function) &&
        items_.names.isVisible(function.visibleIn, scope_.module) &&
        items_.diagnostics.isWorthAdvice() &&
        !mayBeChanged(syntax::nodesAround(body_.value, span), ir::kUnit)) {
      edits.push_back(Edit::after(span, "()"));
    }
    error.suggest(fmt::format("`{}` is a method: call it", name), std::move(edits));
  } else if (program_.is(owner, ir::KnownData::Option) ||
             program_.is(owner, ir::KnownData::Result)) {
    error.help("take the value out first, with `match`, `?` or `unwrap()`");
  } else if (data != nullptr && data->isEnum && !variant) {
    error.help("reach the fields of a variant with `match` or `if let`");
  } else if (data != nullptr && !items_.isStandard(data->module)) {
    std::vector<std::string_view> names;
    for (const ir::FieldDefinition& field : data->variants[variant.value_or(0)].fields) {
      if (field.name && items_.names.isVisible(field.visibleIn, scope_.module))
        names.push_back(items_.text(field.name));
    }
    suggestLocalSpelling(error, span, name, names);
  } else {
    adviseOnRustMethod(error, program_, owner, name);
  }
  return &error;
}

TypeId BodyChecker::reportUnknownField(TypeId owner, std::string_view name, Span span) {
  reportUnknownField(owner, std::nullopt, name, span);
  return ir::kError;
}

TypeId BodyChecker::infer(const syntax::IndexExpr& node, ExprContext context) {
  const TypeId base = known(check(*node.base), node.base->span);
  const ir::Type shape = types_[base];
  const bool isString = program_.is(base, ir::KnownData::String);
  const auto* range = node.index->as<syntax::RangeExpr>();
  if (range != nullptr) {
    if (range->low != nullptr) check(*range->low, ir::kI64);
    if (range->high != nullptr) check(*range->high, ir::kI64);
    if (shape.kind == ir::TypeKind::Array || isString) return base;
  } else if (shape.kind == ir::TypeKind::Array) {
    check(*node.index, ir::kI64);
    return shape.element();
  } else if (isMap(program_, base)) {
    check(*node.index, shape.arguments[0]);
    const bool isSorted = program_.is(base, ir::KnownData::SortedMap);
    requirements_.addTrait(shape.arguments[0], context.expr.span,
                           isSorted ? ir::KnownTrait::Ord : ir::KnownTrait::Hash, "[key]");
    return shape.arguments[1];
  } else {
    check(*node.index, ir::kError);
  }
  if (base == ir::kError) return ir::kError;
  Diagnostic& error = report(Diag::NotIndexable, context.expr.span, "{} cannot be {}",
                             unifier_.describe(base), range != nullptr ? "sliced" : "indexed");
  if (isString) error.help("write `text.byte(i)`, `text.char_at(i)` or `text.chars()[i]`");
  if (shape.kind == ir::TypeKind::Tuple) error.help("a tuple's fields are written `t.0`, `t.1`");
  if (program_.is(base, ir::KnownData::Deque))
    error.help("`get(i)` gives one element as an `Option`, and `to_array()` all of them");
  return ir::kError;
}

TypeId BodyChecker::infer(const syntax::MutExpr& node, ExprContext context) {
  check(*node.place);
  // A `&mut` type, reported where it is written, is what invited this.
  if (context.expected != ir::kError) {
    report(Diag::MisplacedLend, context.expr.span,
           "`&mut` cannot stand here: it is a way of passing, not a value")
        .note(
            "it stands as an argument, after `match`, `if let … =`, `while let … =` or `for … in`, "
            "or in `let name = &mut place;`");
  }
  return ir::kError;
}

TypeId BodyChecker::infer(const syntax::WildcardExpr& /*node*/, ExprContext context) {
  report(Diag::MisplacedWildcard, context.expr.span,
         "`_` is not a value: it stands only on the left of `=`");
  return ir::kError;
}

VariableId BodyChecker::placeVariable(const Expr& expr) const {
  const auto* variable = typing_[placeRoot(expr)].as<VariableId>();
  return variable != nullptr ? *variable : VariableId();
}

bool BodyChecker::isInReach(VariableId id) const {
  return typing_.variables[id].closureDepth == closureDepth_ && !variables_.state(id).isSeenByGuard;
}

bool BodyChecker::checkChangeable(const Expr& place, std::string_view change) {
  const VariableId id = placeVariable(place);
  if (!id) {
    const Expr& root = placeRoot(place);
    const std::string_view what =
        root.as<syntax::IndexExpr>() != nullptr         ? "a slice, which is a new value"
        : typing_[root].as<ir::ConstantId>() != nullptr ? "a constant"
                                                        : "a temporary value";
    report(Diag::NotAPlace, place.span, "cannot {} {}", change, what)
        .note("a place is a variable followed by any `.field`, `[index]` and `[key]` steps");
    return false;
  }
  const Variable& variable = typing_.variables[id];
  const std::string_view name = items_.text(variable.name.symbol);
  if (isInReach(id)) {
    if (!variable.isMutable) {
      Diagnostic& error = report(Diag::ImmutableChanged, place.span,
                                 "cannot {} `{}`, as it is not declared `mut`", change, name);
      changeErrors_.push_back({&error, id});
    }
    return true;
  }
  if (variable.closureDepth == closureDepth_) {
    report(Diag::ImmutableChanged, place.span,
           "cannot {} `{}` in a guard, which may only read its pattern's variables", change, name);
    return false;
  }
  Diagnostic& error = report(Diag::CaptureChanged, place.span,
                             "cannot {} `{}`: a closure holds a copy", change, name)
                          .label(variable.name.span, "declared outside the closure");
  if (variable.isLent || id == typing_.receiver) {
    error.message += ", and only the copies of a `Cell` share changes";
    error.help(
        "change it outside the closure: in a `for` loop, say, or with what the closure returns");
  } else {
    error.message += ", so share it through a `Cell`";
    error.help(
        "make it with `Cell::new(…)`, and change it with `{0}.set(…)` or `{0}.update(|value| …)`",
        name);
  }
  return false;
}

BodyChecker::Loan BodyChecker::checkLend(const Expr& lend, TypeId expected) {
  const Expr& place = *lend.withoutParens().as<syntax::MutExpr>()->place;
  const UseId use = variables_.nextUse();
  const TypeId type = typing_.exprs[lend.id].type = checkLent(place, expected);
  return {type, true, type != ir::kError && checkChangeable(place, "lend") ? use : UseId()};
}

BodyChecker::Loan BodyChecker::checkSubject(const Expr& subject, TypeId expected) {
  if (subject.withoutParens().as<syntax::MutExpr>() != nullptr) return checkLend(subject, expected);
  return {check(subject, expected)};
}

void BodyChecker::checkUnusedWhileLent(UseId loan, UseId begin, UseId end) {
  for (const UseId use : variables_.overlapping(loan, begin, end)) {
    const Span span = variables_.placeOf(use).span;
    report(Diag::UsedWhileLent, span, "cannot use `{}` while it is lent",
           program_.sources.text(span))
        .label(variables_.placeOf(loan).span, "lent here")
        .help("read what you need before lending it, or go through the `&mut` binding");
  }
}

}  // namespace sprout::sema
