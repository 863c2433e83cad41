#include <algorithm>

#include "frontend/sema/resolve/habits.h"
#include "frontend/sema/resolve/name_table.h"

namespace sprout::sema {

void NameTable::reportDuplicate(Symbol name, Span first, Span second) {
  if (second.begin < first.begin) std::swap(first, second);
  diagnostics_
      .report(Diag::DuplicateName, second, "`{}` is defined more than once",
              program_.symbols.text(name))
      .label(first, "first defined here");
}

void NameTable::reportPrivate(syntax::Name name, const Binding& binding) {
  diagnostics_
      .report(Diag::PrivateItem, name.span, "`{}` is private", program_.symbols.text(name.symbol))
      .label(binding.span, "defined here")
      .help("write `pub` before it to use it from other modules");
}

std::vector<Meaning> NameTable::containersInScope(ir::ModuleId module) {
  std::vector<Meaning> containers = {prelude_};
  for (;; module = program_.modules[module].parent) {
    containers.emplace_back(module);
    for (const ImportId glob : modules_.grownTo(module).globs) {
      if (const auto source = sourceOf(glob)) containers.push_back(*source);
    }
    if (!program_.modules[module].isBlock) return containers;
  }
}

void NameTable::addNamesOf(std::span<const Meaning> containers,
                           std::vector<std::string_view>& names) {
  HashSet<ir::ModuleId> modules;
  for (const Meaning& container : containers) {
    if (const auto* data = std::get_if<ir::DataId>(&container)) {
      for (const ir::Variant& variant : program_.data[*data].variants)
        names.push_back(program_.symbols.text(variant.name));
    } else {
      modules.insert(std::get<ir::ModuleId>(container));
    }
  }
  for (const auto& [key, entry] : entries_) {
    const ir::ModuleId module = key.first;
    if (!modules.contains(module)) continue;
    const bool isHidden = std::ranges::any_of(entry.definitions, [&](const auto& definition) {
      return definition && definition->visibleIn && program_.modules[module].isStandard;
    });
    if (!isHidden) names.push_back(program_.symbols.text(key.second));
  }
}

void NameTable::reportUnknownInside(const Meaning& container, syntax::Name owner,
                                    syntax::Name name) {
  const auto* module = std::get_if<ir::ModuleId>(&container);
  if (module != nullptr && modules_.grownTo(*module).isIncomplete) return;
  const std::string_view text = program_.symbols.text(name.symbol);
  Diagnostic& error = diagnostics_.report(Diag::UnknownName, name.span, "cannot find `{}` in `{}`",
                                          text, program_.symbols.text(owner.symbol));
  if (module != nullptr && program_.modules[*module].isStandard) {
    if (findInModule(prelude_, Namespace::Types, name) ||
        findInModule(prelude_, Namespace::Values, name)) {
      error.help("write just `{}`: it is in scope everywhere", text);
      return;
    }
    if (adviseOnRustName(error, text)) return;
  }
  if (!diagnostics_.isWorthAdvice()) return;
  std::vector<std::string_view> names;
  addNamesOf({&container, 1}, names);
  suggestSpelling(error, name.span, text, names);
}

void NameTable::reportWrongNamespace(Namespace wanted, syntax::Name name, const Meaning& found) {
  const std::string_view text = program_.symbols.text(name.symbol);
  Diagnostic& error =
      diagnostics_.report(Diag::WrongKindOfName, name.span, "expected {}, but `{}` is {}",
                          wanted == Namespace::Types ? "a type" : "a value", text, describe(found));
  if (wanted == Namespace::Types) return;
  const auto* data = std::get_if<ir::DataId>(&found);
  if (data != nullptr && !program_.data[*data].isEnum &&
      !program_.modules[program_.data[*data].module].isStandard) {
    error.help("build one with `{0} {{ field: value }}`, or name its function as `{0}::function`",
               text);
  } else {
    error.help("name what it holds with `::`, as in `{}::name`", text);
  }
}

// For a name that exists elsewhere: as a variant, or in another module.
bool NameTable::suggestPath(Diagnostic& error, const Scope& scope, Namespace space,
                            syntax::Name name) {
  const std::string_view text = program_.symbols.text(name.symbol);
  for (const ir::DataId id : program_.data.ids()) {
    const ir::Data& data = program_.data[id];
    if (!data.isEnum || program_.modules[data.module].isStandard ||
        !members_.variant(id, name.symbol))
      continue;
    const std::string path = fmt::format("{}::{}", program_.symbols.text(data.name), text);
    error.suggest(fmt::format("there is a variant `{}`", path), name.span, path);
    return true;
  }
  for (const ir::ModuleId id : program_.modules.ids()) {
    const auto binding = findDefinition(id, space, name.symbol);
    if (!binding || program_.modules[id].isBlock || isHiddenInLibrary(*binding, scope.module))
      continue;
    std::string path(text);
    bool isReachable = true;
    for (ir::ModuleId step = id; step; step = program_.modules[step].parent) {
      const ir::Module& module = program_.modules[step];
      path = fmt::format("{}::{}", program_.symbols.text(module.name), path);
      if (!module.parent) break;
      const auto entry = findDefinition(module.parent, Namespace::Types, module.name);
      isReachable = isReachable && entry && !isHiddenInLibrary(*entry, scope.module);
    }
    if (!isReachable) continue;
    error.help("import it: `use {};`", path);
    return true;
  }
  return false;
}

void NameTable::reportUnknownInScope(const Scope& scope, Namespace space,
                                     const syntax::PathSegment& segment,
                                     const LocalAdvice& locals) {
  const syntax::Name name = segment.name;
  const std::string_view text = program_.symbols.text(name.symbol);
  if (segment.kind != syntax::SegmentKind::Name) {
    const std::string_view where = segment.kind == syntax::SegmentKind::Super ? "inside a module"
                                   : segment.kind == syntax::SegmentKind::SelfType
                                       ? "in an `impl`, a trait or a type's definition"
                                       : "in a method that has a `self` parameter";
    diagnostics_.report(Diag::UnknownName, name.span, "`{}` can be used only {}", text, where);
    return;
  }

  for (ir::ModuleId module = scope.module;; module = program_.modules[module].parent) {
    if (modules_.grownTo(module).isIncomplete) return;
    if (!program_.modules[module].isBlock) break;
  }

  const Namespace otherSpace = space == Namespace::Types ? Namespace::Values : Namespace::Types;
  if (const auto other = findInScope(scope, otherSpace, name)) {
    reportWrongNamespace(space, name, *other);
    return;
  }
  Diagnostic& error =
      diagnostics_.report(Diag::UnknownName, name.span, "cannot find `{}` in this scope", text);
  if (!diagnostics_.isWorthAdvice()) return;
  std::vector<std::string_view> names;
  if ((locals && locals(error, name, names)) || suggestPath(error, scope, space, name) ||
      adviseOnRustName(error, text))
    return;
  addNamesOf(containersInScope(scope.module), names);
  for (const ir::TypeParameter& parameter : scope.generics)
    names.push_back(program_.symbols.text(parameter.name));
  for (const auto& builtIn : builtIn_) names.push_back(program_.symbols.text(builtIn.first));
  if (!suggestSpelling(error, name.span, text, names) && program_.modules[scope.module].isBlock) {
    error.note("an item inside a function sees none of its variables or type parameters");
  }
}

}  // namespace sprout::sema
