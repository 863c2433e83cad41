#include "codegen/mono/program.h"

#include "frontend/instances/mangler.h"
#include "frontend/ir/clone.h"
#include "frontend/ir/walk.h"
#include "frontend/support/internal_error.h"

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

void addInPostOrder(MonoProgram& mono, MonoFunction& function, std::vector<bool>& seen,
                    std::vector<MonoFunction*>& order) {
  if (seen[function.id.index]) return;
  seen[function.id.index] = true;
  for (MonoFunction* callee : mono.calleesOf(function)) addInPostOrder(mono, *callee, seen, order);
  order.push_back(&function);
}

}  // namespace

MonoFunction& MonoProgram::bound(ir::Instance callee) {
  if (copies.contains(callee.function)) return functions[copies.at(callee.function)];
  const auto found = table.callees.find(callee);
  if (found == table.callees.end()) {
    internalError("the instance {} was not collected", ir::Mangler(program).name(callee));
  }
  return functions[found->second];
}

MonoFunction* MonoProgram::callee(const ir::Call& call) {
  if (program.functions[call.function].kind == ir::FunctionKind::Runtime) return nullptr;
  return &bound({call.function, call.typeArguments});
}

MonoFunction& MonoProgram::callee(const ir::Closure& closure) {
  return bound({closure.function, closure.typeArguments});
}

bool MonoProgram::borrowsArgument(const ir::Call& call, std::size_t index) {
  const MonoFunction* function = callee(call);
  return function == nullptr || function->parameter(index).storage == ir::Storage::Borrowed;
}

std::vector<MonoFunction*> MonoProgram::calleesOf(const MonoFunction& function) {
  std::vector<MonoFunction*> callees;
  forEachNode(*function.body.root, [&](const ir::Expr& expr) {
    if (const auto* call = expr.as<ir::Call>()) callees.push_back(callee(*call));
    if (const auto* closure = expr.as<ir::Closure>()) callees.push_back(&callee(*closure));
  });
  std::erase(callees, nullptr);
  return callees;
}

std::vector<MonoFunction*> MonoProgram::reachable() {
  std::vector<bool> seen(functions.size());
  std::vector<MonoFunction*> order;
  addInPostOrder(*this, functions[entry], seen, order);
  return order;
}

MonoProgram monomorphize(CheckedProgram& checked) {
  ir::Program& program = checked.program;
  MonoProgram mono{program, checked.layouts, checked.instances};
  ir::Mangler mangler(program);
  for (const ir::InstanceId id : checked.instances.instances.ids()) {
    const ir::Instance instance = checked.instances.instances[id];
    const ir::Function& definition = program.functions[instance.function];
    mono.functions.add({
        .id = id,
        .name = mangler.name(instance),
        .definition = instance.function,
        .body = ir::cloneBody(program, program.body(instance.function), instance.arguments),
        .isClosure = definition.kind == ir::FunctionKind::Closure,
        .takesSite = definition.panicsAtCaller,
    });
    requireCollectedTypes(checked, mono.functions[id]);
    if (instance.function == checked.entry) mono.entry = id;
  }
  if (!mono.entry) internalError("the entry was not collected");
  return mono;
}

const ir::Expr* changedPlace(const ir::Expr& expr) {
  if (const auto* assign = expr.as<ir::Assign>()) return assign->place;
  if (const auto* update = expr.as<ir::Update>()) return update->place;
  if (const auto* lend = expr.as<ir::Lend>()) return lend->place;
  if (const auto* take = expr.as<ir::Take>()) return take->place;
  return nullptr;
}

void forEachNode(ir::Expr& expr, const std::function<void(ir::Expr&)>& visit) {
  visit(expr);
  ir::forEachChild(expr, [&](ir::Expr* child) { forEachNode(*child, visit); });
}

}  // namespace sprout::codegen
