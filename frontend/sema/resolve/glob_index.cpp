#include "frontend/sema/resolve/glob_index.h"

#include <algorithm>

namespace sprout::sema {

GlobIndex::Container GlobIndex::keyOf(const Meaning& container) {
  if (const auto* module = std::get_if<ir::ModuleId>(&container)) return {*module, {}};
  return {{}, std::get<ir::DataId>(container)};
}

void GlobIndex::addName(const Meaning& container, Symbol name, ir::ModuleId visibleIn) {
  holders_[{name, visibleIn}].push_back(keyOf(container));
}

void GlobIndex::addRoute(ir::ModuleId module, ImportId glob, const Meaning& container) {
  routes_[{module, keyOf(container)}].push_back(glob);
}

template <class Test>
bool GlobIndex::anyHolder(Symbol name, ir::ModuleId module, const Test& test) const {
  // The last round, with no module, finds the public names.
  for (;; module = program_.modules[module].parent) {
    const auto found = holders_.find({name, module});
    if (found != holders_.end() && std::ranges::any_of(found->second, test)) return true;
    if (!module) return false;
  }
}

bool GlobIndex::isHeld(Symbol name, ir::ModuleId module) const {
  return anyHolder(name, module, [](Container) { return true; });
}

std::optional<std::vector<ImportId>> GlobIndex::globsFor(ir::ModuleId module, Symbol name,
                                                         std::size_t mostSteps) const {
  std::vector<ImportId> globs;
  std::size_t steps = 0;
  const bool gaveUp = anyHolder(name, module, [&](Container holder) {
    if (const auto found = routes_.find({module, holder}); found != routes_.end())
      globs.insert(globs.end(), found->second.begin(), found->second.end());
    return ++steps > mostSteps;
  });
  return gaveUp ? std::nullopt : std::optional(std::move(globs));
}

}  // namespace sprout::sema
