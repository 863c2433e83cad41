#pragma once

#include "frontend/ir/layout/containment.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// A type that contains itself needs a heap cell somewhere in the cycle. This picks as few
// definitions to box as it easily can. The choice for a group depends only on that group and those
// that it names, so not on what was asked first.
class Boxing {
 public:
  explicit Boxing(const Program& program) : program_(program), containment_(program) {}

  bool isBoxed(DataId definition);
  // Whether a value may hold others, one inside the next, to a depth that its type does not bound.
  bool mayNestDeeply(TypeId id);

 private:
  void decideUpTo(DataId definition);
  bool boxSomeOf(std::span<const DataId> group);
  void breakCycle(std::span<const DataId> group, const Graph& graph, const Component& cycle);

  const Program& program_;
  Containment containment_;
  HashMap<DataId, bool> deepDefinitions_;  // Has an entry for each that is decided.
  HashMap<TypeId, bool> deepTypes_;
};

}  // namespace sprout::ir
