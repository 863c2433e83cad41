#include <algorithm>

#include "frontend/sema/check/body_checker.h"
#include "frontend/sema/resolve/text_pattern.h"

namespace sprout::sema {

using ir::TypeId;

BodyChecker::Signature BodyChecker::signatureOf(ir::Instance instance, Span span) {
  const ir::Function& function = program_.functions[instance.function];
  const TypeId result = function.declaredResult ? function.declaredResult : function.result;
  Signature signature{.result = typeAt(result, instance.arguments, span)};
  for (const ir::Parameter& parameter : function.parameters) {
    signature.parameters.add({typeAt(parameter.type, instance.arguments, span), parameter.isLent});
  }
  if (!items_.isStandard(function.module)) signature.definition = function.span;
  if (takesTextPattern(program_, function) &&
      types_.kind(instance.arguments.back()) == ir::TypeKind::Variable)
    textPatterns_.insert(instance.arguments.back());
  return signature;
}

BodyChecker::Signature BodyChecker::signatureOf(VariantId variant, TypeId owner, Span span) {
  Signature signature{.result = owner};
  bool isVisible = true;
  for (const ir::FieldDefinition& field : variantOf(variant).fields) {
    isVisible = isVisible && checkFieldVisible(variant, signature.parameters.size(), span);
    signature.parameters.add({typeAt(field.type, types_[owner].arguments, span)});
  }
  if (!items_.isStandard(program_.data[variant.data].module))
    signature.definition = variantOf(variant).span;
  return signature;
}

TypeId BodyChecker::functionType(const Signature& signature) {
  SmallVector<TypeId> parameters;
  for (const auto [type, isLent] : signature.parameters)
    parameters.add(isLent ? types_.lent(type) : type);
  return types_.function(parameters, signature.result);
}

std::optional<BodyChecker::Signature> BodyChecker::calleeSignature(const Expr& callee) {
  TypeId type;
  if (const auto* path = callee.as<syntax::PathExpr>()) {
    const NamedValue value = resolveValue(*path, callee);
    const auto* instance = std::get_if<ir::Instance>(&value.resolution);
    if (instance != nullptr && !program_.functions[instance->function].isConstant)
      return signatureOf(*instance, callee.span);
    const auto* variant = std::get_if<VariantId>(&value.resolution);
    if (variant != nullptr && items_.incompleteData.contains(variant->data)) return std::nullopt;
    if (variant != nullptr && variantOf(*variant).style == ir::FieldStyle::Positional) {
      return signatureOf(*variant, value.type, callee.span);
    }
    type = typing_.exprs[callee.id].type = typeOfValue(value, callee.span);
  } else {
    type = check(callee);
  }

  const ir::Type function = types_[known(type, callee.span)];
  if (function.kind != ir::TypeKind::Function) {
    if (!function.hasError) {
      report(Diag::NotCallable, callee.span, "only a function can be called, but this is {}",
             unifier_.describe(type));
    }
    return std::nullopt;
  }
  Signature signature{.result = function.result()};
  for (const TypeId parameter : function.parameters()) {
    const bool isLent = types_.kind(parameter) == ir::TypeKind::Lent;
    signature.parameters.add({isLent ? types_[parameter].element() : parameter, isLent});
  }
  return signature;
}

TypeId BodyChecker::infer(const syntax::CallExpr& node, ExprContext context) {
  const std::optional<Signature> signature = calleeSignature(*node.callee);
  if (!signature) return checkUnexpectedArguments(node.arguments);
  return checkArguments(*signature, 0, node.arguments, node.callee->span, context);
}

TypeId BodyChecker::infer(const syntax::MethodCallExpr& node, ExprContext context) {
  const UseId receiverUse = variables_.nextUse();
  TypeId receiver = known(check(*node.receiver), node.receiver->span);
  if (types_.kind(receiver) == ir::TypeKind::Variable) unifier_.settleLiterals(receiver);
  receiver = unifier_.outermost(receiver);
  if (receiver == ir::kError) return checkUnexpectedArguments(node.arguments);

  MemberLookup lookup(items_, unifier_, scope_, receiver, node.method,
                      MemberLookup::Form::MethodCall);
  const MemberLookup::Member member = lookup.find();
  const auto* function = std::get_if<ir::FunctionId>(&member);
  if (function == nullptr) {
    const VariableId root = placeVariable(*node.receiver);
    const MemberLookup::Call call{node, root && canChange(root)};
    lookup.reportMissing(&call);
    return checkUnexpectedArguments(node.arguments);
  }
  const ir::Instance instance =
      instantiate(*function, receiver, {.name = node.method, .arguments = node.typeArguments},
                  node.method.span);
  typing_.exprs[context.expr.id].resolution = instance;
  const Signature signature = signatureOf(instance, node.method.span);

  UseId lentReceiver;
  if (signature.parameters[0].isLent) {
    if (!placeVariable(*node.receiver)) {
      requirements_.add(signature.result, node.method.span,
                        NeedsResult{items_.text(node.method.symbol)});
    } else if (checkChangeable(*node.receiver, "change")) {
      lentReceiver = receiverUse;
    }
  }
  const TypeId result =
      checkArguments(signature, 1, node.arguments, node.method.span, context, lentReceiver);
  if (!instance.arguments.empty()) checked_.push_back(&context.expr);
  return result;
}

TypeId BodyChecker::checkArguments(const Signature& signature, std::size_t skipped,
                                   syntax::ExprList arguments, Span callee, ExprContext context,
                                   UseId lentReceiver) {
  const auto parameters = std::span(signature.parameters).subspan(skipped);
  if (parameters.size() != arguments.size()) {
    Diagnostic& error = report(Diag::WrongArgumentCount, callee, "this takes {}, but {} {} given",
                               countOf(parameters.size(), "argument"), arguments.size(),
                               arguments.size() == 1 ? "is" : "are");
    if (signature.definition) {
      error.label(signature.definition, "defined here");
    } else if (!parameters.empty()) {
      error.note("it is a {}", unifier_.describe(functionType(
                                   {SmallVector<ir::Parameter>(parameters), signature.result})));
    }
    return checkUnexpectedArguments(arguments);
  }
  obligations_.solve();
  // If this fails, the caller reports it. A result of any type can still become a `dyn`.
  if (context.expected && !isDyn(context.expected) &&
      unifier_.outermost(signature.result) != ir::kNever && !isOwnOpaque(signature.result)) {
    unifier_.unify(signature.result, context.expected);
  }
  obligations_.solve();

  SmallVector<UseId> loans;
  if (lentReceiver) loans.add(lentReceiver);
  for (const bool takesClosures : {false, true}) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      if ((arguments[index]->withoutParens().as<syntax::ClosureExpr>() != nullptr) != takesClosures)
        continue;
      const UseId loan = checkArgument(*arguments[index], parameters[index]);
      if (!loan) continue;
      const auto* conflict = std::ranges::find_if(
          loans, [&](UseId earlier) { return variables_.overlap(earlier, loan); });
      if (conflict != loans.end()) {
        report(Diag::OverlappingLends, arguments[index]->span, "`{}` is lent twice in one call",
               program_.sources.text(variables_.placeOf(loan).span))
            .label(variables_.placeOf(*conflict).span, "first lent here")
            .help(
                "copy one into a variable, lend that and store it back; `xs.swap(i, j)` exchanges "
                "two elements");
      }
      loans.add(loan);
    }
  }
  return signature.result;
}

UseId BodyChecker::checkArgument(const Expr& argument, ir::Parameter parameter) {
  const bool isLend = argument.withoutParens().as<syntax::MutExpr>() != nullptr;
  if (!isLend && textPatterns_.contains(parameter.type) &&
      unifier_.isUnknown(unifier_.outermost(parameter.type), Unknown::Any)) {
    checkTextPattern(argument, parameter.type);
    return {};
  }
  if (!isLend) {
    const UseId use = variables_.nextUse();
    const TypeId type =
        parameter.isLent ? checkLent(argument, parameter.type) : check(argument, parameter.type);
    if (!parameter.isLent || type == ir::kError) return {};
    const auto* variable = typing_[argument.withoutParens()].as<VariableId>();
    if (variable == nullptr || !typing_.variables[*variable].isLent)
      return reportMissingLend(argument, use);
    // A `&mut` binding is lent again as it stands.
    typing_.implicitLends.insert(argument.id);
    return checkChangeable(argument, "lend") ? use : UseId();
  }
  if (parameter.isLent || parameter.type == ir::kError)
    return checkLend(argument, parameter.type).use;
  const Expr& place = *argument.withoutParens().as<syntax::MutExpr>()->place;
  if (check(place, parameter.type) != ir::kError) {
    report(Diag::ArgumentPassing, argument.span, "this parameter takes a value, not `&mut`")
        .suggest("pass a copy", {argument.withoutParens().span.begin, place.span.begin}, "");
  }
  return {};
}

// The argument's outermost type chooses the kind of pattern. Any other, or none yet, is a String.
void BodyChecker::checkTextPattern(const Expr& argument, TypeId pattern) {
  const TypeId test = types_.function({&ir::kChar, 1}, ir::kBool);
  const bool isClosure = argument.withoutParens().as<syntax::ClosureExpr>() != nullptr;
  const TypeId found = unifier_.outermost(check(argument, isClosure ? test : TypeId()));
  const ir::TypeKind kind = types_.kind(found);
  const TypeId wanted = kind == ir::TypeKind::Function ? test
                        : kind == ir::TypeKind::Array  ? types_.array(ir::kChar)
                        : kind == ir::TypeKind::Char   ? ir::kChar
                                                       : program_.stringType();
  unifier_.unify(pattern, wanted);
  coerce(found, wanted, argument.span);
}

UseId BodyChecker::reportMissingLend(const Expr& argument, UseId use) {
  Diagnostic& error = report(Diag::ArgumentPassing, argument.span,
                             "this parameter is `&mut`, so the argument must be too");
  const VariableId id = placeVariable(argument);
  if (!id || !isInReach(id)) {
    error.help("`&mut` needs a place that can be changed here, such as a `mut` variable");
    return {};
  }
  changeErrors_.push_back({&error, id, &argument});
  typing_.implicitLends.insert(argument.id);
  return use;
}

// The arguments of a call that is wrong already may hold mistakes of their own.
TypeId BodyChecker::checkUnexpectedArguments(syntax::ExprList arguments) {
  for (const Expr* argument : arguments) checkArgument(*argument, {ir::kError});
  return ir::kError;
}

}  // namespace sprout::sema
