#include "frontend/sema/lower/body_compiler.h"

#include <algorithm>

#include "frontend/base/support/prefetch.h"
#include "frontend/sema/analysis/unseen_changes.h"
#include "frontend/sema/check/body_checker.h"
#include "frontend/sema/foreign/c_functions.h"
#include "frontend/sema/lower/coverage.h"
#include "frontend/sema/lower/lowering.h"
#include "frontend/sema/moves/destroy.h"
#include "frontend/sema/moves/move_checker.h"

namespace sprout::sema {

BodyCompiler::BodyCompiler(Items& items, Tracing tracing)
    : items_(items),
      tracing_(tracing),
      workspace_{Unifier(items.program)},
      lookup_([this](ir::ConstantId id, Span use) { return constantValue(id, use); }) {}

void BodyCompiler::compileFunction(ir::FunctionId id) {
  if (functions_.grownTo(id) != Progress::Waiting) return;
  functions_[id] = Progress::Running;
  Bodies bodies = adopted_.contains(id) ? std::move(adopted_[id]) : lower(id);
  applyMoveRules(id, bodies);
  for (auto& [each, body] : bodies) {
    if (!items_.diagnostics.hasErrors()) items_.program.setBody(each, std::move(body));
  }
  functions_[id] = Progress::Done;
}

BodyCompiler::Bodies BodyCompiler::lower(ir::FunctionId id) {
  const ir::Function& function = items_.program.functions[id];
  if (function.linkName) {
    const std::optional<ir::Body> body = lowerExternFunction(items_, id);
    return body ? Bodies{{id, *body}} : Bodies();
  }
  const syntax::FunctionItem& written = *items_.functionSyntax[id];
  if (written.body == nullptr || written.brokenSignature) return {};
  const syntax::Body& body = syntax::parsedBody(items_.parseContext(), written);
  if (body.hasErrors) return {};
  prefetchTree(body.value, body.span.end - body.span.begin);

  const Typing typing = BodyChecker(items_, workspace_, items_.scopeOf(function), body)
                            .checkFunction(function, written);
  const bool isStandard = items_.isStandard(function.module);
  if (!isStandard && items_.observer != nullptr) items_.observer->checked(body, typing);
  checkCoverage(items_, typing, lookup_);
  if (!typing.isSound) return {};

  LoweringContext context{items_, typing, lookup_, isStandard ? Tracing::Off : tracing_};
  context.locals = decltype(context.locals)(typing.variables.size());
  Lowering(context, id).lowerFunction(written.parameters, *body.value);
  const bool changesCopies =
      !isStandard && std::ranges::any_of(typing.variables, [](const Variable& each) {
        return each.isMutable && !each.isLent;
      });
  for (auto& [each, lowered] : context.bodies) {
    if (changesCopies) warnOfUnseenChanges(items_.program, lowered, items_.diagnostics);
  }
  return std::move(context.bodies);
}

void BodyCompiler::applyMoveRules(ir::FunctionId id, Bodies& bodies) {
  ir::Program& program = items_.program;
  const ir::Function& function = program.functions[id];
  if (function.movesByHand || function.linkName) return;
  const DefaultMethodTest suits = [&](ir::FunctionId callee) {
    return callee == id || suitsMoveOnly(callee);
  };
  const BodyOrigin origin = adopted_.contains(id) ? BodyOrigin::Library : BodyOrigin::Source;
  ir::Generics scope = function.generics;
  if (program.moveOnly.strictest() != ir::Copying::Free || ir::hasMoveOnlyParameter(scope)) {
    for (const auto& [each, body] : bodies)
      checkMoves(program, body, scope, origin, suits, items_.diagnostics);
  }
  if (function.trait) {
    const auto relaxed = program.arena.copy(scope);
    relaxed.front().mayBeMoveOnly = true;
    Diagnostics objections;
    for (const auto& [each, body] : bodies)
      checkMoves(program, body, relaxed, origin, suits, objections);
    if (objections.hasErrors()) {
      copyingDefaults_.insert(id);
    } else {
      scope = relaxed;
    }
  }
  const bool mayOwn = !items_.isStandard(function.module) || ir::hasMoveOnlyParameter(scope);
  if (!mayOwn || keepsBodies_ || program.moveOnly.strictest() != ir::Copying::MoveOnlyWithDrop ||
      items_.diagnostics.hasErrors())
    return;
  for (auto& [each, body] : bodies) addDestroyCalls(program, body, scope);
}

// Of default methods that call each other, none counts as suitable.
bool BodyCompiler::suitsMoveOnly(ir::FunctionId defaultMethod) {
  compileFunction(defaultMethod);
  return functions_[defaultMethod] == Progress::Done && !copyingDefaults_.contains(defaultMethod);
}

const ir::Expr* BodyCompiler::constantValue(ir::ConstantId id, Span use) {
  ir::Constant& constant = items_.program.constants[id];
  if (constant.value != nullptr) return constant.value;
  if (constants_.grownTo(id) == Progress::Running) {
    items_.diagnostics
        .report(Diag::ConstantCycle, use, "the constant `{}` depends on itself",
                items_.text(constant.name))
        .label(constant.span, "defined here");
    constants_[id] = Progress::Done;
  }
  if (constants_[id] == Progress::Waiting) {
    constants_[id] = Progress::Running;
    constant.value = evaluate(id);
    constants_[id] = Progress::Done;
  }
  return constant.value;
}

const ir::Expr* BodyCompiler::evaluate(ir::ConstantId id) {
  const ir::Constant& constant = items_.program.constants[id];
  const syntax::Body* body = items_.constantSyntax[id]->body;
  if (body == nullptr || body->hasErrors || items_.program.types[constant.type].hasError)
    return nullptr;
  const Typing typing =
      BodyChecker(items_, workspace_, items_.scopeOf(constant), *body).checkConstant(constant);
  if (!items_.isStandard(constant.module) && items_.observer != nullptr)
    items_.observer->checked(*body, typing);
  if (!typing.isSound) return nullptr;
  LoweringContext context{items_, typing, lookup_};
  const ir::Body initialiser = Lowering(context, {}).lowerInitialiser(*body->value);
  return context.lacksConstant
             ? nullptr
             : evaluateConstant(items_.program, initialiser, lookup_, items_.diagnostics);
}

}  // namespace sprout::sema
