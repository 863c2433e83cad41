#pragma once

// Everything that name resolution knows, which is all that checking a body needs.
//
// Items go through two steps. `Declarer` gives each an id and a name, and then `resolveSignatures`
// works out its types, by which time every name that they could mention exists.

#include <algorithm>
#include <iterator>
#include <vector>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/ir/program.h"
#include "frontend/sema/resolve/member_index.h"
#include "frontend/sema/resolve/name_table.h"
#include "frontend/sema/resolve/observer.h"
#include "frontend/sema/traits/solver.h"
#include "frontend/syntax/parse/parser.h"

namespace sprout::sema {

struct Alias : ir::Declaration {
  const syntax::AliasItem* syntax;  // Null for a library's.
  std::uint32_t parameterCount;
  ir::TypeId type;  // Unset until first needed.
  bool isBeingResolved = false;
};

// What a signature asks of types, to be checked once all impls are known.
struct Demands {
  std::vector<std::pair<ir::TypeId, Span>> types;  // Each must meet the bounds of its definition.
  std::vector<std::pair<ir::Predicate, Span>> bounds;   // Written, but on no type parameter.
  std::vector<std::pair<ir::TraitId, Span>> dynTraits;  // Each must allow `dyn`.
};

// A `#[test]` function.
struct Test {
  ir::FunctionId function;
  bool isIgnored = false;
  bool shouldPanic = false;
  std::string_view expectedPanic;  // A part of its message.
};

// The `///` lines before a definition.
struct Comment {
  Span name;
  std::string_view text;
};

struct ModuleFile {
  FileId id;
  ir::ModuleId module;
  syntax::ItemList items;
};

struct Items {
  Items(ir::Program& program, Diagnostics& diagnostics)
      : program(program),
        diagnostics(diagnostics),
        members(program),
        names(program, members, diagnostics),
        solver(program, diagnostics) {}

  ir::Program& program;
  Diagnostics& diagnostics;
  MemberIndex members;
  NameTable names;
  TraitSolver solver;
  ir::DefinitionTable<AliasId, Alias> aliases;

  Observer* observer = nullptr;

  std::vector<ModuleFile> files;
  std::vector<Test> tests;
  std::vector<Comment> comments;

  // The syntax behind each written definition.
  IdVector<ir::FunctionId, const syntax::FunctionItem*> functionSyntax;
  IdVector<ir::ConstantId, const syntax::ConstItem*> constantSyntax;
  IdVector<ir::DataId, const syntax::Item*> dataSyntax;
  IdVector<ir::TraitId, const syntax::TraitItem*> traitSyntax;
  IdVector<ir::AssociatedTypeId, const syntax::AliasItem*> associatedTypeSyntax;
  HashMap<const syntax::BlockExpr*, ir::ModuleId> blockModules;
  // What each written `dyn` type means, and the module that it stands in.
  HashMap<const syntax::DynType*, std::pair<ir::TypeId, ir::ModuleId>> dynTypes;

  Demands demands;                        // Of the signatures that are being resolved.
  HashSet<ir::TraitId> unfinishedTraits;  // Whose supertraits are being resolved.

  // The standard impls marked `#[after_traits]`, whose members give way to those of a program's
  // traits. So a method that the library gains changes no program's meaning.
  HashSet<ir::ImplId> implsAfterTraits;

  // What syntax errors have left incomplete. A name that is missing there is not reported.
  HashSet<ir::DataId> incompleteData;
  HashSet<Symbol> lostMembers;
  bool mayHaveLostImpls = false;  // Or a member whose name is not known.

  std::string_view text(Symbol symbol) const { return program.symbols.text(symbol); }
  bool isStandard(ir::ModuleId module) const { return program.modules[module].isStandard; }
  syntax::ParseContext parseContext() {
    return {program.sources, program.symbols, program.arena, diagnostics};
  }

  void addComment(Span name, Span doc) {
    if (doc) comments.push_back({name, program.sources.text(doc)});
  }

  // Those of the crate with this root, which must be the last that was read.
  std::vector<Comment> commentsOf(ir::ModuleId root) const {
    const FileId first = std::ranges::find(files, root, &ModuleFile::module)->id;
    const SourceOffset start = program.sources.file(first).start;
    std::vector<Comment> own;
    std::ranges::copy_if(comments, std::back_inserter(own),
                         [&](const Comment& each) { return each.name.begin >= start; });
    return own;
  }

  void addTraitImpl(ir::ImplId id) {
    const ir::Impl& impl = program.impls[id];
    solver.addImpl(id);
    if (!isStandard(program.traits[impl.trait].module)) members.addImplementer(impl);
  }

  Scope scopeOf(ir::ImplId id) {
    const ir::Impl& impl = program.impls[id];
    return {impl.module, impl.generics, impl.self, {}, id};
  }
  Scope scopeOf(const ir::Trait& trait) {
    return {trait.module, trait.generics, program.identityArguments(trait.generics).front()};
  }
  Scope scopeOf(const ir::Function& function) {
    Scope scope{function.module, function.generics, {}, {}, function.impl};
    if (function.trait) scope.self = program.identityArguments(function.generics).front();
    if (!function.impl) return scope;
    const ir::Impl& impl = program.impls[function.impl];
    // A member with bounds of its own has its own types for the impl's parameters.
    scope.self = function.generics.data() == impl.generics.data()
                     ? impl.self
                     : program.types.substituteAsWritten(
                           impl.self, program.identityArguments(function.generics));
    return scope;
  }
  Scope scopeOf(const ir::Constant& constant) {
    return constant.impl ? scopeOf(constant.impl) : Scope{constant.module};
  }
};

struct DeclaredImpl {
  ir::ImplId id;
  const syntax::ImplItem* syntax;
  std::vector<ir::FunctionId> functions;
  std::vector<ir::ConstantId> constants;
  std::vector<const syntax::AliasItem*> types;
  bool isDamaged = false;  // By an error already reported, so it is not held to its trait.
};

// The definitions that one round of declaring has added.
struct Declared {
  std::vector<AliasId> aliases;
  std::vector<ir::DataId> data;
  std::vector<ir::TraitId> traits;
  std::vector<DeclaredImpl> impls;
  std::vector<ir::FunctionId> functions;
  std::vector<ir::ConstantId> constants;
  Demands demands;
};

}  // namespace sprout::sema
