#include "frontend/ir/function_names.h"

#include <algorithm>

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

std::string functionName(const Program& program, FunctionId id) {
  const Function& function = program.functions[id];
  if (function.kind == FunctionKind::Closure) {
    return function.parent ? functionName(program, function.parent) : "{closure}";
  }
  if (!function.trait && !function.impl) return pathOf(program, function);
  return fmt::format("{}::{}", ownerName(program, function), program.symbols.text(function.name));
}

FunctionIndex::FunctionIndex(const Program& program) : program_(program) {
  for (const FunctionId id : program.functions.ids()) {
    const Function& function = program.functions[id];
    if (function.kind == FunctionKind::Written && !function.panicsAtCaller && function.span)
      entries_.push_back({id, function.span.begin, functionName(program, id)});
  }
  std::ranges::stable_sort(entries_, {}, &Entry::start);
}

const FunctionIndex::Entry& FunctionIndex::at(SourceOffset offset) const {
  const auto hasEnded = [&](const Function& function) {
    return program_.modules[function.module].isBlock && function.bodySpan &&
           function.bodySpan.end <= offset;
  };
  auto entry = std::ranges::upper_bound(entries_, offset, {}, &Entry::start) - 1;
  while (entry->id && hasEnded(program_.functions[entry->id])) --entry;
  return *entry;
}

}  // namespace sprout::ir
