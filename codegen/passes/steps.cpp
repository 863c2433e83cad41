#include "codegen/passes/steps.h"

#include <fmt/core.h>

#include "codegen/passes/call_graph.h"
#include "codegen/passes/inlining.h"
#include "codegen/passes/tail_calls.h"
#include "frontend/passes/ownership.h"

namespace sprout::codegen {
namespace {

void countReferences(MonoProgram& mono, MonoFunction& function) {
  const ir::OwnershipRules rules{
      .needsDrop = [&](ir::TypeId type) { return !mono.isTrivial(type); },
      .borrowsArgument = [&](const ir::Call& call,
                             std::size_t index) { return mono.borrowsArgument(call, index); },
  };
  ir::markOwnership(mono.program, function.body, rules);
  function.stage = ir::Stage::Owned;
}

void reuseCells(MonoProgram& /*mono*/, MonoFunction& function) { function.reusesCells = true; }

}  // namespace

std::vector<Pass> standardPasses(unsigned level) {
  const Pass ownership{"ownership", countReferences, Pass::Kind::Required};
  if (level == 0) return {ownership};
  std::vector<Pass> passes = {
      {.name = "inline", .run = inlineCallees, .prepare = studyCalls},
      {.name = "unroll-recursion", .run = unrollRecursion},
      ownership,
      {.name = "reuse-cells", .run = reuseCells},
      {.name = "tail-calls", .run = findTailCalls},
  };
  if (level < 3) {
    passes.push_back({.name = "skip-rarely-run", .run = skipIfRarelyRun, .prepare = studyCalls});
  }
  return passes;
}

void runPasses(MonoProgram& mono, std::span<const Pass> passes, Bisect& bisect, bool verifies) {
  for (const Pass& pass : passes) {
    if (pass.prepare) pass.prepare(mono);
    for (MonoFunction* function : mono.reachable()) {
      const bool isOptional = pass.kind == Pass::Kind::Optimisation;
      if (isOptional && !bisect.allows(pass.name, function->name)) continue;
      pass.run(mono, *function);
      if (!verifies) continue;
      ir::verify(mono.program, function->body, function->stage,
                 fmt::format("{} after {}", function->name, pass.name));
    }
  }
}

}  // namespace sprout::codegen
