#include "frontend/sema/lower/body_compiler.h"

#include <algorithm>
#include <utility>

#include "frontend/base/support/prefetch.h"
#include "frontend/ir/clone.h"
#include "frontend/ir/walk.h"
#include "frontend/sema/analysis/lost_writes.h"
#include "frontend/sema/analysis/variant_numbers.h"
#include "frontend/sema/check/body_checker.h"
#include "frontend/sema/foreign/c_functions.h"
#include "frontend/sema/lower/coverage.h"
#include "frontend/sema/lower/lowering.h"
#include "frontend/sema/lower/revealer.h"
#include "frontend/sema/moves/destroy.h"
#include "frontend/sema/moves/move_checker.h"

namespace sprout::sema {
namespace {

// Each use copies such a constant, so a chain of them could double in size at every step.
constexpr std::size_t kMaxGenericConstantParts = 65'536;

std::size_t countNodes(const ir::Expr& expr) {
  std::size_t count = 1;
  ir::forEachChild(expr, [&](const ir::Expr* child) { count += countNodes(*child); });
  return count;
}

}  // namespace

BodyCompiler::BodyCompiler(Items& items, Tracing tracing)
    : items_(items),
      tracing_(tracing),
      workspace_{Unifier(items.program)},
      lookup_([this](ir::ConstantId id, Span use) { return constantValue(id, use); }),
      callEffects_(items.program, [this](ir::FunctionId id) { return loweredBody(id); }) {}

void BodyCompiler::compileAll(const Declared& declared) {
  for (const ir::DataId id : declared.data)
    checkVariantNumbers(items_.program, items_.program.data[id], lookup_, items_.diagnostics);
  for (const ir::ConstantId id : declared.constants) constantValue(id, {});
  for (const ir::FunctionId id : declared.functions) compileFunction(id);
}

void BodyCompiler::compileFunction(ir::FunctionId id) {
  compile(id);
  const ir::Function& function = items_.program.functions[id];
  if (function.isConstant && function.generics.empty())
    constantValue(items_.program.constantOf({id}), function.span);
  // Checking the writes of one function may compile those that it calls, and so add to the list.
  while (!writeChecks_.empty()) {
    for (const WriteCheck& check : std::exchange(writeChecks_, {})) checkWrites(check);
  }
}

void BodyCompiler::compile(ir::FunctionId id) {
  if (functions_.grownTo(id) != Progress::Waiting) return;
  functions_[id] = Progress::Running;
  Bodies bodies = adopted_.contains(id) ? std::move(adopted_[id]) : lower(id);
  applyMoveRules(id, bodies);
  for (auto& [each, body] : bodies) {
    if (items_.diagnostics.hasErrors()) {
      refusedBodies_.emplace(each, std::move(body));
    } else {
      items_.program.setBody(each, std::move(body));
    }
  }
  functions_[id] = Progress::Done;
}

const ir::Body* BodyCompiler::loweredBody(ir::FunctionId id) {
  if (items_.program.functions[id].kind == ir::FunctionKind::Written) compile(id);
  if (items_.program.hasBody(id)) return &items_.program.requireBody(id).body;
  const auto refused = refusedBodies_.find(id);
  return refused != refusedBodies_.end() ? &refused->second : nullptr;
}

void BodyCompiler::checkWrites(const WriteCheck& check) {
  const ir::Program& program = items_.program;
  for (const PendingAdvice& advice : check.advice) advice.error->suggestions = advice.ifRead;
  for (const ir::FunctionId id : check.functions) {
    const ir::Function& function = program.functions[id];
    const ir::Body& body = *loweredBody(id);
    for (const LostWrite write : findLostWrites(program, function, body, callEffects_)) {
      bool hasError = false;
      for (const PendingAdvice& advice : check.advice) {
        if (advice.variable != body.locals[write.variable].span) continue;
        advice.error->suggestions = advice.ifLost;
        hasError = true;
      }
      if (!hasError) warnOfLostWrite(program, function, body, write, items_.diagnostics);
    }
  }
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

  Typing typing = BodyChecker(items_, workspace_, items_.scopeOf(function), body)
                      .checkFunction(function, written);
  const bool isStandard = items_.isStandard(function.module);
  if (!isStandard && items_.observer != nullptr) items_.observer->checked(body, typing);
  checkCoverage(items_, typing, lookup_);
  if (!typing.isSound || !revealHiddenTypes(items_, typing, [this](auto each) { compile(each); }))
    return {};

  const bool isTraced = !isStandard && !function.isConstant;
  LoweringContext context{items_, typing, lookup_, isTraced ? tracing_ : Tracing::Off};
  context.locals = decltype(context.locals)(typing.variables.size());
  Lowering(context, id).lowerFunction(written.parameters, *body.value);
  const bool changesCopies =
      !isStandard && std::ranges::any_of(typing.variables, [](const Variable& each) {
        return each.isMutable && !each.isLent;
      });
  if (changesCopies || !typing.pendingAdvice.empty()) {
    WriteCheck& check = writeChecks_.emplace_back(WriteCheck{.advice = typing.pendingAdvice});
    for (const auto& [each, lowered] : context.bodies) check.functions.push_back(each);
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
    for (ir::TypeParameter& each : relaxed.first(program.inheritedCount(function)))
      each.mayBeMoveOnly = true;
    Diagnostics errors;
    for (const auto& [each, body] : bodies)
      checkMoves(program, body, relaxed, origin, suits, errors);
    if (errors.hasErrors()) {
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
  compile(defaultMethod);
  return functions_[defaultMethod] == Progress::Done && !copyingDefaults_.contains(defaultMethod);
}

const ir::Expr* BodyCompiler::constantValue(ir::ConstantId id, Span use) {
  ir::Constant& constant = items_.program.constants[id];
  if (constant.value != nullptr) return constant.value;
  const ir::FunctionId origin = constant.origin.function;
  if (constants_.grownTo(id) == Progress::Running ||
      (origin && constants_[id] == Progress::Waiting &&
       functions_.grownTo(origin) == Progress::Running)) {
    items_.diagnostics
        .report(Diag::ConstantCycle, use, "the constant `{}` depends on itself",
                items_.text(constant.name))
        .label(constant.span, "defined here");
    constants_[id] = Progress::Done;
  }
  if (constants_[id] == Progress::Waiting) {
    constants_[id] = Progress::Running;
    constant.value = origin ? evaluateInstance(constant, use) : evaluate(id);
    constants_[id] = Progress::Done;
  }
  return constant.value;
}

const ir::Expr* BodyCompiler::evaluateInstance(const ir::Constant& constant, Span use) {
  if (constantDepth_ == kMaxTraitDepth) {
    items_.diagnostics
        .report(Diag::TraitDepthLimit, use,
                "trait depth limit exceeded: this constant needs itself at ever larger types")
        .note("associated constants may lead to further ones {} levels deep", kMaxTraitDepth);
    return nullptr;
  }
  ir::Program& program = items_.program;
  const ir::Body* generic = loweredBody(constant.origin.function);
  if (generic == nullptr || program.types[constant.type].hasError) return nullptr;
  ++constantDepth_;
  const ir::Expr* value =
      evaluateConstant(program, ir::cloneBody(program, *generic, constant.origin.arguments),
                       lookup_, items_.diagnostics);
  --constantDepth_;
  return value;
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
  if (context.lacksConstant) return nullptr;
  const ir::Expr* value =
      evaluateConstant(items_.program, initialiser, lookup_, items_.diagnostics);
  if (value != nullptr && items_.program.types[constant.type].hasParameter &&
      countNodes(*value) > kMaxGenericConstantParts) {
    items_.diagnostics.report(Diag::ScalarPartLimit, constant.span,
                              "this generic constant is over the limit of 65,536 parts");
    return nullptr;
  }
  return value;
}

}  // namespace sprout::sema
