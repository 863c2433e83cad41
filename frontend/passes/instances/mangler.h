#pragma once

#include <memory>
#include <string>

#include "frontend/ir/program.h"
#include "frontend/passes/instances/collector.h"

namespace sprout::ir {

// Names such as `identity$i64` and `Pair$i64$bool`. Different instances or types never share one; a
// name over 200 bytes is cut and ends in a hash of the whole.
class Mangler {
 public:
  explicit Mangler(const Program& program);
  ~Mangler();

  std::string name(Instance instance);
  std::string name(TypeId type);

 private:
  class Names;
  std::unique_ptr<Names> names_;
};

// The texts of `--emit instances` and `--emit layout`.
std::string listInstances(const Program& program, const InstanceTable& table);
std::string listLayouts(const Program& program, Layouts& layouts, const InstanceTable& table);

}  // namespace sprout::ir
