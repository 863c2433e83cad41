#pragma once

// The names that each module defines or imports, and the meaning of paths through them.
//
// An import is resolved when a lookup first meets it, so items and imports may stand in any order
// and modules may use each other. An import that is met again while it is being resolved is
// skipped.

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/program.h"
#include "frontend/sema/resolve/glob_index.h"
#include "frontend/sema/resolve/meaning.h"
#include "frontend/sema/resolve/member_index.h"
#include "frontend/syntax/tree/tree.h"

namespace sprout::sema {

using PathSegments = std::span<const syntax::PathSegment>;

struct Binding {
  Meaning meaning;
  ir::ModuleId visibleIn;
  Span span;
};

// One name, or one `*`, of a `use` item.
struct Import {
  ir::ModuleId module;
  ir::ModuleId visibleIn;
  PathSegments path;
  syntax::Name name;  // Unset for a glob.
  Span span;
  bool isEmptyList = false;  // `use path::{};`, whose path is only checked.
};

// A path is followed through modules and into enums. What is left names a member of `meaning`.
struct PathPrefix {
  Meaning meaning;
  std::size_t length;
};

// Adds what a body knows about a name that is not found, and returns whether it had any advice.
using LocalAdvice = std::function<bool(Diagnostic&, syntax::Name)>;

class NameTable {
 public:
  NameTable(ir::Program& program, const MemberIndex& members, Diagnostics& diagnostics);

  void define(ir::ModuleId module, Namespace space, Symbol name, const Binding& binding);
  void addImport(const Import& import);
  // Lets patterns and globs know the name.
  void addVariantName(ir::DataId owner, Symbol name);
  // `std` and the prelude's names are in scope everywhere.
  void setStandardLibrary(ir::ModuleId root, ir::ModuleId prelude);
  // Returns the earlier meaning instead, if the name has one.
  Meaning addBuiltIn(Symbol name, const Meaning& meaning) {
    return builtIn_.emplace(name, meaning).first->second;
  }
  // Puts a crate's name in scope throughout a later one.
  void addDependency(ir::ModuleId user, ir::ModuleId root);
  // Marks a crate as one that only its users, direct or not, get methods from.
  void addCrate(ir::ModuleId root) { reach_[root].insert(root); }
  bool canReach(ir::ModuleId module, ir::ModuleId from) const;
  // Part of the module was lost to an error, so a missing name is not reported.
  void markIncomplete(ir::ModuleId module) { modules_.grownTo(module).isIncomplete = true; }

  // Reports the imports added since the last call that fail or clash, outside the standard library.
  void resolveImports();
  void warnOfUnusedImports();
  void reportDuplicate(Symbol name, Span first, Span second);

  bool isIncomplete(ir::ModuleId module) { return modules_.grownTo(module).isIncomplete; }
  bool isVisible(ir::ModuleId visibleIn, ir::ModuleId from) const;
  // The module that an item with this visibility, standing in `module`, is confined to.
  ir::ModuleId visibleIn(syntax::Visibility visibility, ir::ModuleId module) const;
  // The module itself, or for a block the one that its function stands in.
  ir::ModuleId namedModule(ir::ModuleId module) const;

  // What a lone name means in `scope`. Reports nothing if there is no such name.
  std::optional<Meaning> findInScope(const Scope& scope, Namespace space, syntax::Name name);
  // False for most names of variables: no constant, constructor or import anywhere has this name.
  bool mayNamePattern(Symbol name) { return patternNames_.grownTo(name); }
  // `space` is that of the last segment. Reports what is unknown or private.
  PathPrefix resolvePrefix(const Scope& scope, Namespace space, PathSegments path,
                           const LocalAdvice& locals = {}) {
    return follow({scope, space, path, locals});
  }
  // What a module defines under a name, leaving its imports aside.
  std::optional<Binding> findDefinition(ir::ModuleId module, Namespace space, Symbol name) const;
  // What a module itself defines or imports under a name.
  std::optional<Binding> findInModule(ir::ModuleId module, Namespace space, syntax::Name name);
  // Every name that `findInModule` knows, in a fixed order.
  void forEachName(ir::ModuleId module,
                   const std::function<void(Namespace, Symbol, const Binding&)>& visit);

 private:
  using Meanings = std::array<std::optional<Meaning>, 2>;

  struct ImportState : Import {
    enum class Progress : std::uint8_t { Waiting, Running, Done } progress = Progress::Waiting;
    bool isUsed = false;
    ImportId sameName;  // The module's previous import of this name.
    Meanings targets;   // By namespace. A glob's module or enum is under Types.
  };
  struct Entry {
    std::array<std::optional<Binding>, 2> definitions;
    ImportId lastImport;
  };
  struct ModuleState {
    std::vector<ImportId> globs;
    std::size_t startedGlobs = 0;  // None before this one is waiting.
    // A resolved glob is in one of these two, or else in the index.
    std::vector<ImportId> unfiledGlobs;
    std::vector<ImportId> wideGlobs;  // They reach too many containers to be filed under each.
    bool isIncomplete = false;
  };
  struct PathQuery {
    const Scope& scope;
    Namespace space;  // Of the last segment.
    PathSegments path;
    const LocalAdvice& locals;
    bool isImportSource = false;  // The path names a module or an enum to import from.

    Namespace spaceAt(std::size_t index) const {
      return index + 1 == path.size() ? space : Namespace::Types;
    }
  };
  struct GlobSearch {
    Namespace space;
    syntax::Name name;
    ir::ModuleId origin;
    HashSet<ir::ModuleId> searched;
  };

  void addPatternName(Symbol name) { patternNames_.grownTo(name) = true; }
  std::optional<Binding> findExplicit(ir::ModuleId module, Namespace space, Symbol name);
  std::optional<Binding> findInside(const Meaning& container, Namespace space, syntax::Name name);
  std::optional<Meaning> findKeyword(const Scope& scope, const syntax::PathSegment& segment);
  bool isContainer(const Meaning& meaning) const;
  PathPrefix follow(const PathQuery& query);
  std::optional<Meaning> findFirstSegment(const PathQuery& query);

  std::optional<Binding> findThroughGlobs(ir::ModuleId module, GlobSearch& search);
  std::vector<ImportId> globsToTry(ir::ModuleId module, Symbol name);
  bool tryToFile(ImportId glob);
  // Unset if the glob has failed, or is not resolved yet.
  std::optional<Meaning> sourceOf(ImportId glob) const;

  const ImportState& resolved(ImportId id);
  Meanings resolveTargets(const Import& import);
  void checkEmptyList(const Import& import);
  void reportClashes(ImportId id);

  void reportPrivate(syntax::Name name, const Binding& binding);
  void reportUnknownInScope(const PathQuery& query);
  bool couldStart(const PathQuery& query, std::string_view candidate);
  bool suggestVariant(Diagnostic& error, const PathQuery& query);
  bool suggestImport(Diagnostic& error, const Scope& scope, Namespace space, syntax::Name name);
  void reportWrongNamespace(Namespace wanted, syntax::Name name, const Meaning& found);
  // `space` is unset for an import, which takes a name of either kind.
  void reportUnknownInside(const Meaning& container, syntax::Name owner, syntax::Name name,
                           ir::ModuleId from, std::optional<Namespace> space);
  std::vector<Meaning> containersInScope(ir::ModuleId module);
  void addNamesOf(std::span<const Meaning> containers, std::vector<std::string_view>& names);
  bool isHiddenInLibrary(const Binding& binding, ir::ModuleId from) const;

  ir::Program& program_;
  const MemberIndex& members_;
  Diagnostics& diagnostics_;
  HashMap<std::pair<ir::ModuleId, Symbol>, Entry> entries_;
  ir::DefinitionTable<ir::ModuleId, ModuleState> modules_;
  ir::DefinitionTable<ImportId, ImportState> imports_;
  std::size_t checkedImports_ = 0;
  std::size_t importsCheckedForUse_ = 0;
  std::vector<Import> emptyLists_;
  GlobIndex globIndex_{program_};
  HashMap<Symbol, Meaning> builtIn_;
  HashMap<std::pair<ir::ModuleId, Symbol>, ir::ModuleId> dependencies_;
  std::map<ir::ModuleId, HashSet<ir::ModuleId>> reach_;  // By root.
  IdVector<Symbol, bool> patternNames_;
  ir::ModuleId prelude_;
};

}  // namespace sprout::sema
