#include "codegen/passes/steps.h"

#include <memory>
#include <optional>

#include <fmt/core.h>

#include "codegen/passes/call_graph.h"
#include "codegen/passes/inlining.h"
#include "codegen/passes/loop_plans.h"
#include "codegen/passes/part_views.h"
#include "codegen/passes/prefetching.h"
#include "codegen/passes/push_loops.h"
#include "codegen/passes/selects.h"
#include "codegen/passes/size_limits.h"
#include "codegen/passes/specialising.h"
#include "codegen/passes/stack_arrays.h"
#include "codegen/passes/tail_calls.h"
#include "codegen/passes/unshared_arrays.h"
#include "codegen/passes/vector_loops.h"
#include "frontend/passes/optimise/borrowing.h"
#include "frontend/passes/optimise/field_moves.h"
#include "frontend/passes/optimise/fusion.h"
#include "frontend/passes/optimise/map_lookups.h"
#include "frontend/passes/optimise/partial_copies.h"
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

// Callers read a parameter's storage, so any function may be left out.
Pass borrowing() {
  const auto parameters = std::make_shared<std::optional<ir::ParameterBorrowing>>();
  const auto prepare = [parameters](MonoProgram& mono) {
    parameters->emplace(mono.program, mono.layouts, [&mono](const ir::Call& call) {
      const MonoFunction* callee = mono.callee(call);
      return callee != nullptr ? &callee->body : nullptr;
    });
  };
  const auto run = [parameters](MonoProgram& mono, MonoFunction& function) {
    if (!function.isClosure && !function.isInMethodTable)
      (*parameters)->mark(function.body, function.body);
    ir::borrowLocals(mono.program, mono.layouts, function.body);
  };
  return {.name = "borrow", .run = run, .prepare = prepare, .keepsCalls = true};
}

Pass viewingParts() {
  const auto finder = std::make_shared<ViewFinder>();
  return {.name = "view-parts", .run = std::bind_front(&ViewFinder::run, finder)};
}

void fuseLoops(MonoProgram& mono, MonoFunction& function) {
  ir::fuseLoops(mono.program, mono.layouts, function.body, ir::Overflows::MayWait);
}

void reuseLookups(MonoProgram& mono, MonoFunction& function) {
  ir::reuseMapLookups(mono.program, function.body);
}

void narrowCopies(MonoProgram& mono, MonoFunction& function) {
  ir::narrowCopies(mono.program, mono.layouts, function.body);
}

void moveFields(MonoProgram& mono, MonoFunction& function) {
  ir::moveDeadFields(mono.program, mono.layouts, function.body,
                     std::bind_front(&MonoProgram::borrowsArgument, &mono));
}

void reuseCells(MonoProgram& /*mono*/, MonoFunction& function) { function.reusesCells = true; }

void callClosuresDirectly(MonoProgram& /*mono*/, MonoFunction& function) {
  function.callsClosuresDirectly = true;
}

// For the steps that trade size for speed.
auto unlessShared(void (*run)(MonoProgram&, MonoFunction&)) {
  return [run](MonoProgram& mono, MonoFunction& function) {
    if (!function.isShared()) run(mono, function);
  };
}

}  // namespace

std::vector<Pass> standardPasses(unsigned level) {
  const Pass ownership{"ownership", countReferences, Pass::Kind::Required};
  // These decide how a program's time grows, which must not depend on the level.
  if (level == 0) {
    return {{"reuse-lookups", reuseLookups, Pass::Kind::Required},
            {"narrow-copies", narrowCopies, Pass::Kind::Required},
            {"move-fields", moveFields, Pass::Kind::Required},
            ownership};
  }
  std::vector<Pass> passes = {
      {.name = "reuse-lookups", .run = reuseLookups},
      {.name = "narrow-copies", .run = narrowCopies, .keepsCalls = true},
      {.name = "inline", .run = inlineCallees, .prepare = analyseCalls},
      {.name = "specialise-on-closures",
       .run = unlessShared(specialiseOnClosures),
       .prepare = analyseCalls},
      {.name = "unroll-recursion", .run = unlessShared(unrollRecursion)},
      {.name = "fuse-loops", .run = fuseLoops},
      borrowing(),
      {.name = "move-fields", .run = moveFields, .keepsCalls = true},
      ownership,
      {.name = "reuse-cells", .run = reuseCells},
      {.name = "prefetch-children", .run = prefetchChildren},
      {.name = "tail-calls", .run = findTailCalls},
      viewingParts(),
      {.name = "stack-arrays", .run = unlessShared(findStackArrays)},
      {.name = "size-push-loops", .run = unlessShared(sizePushLoops)},
      {.name = "track-unshared", .run = unlessShared(findUnsharedArrays)},
      {.name = "version-loops", .run = unlessShared(planLoops)},
      {.name = "select-branches", .run = unlessShared(findSelects)},
      {.name = "direct-closure-calls", .run = callClosuresDirectly, .prepare = analyseCalls},
  };
  if (level > 1) passes.push_back({.name = "vector-loops", .run = unlessShared(planVectorLoops)});
  if (level < 3) {
    passes.push_back({.name = "skip-rarely-run", .run = skipIfRarelyRun});
  }
  passes.push_back({.name = "limit-size", .run = limitSize});
  return passes;
}

void runPasses(MonoProgram& mono, std::span<const Pass> passes, Bisect& bisect, bool verifies) {
  std::vector<MonoFunction*> functions;
  bool mayHaveChangedCalls = true;
  for (const Pass& pass : passes) {
    if (pass.prepare) pass.prepare(mono);
    if (mayHaveChangedCalls) functions = mono.reachable();
    // Once bodies have their ownership marks, no step changes whom they call.
    mayHaveChangedCalls = !pass.keepsCalls && mono.functions[mono.entry].stage != ir::Stage::Owned;
    for (MonoFunction* function : functions) {
      const bool isOptional = pass.kind == Pass::Kind::Optimisation;
      if (isOptional && !bisect.allows(pass.name, function->name)) continue;
      pass.run(mono, *function);
      if (mayHaveChangedCalls) function->callees.reset();
      if (!verifies) continue;
      ir::verify(mono.program, function->body, function->stage,
                 fmt::format("{} after {}", function->name, pass.name));
    }
  }
}

}  // namespace sprout::codegen
