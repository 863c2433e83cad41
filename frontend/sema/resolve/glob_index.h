#pragma once

// Finds the few globs of a module that may give a name, among any number of them. It knows which
// containers (modules and enums) hold each name, and which globs reach each container.

#include <optional>
#include <utility>
#include <vector>

#include "frontend/base/support/hash_map.h"
#include "frontend/ir/program.h"
#include "frontend/sema/resolve/meaning.h"

namespace sprout::sema {

using ImportId = Id<struct ImportTag>;

class GlobIndex {
 public:
  explicit GlobIndex(const ir::Program& program) : program_(program) {}

  // `container` defines the name, or imports it by name.
  void addName(const Meaning& container, Symbol name, ir::ModuleId visibleIn);
  // `glob`, which stands in `module`, hands on the names of `container`.
  void addRoute(ir::ModuleId module, ImportId glob, const Meaning& container);

  // The globs of `module` with a route to the name, in any order and perhaps repeated. Unset if
  // that would take more than `mostSteps`.
  std::optional<std::vector<ImportId>> globsFor(ir::ModuleId module, Symbol name,
                                                std::size_t mostSteps) const;
  // Whether any container holds the name where `module` can see it.
  bool isHeld(Symbol name, ir::ModuleId module) const;

 private:
  using Container = std::pair<ir::ModuleId, ir::DataId>;  // Only one of them is set.

  static Container keyOf(const Meaning& container);
  template <class Test>
  bool anyHolder(Symbol name, ir::ModuleId module, const Test& test) const;

  const ir::Program& program_;
  // Also by where the name is visible, so that private items of that name elsewhere cost nothing.
  HashMap<std::pair<Symbol, ir::ModuleId>, std::vector<Container>> holders_;
  HashMap<std::pair<ir::ModuleId, Container>, std::vector<ImportId>> routes_;
};

}  // namespace sprout::sema
