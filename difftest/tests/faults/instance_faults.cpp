// Ways for a collector and a monomorphizer to go wrong.

#include <algorithm>
#include <functional>
#include <map>

#include <fmt/core.h>

#include "difftest/tests/faults/fault.h"
#include "frontend/ir/walk.h"
#include "frontend/passes/normal_body.h"

namespace sprout::faults {
namespace {

void addWithParts(ir::Program& program, ir::TypeId type, HashSet<ir::TypeId>& found) {
  if (!found.insert(type).second) return;
  const ir::Type shape = program.types[type];
  for (const ir::TypeId argument : shape.arguments) addWithParts(program, argument, found);
  if (shape.kind != ir::TypeKind::Data) return;
  for (std::uint32_t v = 0; v < program.data[shape.data()].variants.size(); ++v) {
    for (const ir::TypeId field : program.fieldTypes(type, v)) addWithParts(program, field, found);
  }
}

// In generic functions the collector looks at signatures alone, and so misses `match (a, b)`.
void skipGenericBodies(CheckedProgram& checked) {
  ir::Program& program = checked.program;
  HashSet<ir::TypeId> found;
  const std::function<void(const ir::Expr*)> addNodes = [&](const ir::Expr* expr) {
    addWithParts(program, expr->type, found);
    ir::forEachChild(*expr, addNodes);
  };
  for (const auto& [id, arguments] : checked.instances.instances) {
    const ir::Function& function = program.functions[id];
    if (arguments.empty()) addNodes(ir::normalBody(program, id).root);
    const auto add = [&](ir::TypeId type) {
      addWithParts(program, program.types.substitute(type, arguments), found);
    };
    for (const ir::Parameter& parameter : function.parameters) add(parameter.type);
    add(function.result);
  }
  for (const ir::TypeId type : checked.instances.types) {
    if (program.types.kind(type) == ir::TypeKind::Tuple && !found.contains(type)) {
      checked.instances.typeSet.erase(type);
    }
  }
}

// Binds each call to the first instance with the same key. An empty key is never shared.
void mergeInstances(CheckedProgram& checked,
                    const std::function<std::string(ir::InstanceId)>& keyOf) {
  std::map<std::string, ir::InstanceId> firsts;
  for (const ir::InstanceId id : checked.instances.instances.ids()) firsts.emplace(keyOf(id), id);
  for (const auto& [callee, id] : ir::InstanceTable(checked.instances).callees) {
    if (const std::string key = keyOf(id); !key.empty())
      checked.instances.callees[callee] = firsts[key];
  }
}

std::string argumentNames(const CheckedProgram& checked, ir::InstanceId id) {
  std::string names;
  for (const ir::TypeId type : checked.instances.instances[id].arguments) {
    names += "$" + ir::typeName(checked.program, type);
  }
  return names;
}

const ir::Function& definitionOf(const CheckedProgram& checked, ir::InstanceId id) {
  return checked.program.functions[checked.instances.instances[id].function];
}

// The cache is keyed by the definition, without the type arguments.
void bindToFirstInstance(CheckedProgram& checked) {
  mergeInstances(checked, [&](ir::InstanceId id) {
    const ir::Function& function = definitionOf(checked, id);
    if (function.panicsAtCaller || function.kind != ir::FunctionKind::Written) return std::string();
    return std::to_string(checked.instances.instances[id].function.index);
  });
}

void forgetModulePaths(CheckedProgram& checked) {
  mergeInstances(checked, [&](ir::InstanceId id) {
    const ir::Function& function = definitionOf(checked, id);
    if (function.panicsAtCaller || function.kind != ir::FunctionKind::Written || function.impl) {
      return std::string();
    }
    return std::string(checked.program.symbols.text(function.name)) + argumentNames(checked, id);
  });
}

// Instances whose arguments have the same layout share their code, though `u8` is no `i8`.
void shareByLayout(CheckedProgram& checked) {
  mergeInstances(checked, [&](ir::InstanceId id) {
    const auto& [function, arguments] = checked.instances.instances[id];
    if (arguments.size() != 1 || !ir::isInteger(checked.program.types.kind(arguments[0]))) {
      return std::string();
    }
    return fmt::format("{} {}", function.index, checked.layouts.of(arguments[0]).size);
  });
}

void missClosuresOfGenerics(CheckedProgram& checked) {
  for (const ir::Instance& instance : checked.instances.instances) {
    const ir::Function& function = checked.program.functions[instance.function];
    if (function.kind == ir::FunctionKind::Closure && !function.panicsAtCaller &&
        instance.arguments.size() > 1) {
      checked.instances.callees.erase(instance);
    }
  }
}

// A conversion to `dyn` is not seen to need the methods of a generic impl.
void missMethodsBehindDyn(CheckedProgram& checked) {
  ir::Program& program = checked.program;
  for (const ir::Instance& instance : checked.instances.instances) {
    if (!program.functions[instance.function].isInMethodTable) continue;
    const auto* call = ir::normalBody(program, instance.function).root->as<ir::Call>();
    if (call == nullptr) continue;
    const ir::Instance method{call->function, call->typeArguments};
    if (!program.bind(method).arguments.empty()) checked.instances.callees.erase(method);
  }
}

constexpr Fault kInstanceFaults[] = {
    {"collector-skips-bodies", Phase::Collector, nullptr, skipGenericBodies},
    {"collector-misses-closures", Phase::Collector, nullptr, missClosuresOfGenerics},
    {"collector-misses-dyn-methods", Phase::Collector, nullptr, missMethodsBehindDyn},
    {"second-use-gets-first-instance", Phase::Collector, nullptr, bindToFirstInstance},
    {"instances-share-a-name", Phase::Collector, nullptr, forgetModulePaths},
    {"instances-shared-by-layout", Phase::Collector, nullptr, shareByLayout},
};

}  // namespace

std::span<const Fault> instanceFaults() { return kInstanceFaults; }

}  // namespace sprout::faults
