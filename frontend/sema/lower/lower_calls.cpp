// Calls, closures, and functions that are named as values.
#include <algorithm>

#include "frontend/sema/lower/lowering.h"

namespace sprout::sema {

ir::Expr* Lowering::apply(const TypedNode& callee, TypeId result, ir::Items<ir::Expr*> arguments) {
  if (const auto* variant = callee.as<VariantId>())
    return build_.construct(result, variant->index, arguments);
  const ir::Instance instance = *callee.as<ir::Instance>();
  if (instance.function == program_.known(ir::KnownFunction::ExpectResult) &&
      hasShow(instance.arguments[1])) {
    return build_.call(ir::KnownFunction::ExpectShowingError, instance.arguments, arguments);
  }
  return build_.call(instance.function, instance.arguments, arguments);
}

ir::Expr* Lowering::lower(const syntax::CallExpr& node, const Expr& expr) {
  const TypedNode& callee = typing_[*node.callee];
  Statements statements;
  if (!callee.type) {
    const Operands arguments = lowerArguments({}, node.arguments, statements);
    return build_.block(statements, apply(callee, typeOf(expr), arguments));
  }
  const Operands operands = lowerArguments({node.callee, false}, node.arguments, statements);
  const ir::ValueCall call{operands[0], build_.list(std::span(operands).subspan(1))};
  return build_.block(statements, build_.make(types_[callee.type].result(), call));
}

ir::Expr* Lowering::lower(const syntax::MethodCallExpr& node, const Expr& expr) {
  if (ir::Expr* shortened = shortenChain(node, expr)) return shortened;
  const ir::Function& method = program_.functions[typing_[expr].as<ir::Instance>()->function];
  if (program_.modules[method.module].isStandard && node.arguments.size() == 1 &&
      program_.symbols.text(method.name) == "push_str") {
    if (ir::Expr* appended = appendFormatted(*node.receiver, *node.arguments[0])) return appended;
  }
  const bool isLent = method.parameters[0].isLent;
  Statements statements;
  const Operands arguments = lowerArguments({node.receiver, isLent}, node.arguments, statements);
  build_.span = node.method.span.to(expr.span);
  return build_.block(statements, apply(typing_[expr], typeOf(expr), arguments));
}

Lowering::Operands Lowering::lowerArguments(Argument first, syntax::ExprList rest,
                                            Statements& out) {
  SmallVector<Argument> arguments;
  if (first.expr != nullptr) arguments.add(first);
  for (const Expr* argument : rest) {
    const auto* lend = argument->withoutParens().as<syntax::MutExpr>();
    arguments.add({lend != nullptr ? lend->place : argument,
                   lend != nullptr || typing_.implicitLends.contains(argument->id)});
  }
  const auto isLentPlace = [&](Argument each) {
    return each.isLent && typing_[placeRoot(*each.expr)].as<VariableId>() != nullptr;
  };
  // Finding a key is a call of its own, which must wait until every argument has been evaluated.
  const bool isStaged = std::ranges::any_of(
      arguments, [&](Argument each) { return isLentPlace(each) && passesThroughMap(*each.expr); });

  Operands operands;
  for (const Argument argument : arguments) {
    if (isLentPlace(argument)) {
      if (isStaged) holdIndices(*argument.expr, out);
      operands.add(isStaged ? nullptr : build_.lend(reach(*argument.expr, out)));
    } else if (argument.isLent) {
      operands.add(build_.lend(build_.read(hold(lower(*argument.expr), out))));
    } else {
      operands.add(isStaged ? build_.read(hold(lower(*argument.expr), out))
                            : lower(*argument.expr));
    }
  }
  for (std::size_t index = 0; index < operands.size(); ++index) {
    if (operands[index] != nullptr) continue;
    operands[index] =
        build_.lend(build_.read(hold(build_.lend(reach(*arguments[index].expr, out)), out)));
  }
  return operands;
}

ir::FunctionId Lowering::declareClosure(const Expr& expr) {
  const ir::Type type = types_[typeOf(expr)];
  SmallVector<ir::Parameter> parameters;
  for (const TypeId parameter : type.parameters()) {
    const bool isLent = types_.kind(parameter) == ir::TypeKind::Lent;
    parameters.add({isLent ? types_[parameter].element() : parameter, isLent});
  }
  ir::Function closure{{function_.name, expr.span, function_.module}};
  closure.kind = ir::FunctionKind::Closure;
  closure.parent = id_;
  closure.panicsAtCaller = function_.panicsAtCaller;
  closure.skipsBoundsChecks = function_.skipsBoundsChecks;
  closure.movesByHand = function_.movesByHand;
  closure.generics = function_.generics;
  closure.parameters = program_.arena.copy(parameters);
  closure.result = type.result();
  return program_.functions.add(closure);
}

ir::Expr* Lowering::closureValue(const Lowering& inner, TypeId type) {
  Operands captures;
  for (const VariableId variable : inner.captured_) captures.add(build_.read(localOf(variable)));
  return build_.make(type, ir::Closure{inner.id_, program_.identityArguments(function_.generics),
                                       build_.list(captures)});
}

ir::Expr* Lowering::lower(const syntax::ClosureExpr& node, const Expr& expr) {
  Lowering inner(context_, declareClosure(expr), this);
  inner.lowerFunction(node.parameters, *node.body);
  return closureValue(inner, typeOf(expr));
}

ir::Expr* Lowering::functionValue(const Expr& path) {
  Lowering inner(context_, declareClosure(path), this);
  Operands arguments;
  for (const auto [type, isLent] : inner.function_.parameters) {
    const ir::LocalId local =
        inner.build_.temporary(type, isLent ? ir::Storage::Lent : ir::Storage::Owned);
    inner.body_.parameters.push_back(local);
    arguments.add(isLent ? build_.lend(inner.build_.read(local)) : inner.build_.read(local));
  }
  inner.finish(inner.apply(typing_[path], inner.function_.result, arguments));
  return closureValue(inner, typeOf(path));
}

}  // namespace sprout::sema
