#include "codegen/mono/source_names.h"

#include "frontend/base/support/graph.h"
#include "frontend/ir/function_names.h"
#include "frontend/ir/walk.h"

namespace sprout::codegen {
namespace {

// The user's function in which one of this body's calls into the cycle was written, if any. Calls
// that were written in the standard library have no position.
ir::FunctionId writerOfCallInto(const HashSet<std::uint32_t>& cycle, MonoProgram& mono,
                                const MonoFunction& function) {
  Span span;
  forEachNode(*function.body.root, [&](const ir::Expr& expr) {
    const auto* call = expr.as<ir::Call>();
    const MonoFunction* callee = call != nullptr && expr.span ? mono.callee(*call) : nullptr;
    const bool mayRecur =
        callee != nullptr ? cycle.contains(callee->id.index) : expr.is<ir::DynCall>();
    if (mayRecur && expr.span) span = expr.span;
  });
  return span ? ir::functionAt(mono.program, span.begin) : ir::FunctionId();
}

void nameCycle(MonoProgram& mono, const Component& component) {
  const HashSet<std::uint32_t> cycle(component.nodes.begin(), component.nodes.end());
  std::string anyName;
  for (const std::uint32_t node : component.nodes) {
    MonoFunction& function = mono.functions[ir::InstanceId(node)];
    if (function.sourceName.empty()) {
      const ir::FunctionId writer = writerOfCallInto(cycle, mono, function);
      if (writer) function.sourceName = ir::functionName(mono.program, writer);
    }
    if (anyName.empty()) anyName = function.sourceName;
  }
  // LLVM may still inline the named ones into the others.
  for (const std::uint32_t node : component.nodes) {
    std::string& name = mono.functions[ir::InstanceId(node)].sourceName;
    if (name.empty()) name = anyName;
  }
}

}  // namespace

void findSourceNames(MonoProgram& mono) {
  const std::vector<MonoFunction*> functions = mono.reachable();
  for (MonoFunction* function : functions) {
    if (function->definition && ir::isWrittenByUser(mono.program.functions[function->definition])) {
      function->sourceName = ir::functionName(mono.program, function->definition);
    }
  }
  for (const Component& component : componentsOf(mono.callsOf(functions))) {
    if (component.isCyclic) nameCycle(mono, component);
  }
}

}  // namespace sprout::codegen
