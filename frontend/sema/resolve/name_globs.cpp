// Looking a name up through `use …::*`. The search goes depth first through the globs of each
// module, and the index spares it those that cannot lead to the name.
#include <algorithm>

#include "frontend/base/support/small_vector.h"
#include "frontend/sema/resolve/name_table.h"

namespace sprout::sema {

std::optional<Meaning> NameTable::sourceOf(ImportId glob) const {
  const std::optional<Meaning>& source = imports_[glob].targets.front();
  return source && isContainer(*source) ? source : std::nullopt;
}

// False if the glob leads to one that is not resolved yet. Resolving that one here, before a lookup
// needs it, could make a cycle of imports where there is none.
bool NameTable::tryToFile(ImportId glob) {
  // Else each of a thousand `use super::*` would be filed under all that the parent imports.
  constexpr std::size_t kMostGlobsFollowed = 64;
  const ir::ModuleId module = imports_[glob].module;
  SmallVector<Meaning> reached;
  const auto follow = [&](ImportId each) {
    const std::optional<Meaning> source = sourceOf(each);
    if (source && *source != Meaning(module) &&
        std::ranges::find(reached, *source) == reached.end())
      reached.add(*source);
  };
  follow(glob);
  std::size_t followed = 0;
  std::size_t visited = 0;
  while (visited < reached.size()) {
    const auto* inner = std::get_if<ir::ModuleId>(&reached[visited++]);
    if (inner == nullptr) continue;
    for (const ImportId id : modules_.grownTo(*inner).globs) {
      if (++followed > kMostGlobsFollowed) {
        modules_[module].wideGlobs.push_back(glob);
        return true;
      }
      if (!isVisible(imports_[id].visibleIn, module)) continue;
      if (imports_[id].progress != ImportState::Progress::Done) return false;
      follow(id);
    }
  }
  for (const Meaning& container : reached) globIndex_.addRoute(module, glob, container);
  return true;
}

// In the order in which they are written.
std::vector<ImportId> NameTable::globsToTry(ir::ModuleId module, Symbol name) {
  ModuleState& state = modules_.grownTo(module);
  while (state.startedGlobs < state.globs.size()) resolved(state.globs[state.startedGlobs++]);
  if (state.globs.empty() || !globIndex_.isHeld(name, module)) return {};

  std::erase_if(state.unfiledGlobs, [&](ImportId glob) { return tryToFile(glob); });
  auto globs = globIndex_.globsFor(module, name, state.globs.size());
  if (!globs) return state.globs;
  globs->insert(globs->end(), state.unfiledGlobs.begin(), state.unfiledGlobs.end());
  globs->insert(globs->end(), state.wideGlobs.begin(), state.wideGlobs.end());
  std::ranges::sort(*globs);
  globs->erase(std::unique(globs->begin(), globs->end()), globs->end());
  return std::move(*globs);
}

std::optional<Binding> NameTable::findThroughGlobs(ir::ModuleId module, GlobSearch& search) {
  const syntax::Name name = search.name;
  std::optional<Binding> result;
  for (const ImportId id : globsToTry(module, name.symbol)) {
    ImportState& glob = imports_[id];
    const std::optional<Meaning> source = sourceOf(id);
    if (!source || !isVisible(glob.visibleIn, search.origin)) continue;

    std::optional<Binding> binding;
    if (const auto* inner = std::get_if<ir::ModuleId>(&*source)) {
      search.searched.insert(module);
      if (search.searched.contains(*inner)) continue;
      binding = findExplicit(*inner, search.space, name.symbol);
      if (!binding) binding = findThroughGlobs(*inner, search);
    } else {
      binding = findInside(*source, search.space, name);
    }
    if (!binding || !isVisible(binding->visibleIn, module)) continue;

    glob.isUsed = true;
    if (result && result->meaning != binding->meaning) {
      diagnostics_
          .report(Diag::AmbiguousName, name.span, "`{}` is ambiguous",
                  program_.symbols.text(name.symbol))
          .label(result->span, "it could come from here")
          .label(glob.span, "or from here")
          .help("import the one that you mean by name");
      return Binding{};
    }
    // A glob hands a name on no further than both it and the name's own item allow.
    const bool globIsNarrower = glob.visibleIn && isVisible(binding->visibleIn, glob.visibleIn);
    result =
        Binding{binding->meaning, globIsNarrower ? glob.visibleIn : binding->visibleIn, glob.span};
  }
  return result;
}

}  // namespace sprout::sema
