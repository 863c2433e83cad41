#include "codegen/mono/program.h"

#include <algorithm>

#include "frontend/base/support/internal_error.h"
#include "frontend/ir/clone.h"
#include "frontend/ir/walk.h"
#include "frontend/passes/normal_body.h"

namespace sprout::codegen {
namespace {

void requireCollectedTypes(const CheckedProgram& checked, const MonoFunction& function) {
  const auto require = [&](ir::TypeId type) {
    if (type <= ir::kUnit || checked.instances.typeSet.contains(type)) return;
    internalError("the type {} in {} was not collected", ir::typeName(checked.program, type),
                  function.name);
  };
  for (const ir::Local& local : function.body.locals) require(local.type);
  forEachNode(*function.body.root, [&](const ir::Expr& expr) { require(expr.type); });
}

// Each conversion is a function of its own, until the passes inline it.
void noteConversion(MonoProgram& mono, const MonoFunction& function) {
  if (const auto* made = function.body.root->as<ir::MakeDyn>()) {
    mono.dynCases[function.result()].push_back(
        {made->number, mono.program.dynCell(made->value->type), made->methods});
  }
}

void addInPostOrder(MonoProgram& mono, MonoFunction& function, std::vector<bool>& seen,
                    std::vector<MonoFunction*>& order) {
  if (seen[function.id.index]) return;
  seen[function.id.index] = true;
  for (MonoFunction* callee : mono.calleesOf(function)) addInPostOrder(mono, *callee, seen, order);
  order.push_back(&function);
}

}  // namespace

MonoFunction& MonoProgram::add(ir::Instance instance, ir::Mangler& mangler) {
  const ir::Function& definition = program.functions[instance.function];
  return functions[functions.add({
      .id = ir::InstanceId(functions.size()),
      .name = mangler.name(instance),
      .definition = instance.function,
      .body =
          ir::cloneBody(program, ir::normalBody(program, instance.function), instance.arguments),
      .isClosure = definition.kind == ir::FunctionKind::Closure,
      .isInMethodTable = definition.isInMethodTable,
      .takesSite = definition.panicsAtCaller,
  })];
}

ir::InstanceId MonoProgram::collected(ir::Instance callee) const {
  const auto found = table.callees.find(callee);
  if (found == table.callees.end()) {
    internalError("the instance {} was not collected", ir::Mangler(program).name(callee));
  }
  return found->second;
}

MonoFunction& MonoProgram::codeOf(ir::InstanceId instance) {
  if (functions[instance].body.root != nullptr) return functions[instance];
  return functions[sharedBodies.at(table.instances[instance].function)];
}

bool MonoProgram::isOpen(ir::TypeList types) const {
  return sharesGenerics && std::ranges::any_of(types, [&](ir::TypeId type) {
           return program.types[type].hasParameter;
         });
}

MonoFunction* MonoProgram::bound(ir::Instance callee) {
  if (copies.contains(callee.function)) return &functions[copies.at(callee.function)];
  if (!isOpen(callee.arguments)) return &codeOf(collected(callee));
  const bool isKnown =
      !program.functions[callee.function].trait && sharedBodies.contains(callee.function);
  return isKnown ? &functions[sharedBodies.at(callee.function)] : nullptr;
}

std::vector<MonoFunction*> MonoProgram::targetsOf(const MonoFunction& caller,
                                                  const ir::Call& call) {
  std::vector<MonoFunction*> targets;
  if (isRuntime(call)) return targets;
  for (const ir::InstanceId instance : caller.instances) {
    const ir::TypeList types = table.instances[instance].arguments;
    targets.push_back(bound({call.function, program.types.substitute(call.typeArguments, types)}));
  }
  return targets;
}

std::vector<MonoFunction*> MonoProgram::targetsOf(const ir::DynCall& call) {
  std::vector<MonoFunction*> targets;
  for (const DynCase& each : dynCases[call.arguments.front()->type]) {
    targets.push_back(bound({each.methods[call.slot]}));
  }
  return targets;
}

MonoFunction* MonoProgram::callee(const ir::Call& call) {
  return isRuntime(call) ? nullptr : bound({call.function, call.typeArguments});
}

// A closure is shared if the function that makes it is.
MonoFunction& MonoProgram::callee(const ir::Closure& closure) {
  return *bound({closure.function, closure.typeArguments});
}

bool MonoProgram::borrowsArgument(const ir::Call& call, std::size_t index) {
  const MonoFunction* function = callee(call);
  if (function == nullptr) return isRuntime(call);
  return function->parameter(index).storage == ir::Storage::Borrowed;
}

const std::vector<MonoFunction*>& MonoProgram::calleesOf(const MonoFunction& function) {
  if (function.callees) return *function.callees;
  std::vector<MonoFunction*>& callees = function.callees.emplace();
  HashSet<ir::Instance> dispatched;
  forEachNode(*function.body.root, [&](const ir::Expr& expr) {
    if (const auto* closure = expr.as<ir::Closure>()) callees.push_back(&callee(*closure));
    if (const auto* dynCall = expr.as<ir::DynCall>()) {
      std::ranges::copy(targetsOf(*dynCall), std::back_inserter(callees));
    }
    const auto* call = expr.as<ir::Call>();
    if (call == nullptr || isRuntime(*call)) return;
    if (MonoFunction* known = callee(*call)) {
      callees.push_back(known);
    } else if (dispatched.insert({call->function, call->typeArguments}).second) {
      std::ranges::copy(targetsOf(function, *call), std::back_inserter(callees));
    }
  });
  return callees;
}

std::vector<MonoFunction*> MonoProgram::reachable() {
  std::vector<bool> seen(functions.size());
  std::vector<MonoFunction*> order;
  addInPostOrder(*this, functions[entry], seen, order);
  return order;
}

HashSet<ir::FunctionId> MonoProgram::runtimeCalls() {
  HashSet<ir::FunctionId> called;
  for (const MonoFunction* function : reachable()) {
    forEachNode(*function->body.root, [&](const ir::Expr& expr) {
      const auto* call = expr.as<ir::Call>();
      if (call != nullptr && isRuntime(*call)) called.insert(call->function);
    });
  }
  return called;
}

Graph MonoProgram::callsOf(const std::vector<MonoFunction*>& callers) {
  Graph graph(functions.size());
  for (const MonoFunction* caller : callers) {
    for (const MonoFunction* callee : calleesOf(*caller)) {
      graph[caller->id.index].push_back(callee->id.index);
    }
  }
  return graph;
}

MonoProgram monomorphize(CheckedProgram& checked) {
  ir::Mangler mangler(checked.program);
  return monomorphizeExcept(checked, mangler, [](ir::FunctionId /*function*/) { return false; });
}

MonoProgram monomorphizeExcept(CheckedProgram& checked, ir::Mangler& mangler,
                               const std::function<bool(ir::FunctionId)>& isLeftOut) {
  MonoProgram mono{checked.program, checked.layouts, checked.instances};
  for (const ir::InstanceId id : checked.instances.instances.ids()) {
    const ir::Instance instance = checked.instances.instances[id];
    if (isLeftOut(instance.function)) {
      mono.functions.add({.id = id, .name = mangler.name(instance)});
    } else {
      const MonoFunction& function = mono.add(instance, mangler);
      requireCollectedTypes(checked, function);
      noteConversion(mono, function);
    }
    if (instance.function == checked.entry) mono.entry = id;
  }
  if (!mono.entry) internalError("the entry was not collected");
  return mono;
}

}  // namespace sprout::codegen
