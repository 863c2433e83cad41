#pragma once

// Which structs and enums lie inside which. Behind an array, a function or an *indirect* definition
// nothing lies inside: a type argument counts only if the definition holds that parameter inline.

#include <span>
#include <vector>

#include "frontend/base/support/bit_set.h"
#include "frontend/base/support/graph.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// Calls `visit(TypeId)` once on each type in the fields of a definition, and goes on to those of
// its arguments for which `enters(Type, position)` holds.
template <class Enters, class Visit>
void forEachTypeIn(const Program& program, DataId definition, Enters enters, Visit visit) {
  HashSet<TypeId> seen;
  std::vector<TypeId> waiting;
  for (const Variant& variant : program.data[definition].variants) {
    for (const FieldDefinition& field : variant.fields) waiting.push_back(field.type);
  }
  while (!waiting.empty()) {
    const TypeId id = waiting.back();
    waiting.pop_back();
    const Type type = program.types[id];
    if (isScalar(type.kind) || !seen.insert(id).second) continue;
    visit(id);
    for (std::size_t i = 0; i < type.arguments.size(); ++i) {
      if (enters(type, i)) waiting.push_back(type.arguments[i]);
    }
  }
}

template <class Visit>
void forEachTypeIn(const Program& program, DataId definition, Visit visit) {
  forEachTypeIn(program, definition, [](const Type&, std::size_t) { return true; }, visit);
}

// Definitions that all lead to one another, in the order of their ids.
struct DefinitionGroup {
  std::vector<DataId> members;
  bool isCyclic = false;
};

class Containment {
 public:
  explicit Containment(const Program& program) : program_(program) {}

  // The groups of all that `roots` name, directly or not, and that no earlier call has given. Each
  // comes after those that it names.
  std::vector<DefinitionGroup> discover(std::span<const DataId> roots);

  void makeIndirect(DataId definition) { entries_.grownTo(definition).isIndirect = true; }
  bool isIndirect(DataId definition) { return entries_.grownTo(definition).isIndirect; }

  // Which members of a group lie inside which, by position. Every group that it names must have
  // been through here since its last change.
  Graph inlineGraph(std::span<const DataId> group);

 private:
  struct Entry {
    bool isDiscovered = false;
    bool isIndirect = false;
    BitSet inlineParameters;
  };

  template <class Visit>
  void forEachInlineType(DataId definition, Visit visit);

  const Program& program_;
  IdVector<DataId, Entry> entries_;
};

}  // namespace sprout::ir
