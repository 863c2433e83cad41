#include <algorithm>
#include <utility>

#include "frontend/sema/resolve/name_table.h"
#include "frontend/syntax/parse/rust_rules.h"

namespace sprout::sema {
namespace {

constexpr Namespace kNamespaces[] = {Namespace::Types, Namespace::Values};

}  // namespace

void NameTable::addImport(const Import& import) {
  if (import.isEmptyList) {
    emptyLists_.push_back(import);
    return;
  }
  const ImportId id = imports_.add({import});
  if (import.name) {
    addPatternName(import.name.symbol);
    globIndex_.addName(import.module, import.name.symbol, import.visibleIn);
    imports_[id].sameName =
        std::exchange(entries_[{import.module, import.name.symbol}].lastImport, id);
  } else {
    modules_.grownTo(import.module).globs.push_back(id);
  }
}

std::optional<Binding> NameTable::findExplicit(ir::ModuleId module, Namespace space, Symbol name) {
  const auto found = entries_.find({module, name});
  if (found == entries_.end()) return std::nullopt;
  if (const auto& definition = found->second.definitions[static_cast<int>(space)])
    return definition;
  for (ImportId id = found->second.lastImport; id; id = imports_[id].sameName) {
    const ImportState& import = resolved(id);
    if (const auto& target = import.targets[static_cast<int>(space)]) {
      imports_[id].isUsed = true;
      return Binding{*target, import.visibleIn, import.name.span};
    }
  }
  return std::nullopt;
}

const NameTable::ImportState& NameTable::resolved(ImportId id) {
  ImportState& import = imports_[id];
  if (import.progress == ImportState::Progress::Waiting) {
    import.progress = ImportState::Progress::Running;
    import.targets = resolveTargets(import);
    import.progress = ImportState::Progress::Done;
    if (!import.name) {
      modules_[import.module].unfiledGlobs.push_back(id);
      if (import.targets.front() == Meaning()) markIncomplete(import.module);
    }
  }
  return import;
}

NameTable::Meanings NameTable::resolveTargets(const Import& import) {
  const Scope scope{.module = import.module};
  const Meanings failure = {Meaning(), Meaning()};
  const syntax::PathSegment& last = import.path.back();
  if (import.name && import.path.size() == 1 && last.kind == syntax::SegmentKind::Name) {
    const Meanings targets = {findInScope(scope, Namespace::Types, last.name),
                              findInScope(scope, Namespace::Values, last.name)};
    if (targets[0] || targets[1]) return targets;
  }

  const bool namesContainer =
      !import.name || import.path.size() == 1 || last.kind == syntax::SegmentKind::Super;
  const PathSegments prefix = import.path.first(import.path.size() - (namesContainer ? 0 : 1));
  const auto [container, length] = follow({scope, Namespace::Types, prefix, {}, true});
  if (container == Meaning()) return failure;
  const syntax::Name owner = prefix[length - 1].name;
  const bool namesTrait = last.kind == syntax::SegmentKind::SelfValue && length == prefix.size() &&
                          std::holds_alternative<ir::TraitId>(container);
  if (!isContainer(container) && !namesTrait) {
    diagnostics_.report(Diag::WrongKindOfName, owner.span,
                        "cannot import from `{}`: it is not a module or an enum",
                        program_.symbols.text(owner.symbol));
    return failure;
  }
  if (length < prefix.size()) {
    reportUnknownInside(container, owner, prefix[length].name, import.module, Namespace::Types);
    return failure;
  }
  if (namesContainer || last.kind == syntax::SegmentKind::SelfValue)
    return {container, std::nullopt};

  Meanings targets;
  std::optional<Binding> denied;
  bool mayHandOn = false;
  for (const Namespace space : kNamespaces) {
    const auto binding = findInside(container, space, last.name);
    if (!binding || isHiddenInLibrary(*binding, import.module)) continue;
    if (isVisible(binding->visibleIn, import.module)) {
      targets[static_cast<int>(space)] = binding->meaning;
      mayHandOn = mayHandOn || isVisible(binding->visibleIn, import.visibleIn);
    } else {
      denied = binding;
    }
  }
  if (targets[0] || targets[1]) {
    if (!mayHandOn) {
      diagnostics_
          .report(Diag::PrivateItem, last.name.span,
                  "`{}` is private, so it cannot be exported again",
                  program_.symbols.text(last.name.symbol))
          .help("make it `pub`, or leave the `pub` off this `use`");
    }
    if (const auto* data = std::get_if<ir::DataId>(&container);
        data != nullptr && !isVisible(program_.data[*data].visibleIn, import.visibleIn)) {
      syntax::warnOfRustRule(diagnostics_, last.name.span,
                             "a variant of a private enum cannot be exported again");
    }
    return targets;
  }
  if (denied) {
    reportPrivate(last.name, *denied);
  } else {
    reportUnknownInside(container, owner, last.name, import.module, std::nullopt);
  }
  return failure;
}

// Nothing can depend on such an import, so a wrong path is only a warning.
void NameTable::checkEmptyList(const Import& import) {
  std::optional<Meaning> current;
  for (const syntax::PathSegment& segment : import.path) {
    const auto* module = current ? std::get_if<ir::ModuleId>(&*current) : nullptr;
    const Scope scope{module != nullptr ? *module : import.module};
    std::optional<Binding> binding;
    if (current && segment.kind != syntax::SegmentKind::Super) {
      if (isContainer(*current)) binding = findInside(*current, Namespace::Types, segment.name);
    } else if (const auto found = segment.kind == syntax::SegmentKind::Name
                                      ? findInScope(scope, Namespace::Types, segment.name)
                                      : findKeyword(scope, segment)) {
      binding = Binding{*found};
    }
    if (!binding || !isVisible(binding->visibleIn, import.module)) {
      const std::string_view name = program_.symbols.text(segment.name.symbol);
      syntax::warnOfRustRule(diagnostics_, segment.name.span,
                             binding ? fmt::format("`{}` is private", name)
                                     : fmt::format("cannot find the module `{}`", name))
          .help("remove this import, which names nothing");
      return;
    }
    current = binding->meaning;
    if (*current == Meaning()) return;
  }
}

void NameTable::reportClashes(ImportId id) {
  const ImportState& import = imports_[id];
  if (program_.symbols.text(import.name.symbol) == "_") return;
  const Entry& entry = entries_.at({import.module, import.name.symbol});
  for (std::size_t space = 0; space < import.targets.size(); ++space) {
    const auto isTaken = [&](const ImportState& each) {
      return each.targets[space].value_or(Meaning()) != Meaning();
    };
    if (!isTaken(import)) continue;
    Span conflict = entry.definitions[space] ? entry.definitions[space]->span : Span();
    for (ImportId other = import.sameName; other && !conflict; other = imports_[other].sameName) {
      if (isTaken(imports_[other])) conflict = imports_[other].name.span;
    }
    if (!conflict) continue;
    reportDuplicate(import.name.symbol, conflict, import.name.span);
    return;
  }
}

void NameTable::resolveImports() {
  for (; checkedImports_ < imports_.size(); ++checkedImports_) {
    const ImportId id(checkedImports_);
    if (program_.modules[imports_[id].module].isStandard) continue;
    if (resolved(id).name) reportClashes(id);
  }
  for (const Import& import : std::exchange(emptyLists_, {})) checkEmptyList(import);
}

void NameTable::forEachName(ir::ModuleId module,
                            const std::function<void(Namespace, Symbol, const Binding&)>& visit) {
  const bool hasPublicGlob = std::ranges::any_of(
      modules_.grownTo(module).globs, [&](ImportId id) { return !imports_[id].visibleIn; });
  for (Symbol name(0); name.index < program_.symbols.size(); ++name.index) {
    for (const Namespace space : kNamespaces) {
      const auto binding =
          hasPublicGlob ? findInModule(module, space, {name}) : findExplicit(module, space, name);
      if (binding && binding->meaning != Meaning()) visit(space, name, *binding);
    }
  }
}

void NameTable::warnOfUnusedImports() {
  while (importsCheckedForUse_ < imports_.size()) {
    const ImportState& import = imports_[ImportId(importsCheckedForUse_++)];
    const bool isHandedOn = import.visibleIn != namedModule(import.module);
    if (import.isUsed || isHandedOn || program_.modules[import.module].isStandard) continue;
    Diagnostic& warning = diagnostics_.report(Diag::UnusedImport, import.span, "unused import `{}`",
                                              program_.sources.text(import.span));
    if (import.targets.front() && std::holds_alternative<ir::TraitId>(*import.targets.front())) {
      warning.note("a trait's methods can be called without `use`");
    }
  }
}

}  // namespace sprout::sema
