#include "frontend/ir/layout/recursion.h"

#include <algorithm>

#include "frontend/ir/layout/containment.h"

namespace sprout::ir {
namespace {

// The flow of type arguments in one group: a node for each parameter of each member, and an edge to
// each parameter whose argument mentions it.
class ArgumentFlow {
 public:
  ArgumentFlow(const Program& program, std::span<const DataId> group) : program_(program) {
    for (const DataId member : group) {
      firstNodes_.emplace(member, graph_.size());
      graph_.resize(graph_.size() + program.data[member].generics.size());
    }
    for (const DataId member : group) {
      forEachTypeIn(program, member, [&](TypeId use) { addUse(member, use); });
    }
  }

  struct Growth {
    DataId definition;
    TypeId use;
    std::uint32_t from;
    std::uint32_t to;
  };

  // The last use that wraps a parameter in something and hands it around a cycle.
  const Growth* findEndlessGrowth() const {
    std::vector<std::size_t> componentOf(graph_.size());
    const std::vector<Component> components = componentsOf(graph_);
    for (std::size_t i = 0; i < components.size(); ++i) {
      for (const std::uint32_t node : components[i].nodes) componentOf[node] = i;
    }
    const Growth* last = nullptr;
    for (const Growth& growth : growths_) {
      if (componentOf[growth.from] == componentOf[growth.to]) last = &growth;
    }
    return last;
  }

 private:
  void addUse(DataId definition, TypeId use) {
    const Type type = program_.types[use];
    if (type.kind != TypeKind::Data || !firstNodes_.contains(type.data())) return;
    for (std::uint32_t i = 0; i < type.arguments.size(); ++i) {
      const std::uint32_t to = firstNodes_[type.data()] + i;
      const bool grows = program_.types.kind(type.arguments[i]) != TypeKind::Parameter;
      parametersIn(type.arguments[i]).forEach([&](std::uint32_t parameter) {
        const std::uint32_t from = firstNodes_[definition] + parameter;
        graph_[from].push_back(to);
        if (grows) growths_.push_back({definition, use, from, to});
      });
    }
  }

  BitSet parametersIn(TypeId id) {
    const Type type = program_.types[id];
    if (!type.hasParameter) return {};
    if (const auto found = parameters_.find(id); found != parameters_.end()) return found->second;
    BitSet parameters;
    if (type.kind == TypeKind::Parameter) parameters.insert(type.index);
    for (const TypeId argument : type.arguments) parameters.insertAll(parametersIn(argument));
    return parameters_[id] = parameters;
  }

  const Program& program_;
  HashMap<DataId, std::uint32_t> firstNodes_;
  HashMap<TypeId, BitSet> parameters_;
  Graph graph_;
  std::vector<Growth> growths_;
};

void checkGrowth(const Program& program, std::span<const DataId> group, Diagnostics& diagnostics) {
  const ArgumentFlow flow(program, group);
  const ArgumentFlow::Growth* growth = flow.findEndlessGrowth();
  if (growth == nullptr) return;
  const Data& data = program.data[growth->definition];
  diagnostics
      .report(Diag::GrowingRecursiveType, data.span,
              "recursive type `{}` contains itself at ever larger type arguments",
              program.symbols.text(data.name))
      .note("it contains `{}`, whose arguments grow again at each level",
            typeName(program, growth->use))
      .help("hand the type parameters on unchanged");
}

void reportEndlessStruct(const Program& program, std::span<const DataId> group,
                         const Component& cycle, Diagnostics& diagnostics) {
  constexpr std::size_t kMostLabels = 4;
  const auto dataAt = [&](std::uint32_t node) -> const Data& { return program.data[group[node]]; };
  const Data& last = dataAt(std::ranges::max(
      cycle.nodes, {}, [&](std::uint32_t node) { return dataAt(node).span.begin; }));
  const std::string_view name = program.symbols.text(last.name);
  Diagnostic& error = diagnostics.report(Diag::StructContainsItself, last.span,
                                         "struct `{}` contains itself, so it has no end", name);
  for (const std::uint32_t node : cycle.nodes) {
    if (&dataAt(node) != &last && error.labels.size() < kMostLabels) {
      error.label(dataAt(node).span, "through this struct");
    }
  }
  error.help("let the nesting stop, with `Option<{0}>` or `[{0}]`", name);
}

// After an error, this keeps later checks from following a type that grows without end.
void forgetGenericFields(Program& program, DataId id) {
  const auto variants = program.arena.copy(program.data[id].variants);
  for (Variant& variant : variants) {
    const auto fields = program.arena.copy(variant.fields);
    for (FieldDefinition& field : fields) {
      if (program.types[field.type].hasParameter) field.type = kError;
    }
    variant.fields = fields;
  }
  program.data[id].variants = variants;
}

}  // namespace

void checkRecursion(Program& program, std::span<const DataId> definitions,
                    Diagnostics& diagnostics) {
  Containment containment(program);
  for (const DefinitionGroup& group : containment.discover(definitions)) {
    for (const DataId member : group.members) {
      if (program.data[member].isEnum || member == program.known(KnownData::Shared)) {
        containment.makeIndirect(member);
      }
    }
    const Graph graph = containment.inlineGraph(group.members);
    if (!group.isCyclic) continue;
    const std::size_t errorsBefore = diagnostics.errorCount();
    for (const Component& component : componentsOf(graph)) {
      if (component.isCyclic) reportEndlessStruct(program, group.members, component, diagnostics);
    }
    if (diagnostics.errorCount() == errorsBefore) checkGrowth(program, group.members, diagnostics);
    if (diagnostics.errorCount() == errorsBefore) continue;
    for (const DataId member : group.members) forgetGenericFields(program, member);
  }
}

}  // namespace sprout::ir
