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

void NameTable::reportUnknownInside(const Meaning& container, syntax::Name owner, syntax::Name name,
                                    ir::ModuleId from, std::optional<Namespace> space) {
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
  suggestSpelling(error, name.span, text, names, [&](std::string_view candidate) {
    const auto isIn = [&](Namespace each) {
      const auto binding = findInside(container, each, {program_.symbols.intern(candidate)});
      return space.value_or(each) == each && binding && isVisible(binding->visibleIn, from);
    };
    return isIn(Namespace::Types) || isIn(Namespace::Values);
  });
  // The rest of the module may use the name as the import spells it.
  if (!space && !error.suggestions.empty()) error.suggestions.back().edits.clear();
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

bool NameTable::suggestVariant(Diagnostic& error, const PathQuery& query) {
  const syntax::Name name = query.path[0].name;
  std::vector<ir::DataId> owners;
  for (const ir::DataId id : program_.data.ids()) {
    const ir::Data& data = program_.data[id];
    if (data.isEnum && !program_.modules[data.module].isStandard &&
        members_.variant(id, name.symbol))
      owners.push_back(id);
  }
  if (owners.empty()) return false;
  const Symbol owner = program_.data[owners.front()].name;
  const std::string path =
      fmt::format("{}::{}", program_.symbols.text(owner), program_.symbols.text(name.symbol));
  std::vector<Edit> edits;
  // Only a body asks for a variant; elsewhere a type is wanted.
  if (owners.size() == 1 && query.locals && query.path.size() == 1 &&
      findInScope(query.scope, Namespace::Types, {owner}) == Meaning(owners.front())) {
    edits.push_back({name.span, path});
  }
  error.suggest(fmt::format("there is a variant `{}`", path), std::move(edits));
  return true;
}

bool NameTable::suggestImport(Diagnostic& error, const Scope& scope, Namespace space,
                              syntax::Name name) {
  const std::string_view text = program_.symbols.text(name.symbol);
  for (const ir::ModuleId id : program_.modules.ids()) {
    const auto binding = findDefinition(id, space, name.symbol);
    if (!binding || program_.modules[id].isBlock || isHiddenInLibrary(*binding, scope.module))
      continue;
    std::string path(text);
    bool isReachable = true;
    bool isPublic = isVisible(binding->visibleIn, scope.module);
    for (ir::ModuleId step = id; step; step = program_.modules[step].parent) {
      const ir::Module& module = program_.modules[step];
      path = fmt::format("{}::{}", program_.symbols.text(module.name), path);
      if (!module.parent) break;
      const auto entry = findDefinition(module.parent, Namespace::Types, module.name);
      isReachable = isReachable && entry && !isHiddenInLibrary(*entry, scope.module);
      isPublic = isPublic && entry && isVisible(entry->visibleIn, scope.module);
    }
    if (!isReachable) continue;
    error.help("{}import it: `use {};`", isPublic ? "" : "make each part of its path `pub`, and ",
               path);
    return true;
  }
  return false;
}

// Whether the path would resolve if it started with `candidate`, as far as names can tell.
bool NameTable::couldStart(const PathQuery& query, std::string_view candidate) {
  const auto meaning =
      findInScope(query.scope, query.spaceAt(0), {program_.symbols.intern(candidate)});
  if (!meaning || *meaning == Meaning()) return false;
  if (query.isImportSource) return isContainer(*meaning);
  if (!std::holds_alternative<ir::ModuleId>(*meaning)) return true;
  return query.path.size() > 1 && findInside(*meaning, query.spaceAt(1), query.path[1].name);
}

void NameTable::reportUnknownInScope(const PathQuery& query) {
  const Scope& scope = query.scope;
  const Namespace space = query.spaceAt(0);
  const syntax::PathSegment& segment = query.path[0];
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
  if ((query.locals && query.locals(error, name)) || suggestVariant(error, query) ||
      suggestImport(error, scope, space, name) || adviseOnRustName(error, text))
    return;
  std::vector<std::string_view> names;
  addNamesOf(containersInScope(scope.module), names);
  for (const ir::TypeParameter& parameter : scope.generics)
    names.push_back(program_.symbols.text(parameter.name));
  for (const auto& builtIn : builtIn_) names.push_back(program_.symbols.text(builtIn.first));
  const auto fits = [&](std::string_view candidate) { return couldStart(query, candidate); };
  if (suggestSpelling(error, name.span, text, names, fits)) return;
  if (query.isImportSource) {
    error.help(
        "a file is added with `mod {0};`, and a library in `sprout.toml` or with "
        "`--extern {0}=FILE`",
        text);
  } else if (program_.modules[scope.itemModule ? scope.itemModule : scope.module].isBlock) {
    error.note("an item inside a function sees none of its variables or type parameters");
  }
}

}  // namespace sprout::sema
