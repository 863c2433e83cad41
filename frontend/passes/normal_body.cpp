#include "frontend/passes/normal_body.h"

#include <utility>

#include "frontend/ir/verify/verifier.h"
#include "frontend/ir/walk.h"
#include "frontend/passes/normalise.h"
#include "frontend/passes/taking.h"

namespace sprout::ir {
namespace {

void clearSpans(Expr& expr) {
  expr.span = {};
  forEachChild(expr, [](Expr* child) { clearSpans(*child); });
}

}  // namespace

const Body& normalBody(Program& program, FunctionId function) {
  auto& [body, isNormal] = program.requireBody(function);
  if (std::exchange(isNormal, true)) return body;
  const Program::Lasting lasting(program);
  if (verifiesEachStep()) verifyFunction(program, function, body, Stage::Lowered);
  if (program.functions[function].panicsAtCaller) clearSpans(*body.root);
  takeAssignedPlaces(program, body);
  normalise(program, body);
  if (verifiesEachStep()) verifyFunction(program, function, body, Stage::Normal);
  return body;
}

}  // namespace sprout::ir
