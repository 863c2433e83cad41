#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "frontend/passes/instances/mangler.h"

namespace sprout::ir {
namespace {

std::string joinSorted(std::vector<std::string> lines) {
  std::ranges::sort(lines);
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::string describeLayout(const Layout& layout) {
  const std::string_view witness = layout.isTrivial ? "trivial" : "counted";
  return fmt::format(
      "size {0}, alignment {1}, stride {0}, extra inhabitants {2}, copy {3}, drop {3}{4}",
      layout.size, layout.alignment, layout.spare.count, witness,
      layout.representation == Representation::Boxed ? ", boxed" : "");
}

}  // namespace

std::string listInstances(const Program& program, const InstanceTable& table) {
  Mangler mangler(program);
  std::vector<std::string> lines;
  for (const Instance& instance : table.instances) {
    const FunctionKind kind = program.functions[instance.function].kind;
    if (kind != FunctionKind::Closure && kind != FunctionKind::Entry) {
      lines.push_back("fn " + mangler.name(instance));
    }
  }
  for (const TypeId type : table.types) {
    if (program.types.kind(type) == TypeKind::Data) lines.push_back("type " + mangler.name(type));
  }
  return joinSorted(std::move(lines));
}

std::string listLayouts(const Program& program, Layouts& layouts, const InstanceTable& table) {
  Mangler mangler(program);
  std::vector<std::string> lines;
  for (const TypeId type : table.types) {
    if (program.types.kind(type) != TypeKind::Data) continue;
    lines.push_back(
        fmt::format("type {}: {}", mangler.name(type), describeLayout(layouts.of(type))));
  }
  return joinSorted(std::move(lines));
}

}  // namespace sprout::ir
