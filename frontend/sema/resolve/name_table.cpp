// Looking names up. Imports are in name_imports.cpp and name_globs.cpp, and the error messages in
// name_errors.cpp.
#include "frontend/sema/resolve/name_table.h"

#include "frontend/syntax/parse/rust_rules.h"

namespace sprout::sema {

using syntax::SegmentKind;

NameTable::NameTable(ir::Program& program, const MemberIndex& members, Diagnostics& diagnostics)
    : program_(program), members_(members), diagnostics_(diagnostics) {
  for (ir::TypeId type(0); ir::isScalar(program.types.kind(type)); ++type.index) {
    builtIn_.emplace(program.symbols.intern(ir::typeName(program, type)), type);
  }
}

void NameTable::setStandardLibrary(ir::ModuleId root, ir::ModuleId prelude) {
  builtIn_.emplace(program_.modules[root].name, root);
  prelude_ = prelude;
}

void NameTable::addDependency(ir::ModuleId user, ir::ModuleId root) {
  dependencies_.emplace(std::pair(user, program_.modules[root].name), root);
  if (user != root) reach_[user].insert(reach_[root].begin(), reach_[root].end());
}

bool NameTable::canReach(ir::ModuleId module, ir::ModuleId from) const {
  const ir::ModuleId root = program_.modules[module].root;
  const auto reach = reach_.find(program_.modules[from].root);
  return !reach_.contains(root) || reach == reach_.end() || reach->second.contains(root);
}

void NameTable::define(ir::ModuleId module, Namespace space, Symbol name, const Binding& binding) {
  std::optional<Binding>& slot = entries_[{module, name}].definitions[static_cast<int>(space)];
  if (std::holds_alternative<ir::ConstantId>(binding.meaning) ||
      std::holds_alternative<VariantId>(binding.meaning))
    addPatternName(name);
  globIndex_.addName(module, name, binding.visibleIn);
  const auto isLost = [](const Binding& each) { return each.meaning == Meaning(); };
  if (!slot || isLost(*slot)) {
    slot = binding;
  } else if (!isLost(binding)) {
    reportDuplicate(name, slot->span, binding.span);
    // Either may be the one that a use means.
    slot->meaning = Unresolved{};
  }
}

void NameTable::addVariantName(ir::DataId owner, Symbol name) {
  addPatternName(name);
  if (program_.data[owner].isEnum) globIndex_.addName(owner, name, {});
}

bool NameTable::isVisible(ir::ModuleId visibleIn, ir::ModuleId from) const {
  if (!visibleIn) return true;
  while (from && from != visibleIn) from = program_.modules[from].parent;
  return from == visibleIn;
}

ir::ModuleId NameTable::visibleIn(syntax::Visibility visibility, ir::ModuleId module) const {
  const ir::ModuleId here = namedModule(module);
  const ir::ModuleId parent = program_.modules[here].parent;
  switch (visibility) {
    case syntax::Visibility::Private: return here;
    case syntax::Visibility::Super: return parent ? namedModule(parent) : here;
    case syntax::Visibility::Crate: return program_.modules[here].root;
    case syntax::Visibility::Public: break;
  }
  return {};
}

std::optional<Binding> NameTable::findDefinition(ir::ModuleId module, Namespace space,
                                                 Symbol name) const {
  const auto found = entries_.find({module, name});
  return found == entries_.end() ? std::nullopt
                                 : found->second.definitions[static_cast<int>(space)];
}

ir::ModuleId NameTable::namedModule(ir::ModuleId module) const {
  while (program_.modules[module].isBlock) module = program_.modules[module].parent;
  return module;
}

std::optional<Binding> NameTable::findInModule(ir::ModuleId module, Namespace space,
                                               syntax::Name name) {
  if (auto binding = findExplicit(module, space, name.symbol)) return binding;
  if (modules_.grownTo(module).globs.empty()) return std::nullopt;
  GlobSearch search{space, name, module};
  return findThroughGlobs(module, search);
}

bool NameTable::isContainer(const Meaning& meaning) const {
  const auto* data = std::get_if<ir::DataId>(&meaning);
  return data != nullptr ? program_.data[*data].isEnum
                         : std::holds_alternative<ir::ModuleId>(meaning);
}

std::optional<Binding> NameTable::findInside(const Meaning& container, Namespace space,
                                             syntax::Name name) {
  if (const auto* module = std::get_if<ir::ModuleId>(&container)) {
    return findInModule(*module, space, name);
  }
  const auto data = std::get<ir::DataId>(container);
  const auto index = members_.variant(data, name.symbol);
  if (!index) return std::nullopt;
  return Binding{.meaning = VariantId{data, *index}};
}

std::optional<Meaning> NameTable::findInScope(const Scope& scope, Namespace space,
                                              syntax::Name name) {
  // From the inside out: the item's own blocks, its type parameters, then what surrounds the item.
  ir::ModuleId module = scope.module;
  for (; scope.itemModule && module != scope.itemModule; module = program_.modules[module].parent) {
    if (const auto binding = findInModule(module, space, name)) return binding->meaning;
  }
  if (space == Namespace::Types) {
    for (std::size_t index = scope.generics.size(); index-- > 0;) {
      if (scope.generics[index].name == name.symbol) {
        return program_.types.parameter(index, name.symbol, scope.generics[index].environment);
      }
    }
  }
  for (;; module = program_.modules[module].parent) {
    if (const auto binding = findInModule(module, space, name)) return binding->meaning;
    if (!program_.modules[module].isBlock) break;
  }
  if (space == Namespace::Types) {
    if (const auto found = builtIn_.find(name.symbol); found != builtIn_.end())
      return found->second;
    const auto dependency = dependencies_.find({program_.modules[module].root, name.symbol});
    if (dependency != dependencies_.end()) return dependency->second;
  }
  const auto binding = findInModule(prelude_, space, name);
  if (binding && isVisible(binding->visibleIn, scope.module)) return binding->meaning;
  return std::nullopt;
}

std::optional<Meaning> NameTable::findKeyword(const Scope& scope,
                                              const syntax::PathSegment& segment) {
  const ir::ModuleId here = namedModule(scope.module);
  const ir::Module& module = program_.modules[here];
  if (segment.kind == SegmentKind::SelfValue) return here;
  if (segment.kind == SegmentKind::Crate) return module.root;
  if (segment.kind == SegmentKind::Super && module.parent) return namedModule(module.parent);
  if (segment.kind == SegmentKind::SelfType && scope.self) return scope.self;
  return std::nullopt;
}

std::optional<Meaning> NameTable::findFirstSegment(const PathQuery& query) {
  const syntax::PathSegment& first = query.path[0];
  const Namespace space = query.spaceAt(0);
  if (first.kind == SegmentKind::SelfValue && space == Namespace::Values) return std::nullopt;
  if (first.kind != SegmentKind::Name) return findKeyword(query.scope, first);

  const std::optional<Meaning> found = findInScope(query.scope, space, first.name);
  if (!found || !std::holds_alternative<ir::ModuleId>(*found) || query.isImportSource) return found;
  // As in Rust, a module that is named `u8` hides the type only for the names that it defines.
  const auto scalar = builtIn_.find(first.name.symbol);
  if (scalar == builtIn_.end() || !std::holds_alternative<ir::TypeId>(scalar->second)) return found;
  const bool isInModule =
      query.path.size() > 1 && findInside(*found, query.spaceAt(1), query.path[1].name);
  return isInModule ? found : scalar->second;
}

PathPrefix NameTable::follow(const PathQuery& query) {
  const Scope& scope = query.scope;
  const PathSegments path = query.path;
  const PathPrefix failure{Unresolved{}, path.size()};
  std::optional<Meaning> current = findFirstSegment(query);
  if (!current) {
    reportUnknownInScope(query);
    return failure;
  }

  std::size_t length = 1;
  for (; length < path.size() && isContainer(*current); ++length) {
    const syntax::PathSegment& segment = path[length];
    const auto* module = std::get_if<ir::ModuleId>(&*current);
    std::optional<Binding> binding;
    if (module != nullptr)
      syntax::warnOfIgnoredArguments(diagnostics_, path[length - 1], "a module");
    if (segment.kind == SegmentKind::Super && module != nullptr) {
      if (path[length - 1].kind == SegmentKind::Name) {
        syntax::warnOfRustRule(diagnostics_, segment.name.span,
                               "`super` can stand only at the start of a path");
      }
      if (const auto parent = findKeyword({.module = *module}, segment)) binding = Binding{*parent};
    } else {
      binding = findInside(*current, query.spaceAt(length), segment.name);
    }
    if (!binding && module == nullptr) break;
    if (!binding || isHiddenInLibrary(*binding, scope.module)) {
      reportUnknownInside(*current, path[length - 1].name, segment.name, scope.module,
                          query.spaceAt(length));
      return failure;
    }
    if (!isVisible(binding->visibleIn, scope.module)) reportPrivate(segment.name, *binding);
    current = binding->meaning;
  }
  return *current == Meaning() ? failure : PathPrefix{*current, length};
}

bool NameTable::isHiddenInLibrary(const Binding& binding, ir::ModuleId from) const {
  return !isVisible(binding.visibleIn, from) && program_.modules[binding.visibleIn].isStandard;
}

}  // namespace sprout::sema
