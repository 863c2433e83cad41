#include "frontend/ir/function_names.h"

#include <fmt/core.h>

namespace sprout::ir {
namespace {

std::string pathOf(const Program& program, const Declaration& declaration) {
  std::string path(program.symbols.text(declaration.name));
  for (ModuleId id = declaration.module; id && program.modules[id].parent;
       id = program.modules[id].parent) {
    const Symbol name = program.modules[id].name;
    if (!program.modules[id].isBlock)
      path = fmt::format("{}::{}", program.symbols.text(name), path);
  }
  return path;
}

std::string ownerName(const Program& program, const Function& member) {
  if (member.trait) return pathOf(program, program.traits[member.trait]);
  const TypeId self = program.impls[member.impl].self;
  if (program.types.kind(self) != TypeKind::Data) return typeName(program, self);
  return std::string(program.symbols.text(program.data[program.types[self].data()].name));
}

}  // namespace

bool isWrittenByUser(const Function& function) {
  return !function.panicsAtCaller &&
         (function.kind == FunctionKind::Written || function.kind == FunctionKind::Closure);
}

std::string functionName(const Program& program, FunctionId id) {
  const Function& function = program.functions[id];
  if (function.kind == FunctionKind::Closure) {
    return function.parent ? functionName(program, function.parent) : "{closure}";
  }
  if (!function.trait && !function.impl) return pathOf(program, function);
  return fmt::format("{}::{}", ownerName(program, function), program.symbols.text(function.name));
}

FunctionId functionAt(const Program& program, SourceOffset offset) {
  FunctionId nearest;
  for (const FunctionId id : program.functions.ids()) {
    const Function& function = program.functions[id];
    if (!isWrittenByUser(function) || !function.span || function.span.begin > offset) continue;
    if (!nearest || function.span.begin > program.functions[nearest].span.begin) nearest = id;
  }
  return nearest;
}

}  // namespace sprout::ir
