#include "driver/repl/snippet/snippet.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "driver/compile/declared_name.h"
#include "driver/repl/snippet/statements.h"
#include "frontend/ir/builder.h"
#include "frontend/sema/analysis/late_assignment.h"
#include "frontend/sema/foreign/c_functions.h"
#include "frontend/sema/foreign/extensions.h"
#include "frontend/sema/lower/body_compiler.h"
#include "frontend/sema/lower/entry.h"
#include "frontend/sema/resolve/declarer.h"
#include "frontend/sema/resolve/signatures.h"

namespace sprout::driver::snippet {
namespace {

class SnippetCompiler {
 public:
  SnippetCompiler(const Compiler::Phases& phases, Scope& scope)
      : phases_(phases), program_(phases.items.program), scope_(scope) {}

  ir::FunctionId compile(FileId file) {
    sema::Items& items = phases_.items;
    sema::admitFiles(program_);
    items.diagnostics = {};  // The warnings of earlier snippets would pile up.
    const Statements parsed = parseStatements(items.parseContext(), file);
    if (items.diagnostics.hasErrors()) return {};
    body_ = program_.arena.make(parsed.body);
    if (!parsed.endsInSemicolon) nameLastExpression();
    const ir::FunctionId function = declareFunction();

    sema::Declared declared = std::exchange(phases_.declarer.declared(), {});
    sema::resolveSignatures(items, declared);
    sema::checkDefinitions(items, declared);
    phases_.bodies.compileAll(declared);
    phases_.bodies.compileFunction(function);
    if (!items.diagnostics.hasErrors()) requireValues(program_.requireBody(function).body);
    if (items.diagnostics.hasErrors()) return {};

    const ir::FunctionId entry = makeLoadingEntry(function);
    addEpilogue(function);
    scope_.hasNewImpls = !declared.impls.empty();
    if (block().hasItems) keepItems(items.blockModules.at(&block()));
    return entry;
  }

 private:
  const syntax::BlockExpr& block() const { return *body_->value->as<syntax::BlockExpr>(); }
  ir::Declaration declaration(std::string_view name) const {
    return {program_.symbols.intern(name), body_->span, scope_.module};
  }

  const syntax::Pattern* namePattern(syntax::Name name, bool isMutable) {
    return program_.arena.make(syntax::Pattern{name.span, syntax::PatternId(body_->patternCount++),
                                               syntax::NamePattern{name, isMutable}});
  }

  // A final `x` becomes `let {value} = x`, so that it may have any type.
  void nameLastExpression() {
    syntax::BlockExpr changed = block();
    const auto* last =
        changed.statements.empty() ? nullptr : changed.statements.back().as<syntax::ExprStmt>();
    if (last == nullptr) return;
    const std::span<syntax::Stmt> statements = program_.arena.copy(changed.statements);
    // The name takes no room, so that advice finds the expression and not the name at its place.
    const Span start{last->expr->span.begin, last->expr->span.begin};
    statements.back().node =
        syntax::LetStmt{.pattern = namePattern({valueName_, start}, false), .value = last->expr};
    changed.statements = statements;
    body_->value = program_.arena.make(syntax::Expr{body_->span, body_->value->id, changed});
  }

  // Its signature is given as types, as there may be no way to write them here.
  ir::FunctionId declareFunction() {
    std::vector<syntax::Parameter> written;
    std::vector<ir::Parameter> parameters;
    for (const Variable& variable : scope_.variables) {
      written.push_back(
          {variable.span, namePattern({variable.name, variable.span}, variable.isMutable)});
      parameters.push_back({variable.type});
    }
    ir::Function function{declaration("repl")};
    function.parameters = program_.arena.copy(parameters);
    function.result = ir::kUnit;
    const ir::FunctionId id = program_.functions.add(function);
    phases_.items.functionSyntax.grownTo(id) =
        program_.arena.make(syntax::FunctionItem{.name = {function.name, function.span},
                                                 .parameters = program_.arena.copy(written),
                                                 .body = body_});
    phases_.declarer.declareBlockItems(*body_, function);
    return id;
  }

  // Later snippets nest in this one's block, so that its items hide the earlier ones. But every
  // lookup walks that chain of blocks, so items that hide nothing join the present block instead.
  void keepItems(ir::ModuleId module) {
    sema::NameTable& names = phases_.items.names;
    std::vector<std::tuple<sema::Namespace, Symbol, sema::Binding>> definitions;
    bool canJoin = program_.modules[scope_.module].isBlock;
    for (const syntax::Stmt& statement : block().statements) {
      const auto* item = statement.as<syntax::ItemStmt>();
      if (item == nullptr || item->item->as<syntax::ImplItem>() != nullptr) continue;
      const syntax::Name name = declaredName(*item->item);
      // Imports and a trait's methods are seen only from inside their block.
      if (!name || item->item->as<syntax::TraitItem>() != nullptr) canJoin = false;
      for (const sema::Namespace space : {sema::Namespace::Types, sema::Namespace::Values}) {
        const auto binding = names.findDefinition(module, space, name.symbol);
        if (!binding) continue;
        if (names.findInModule(scope_.module, space, name)) canJoin = false;
        definitions.emplace_back(space, name.symbol, *binding);
      }
    }
    if (!canJoin) {
      scope_.module = module;
      return;
    }
    for (const auto& [space, name, binding] : definitions)
      names.define(scope_.module, space, name, binding);
  }

  ir::Expr* callSession(ir::Builder& build, std::string_view name, ir::LocalId tuple) {
    ir::Expr* lent = build.lend(build.read(tuple));
    const ir::Parameter parameter{lent->type, true};
    return build.call(
        sema::declareCFunction(program_, declaration(name), {&parameter, 1}, ir::kUnit), {},
        {lent});
  }

  ir::FunctionId makeLoadingEntry(ir::FunctionId function) {
    ir::Body body;
    ir::Builder build(program_, body, body_->span);
    const ir::TypeId tupleType = tupleOf(program_, scope_.variables);
    const ir::LocalId tuple = build.temporary(tupleType);
    // Each is moved out, so that an array stays unshared and changes in place.
    std::vector<ir::Expr*> arguments;
    for (const Variable& variable : scope_.variables) {
      ir::Expr* place = build.lend(build.field(build.read(tuple), arguments.size()));
      arguments.push_back(build.make(
          variable.type,
          ir::IntrinsicCall{ir::Intrinsic::Replace, program_.types.list({&variable.type, 1}),
                            build.list({place, build.vacant(variable.type)})}));
    }
    body.root = build.block(
        {build.let(tuple, build.vacant(tupleType)), callSession(build, kLoadVariables, tuple),
         build.call(function, {}, arguments)},
        build.integer(0));
    return sema::addEntry(program_, declaration("{entry}"), std::move(body));
  }

  void collectNames(syntax::Node node, std::vector<Variable>& names) const {
    const auto* pattern = std::get_if<const syntax::Pattern*>(&node);
    if (pattern == nullptr) return;
    if (const auto* named = (*pattern)->as<syntax::NamePattern>()) {
      names.push_back(
          {.name = named->name.symbol, .span = named->name.span, .isMutable = named->isMut});
    }
    syntax::forEachChild(node, [&](syntax::Node child) { collectNames(child, names); });
  }

  // Each with its local.
  std::vector<std::pair<Variable, ir::LocalId>> variablesAtEnd(const ir::Body& body) const {
    std::vector<Variable> declared = scope_.variables;
    for (const syntax::Stmt& statement : block().statements) {
      if (const auto* let = statement.as<syntax::LetStmt>()) collectNames(let->pattern, declared);
    }
    HashMap<std::pair<Symbol, SourceOffset>, ir::LocalId> locals;
    for (const ir::LocalId id : body.locals.ids())
      locals.emplace(std::pair(body.locals[id].name, body.locals[id].span.begin), id);

    std::vector<std::pair<Variable, ir::LocalId>> kept;
    HashSet<Symbol> seen;
    // The last variable of a name hides the others.
    for (Variable& variable : std::views::reverse(declared)) {
      // A name in a pattern has no local if it is a constant or a variant.
      const auto local = locals.find({variable.name, variable.span.begin});
      if (local == locals.end() || !seen.insert(variable.name).second) continue;
      variable.type = body.locals[local->second].type;
      if (body.locals[local->second].storage == ir::Storage::Owned)
        kept.emplace_back(variable, local->second);
    }
    std::ranges::reverse(kept);
    return kept;
  }

  // Later entries take every variable to have a value, and must be able to go back to it.
  void requireValues(const ir::Body& body) {
    const BitSet unassigned = sema::unassignedAtEnd(body);
    for (const auto& [variable, local] : variablesAtEnd(body)) {
      if (program_.moveOnly.of(variable.type, {}) != ir::Copying::Free) {
        phases_.items.diagnostics
            .report(Diag::UseAfterMove, variable.span,
                    "`{}` is move-only, so it cannot outlast its entry",
                    ir::typeName(program_, variable.type))
            .help("use it inside a block or a function");
      }
      if (!unassigned.contains(local.index)) continue;
      phases_.items.diagnostics
          .report(Diag::UsedBeforeAssignment, variable.span,
                  "`{}` must have its value by the end of the entry",
                  program_.symbols.text(variable.name))
          .help("assign to it on the same line");
    }
  }

  // Prints `VALUE: TYPE`.
  ir::Expr* printValue(ir::Builder& build, ir::LocalId value, ir::TypeId type) {
    const ir::LocalId text = build.temporary(program_.stringType());
    const auto out = [&] { return build.lend(build.read(text)); };
    const bool canShow = phases_.items.solver.prove(type, program_.known(ir::KnownTrait::Show)) ==
                         sema::Proof::Holds;
    const std::string ending =
        fmt::format("{}: {}\n", canShow ? "" : "_", ir::typeName(program_, type));
    return build.block(
        {build.let(text, build.call(ir::KnownFunction::NewText, {}, {})),
         canShow ? build.call(ir::KnownFunction::Write, {type}, {build.read(value), out()})
                 : build.unit(),
         build.call(ir::KnownFunction::PushText, {}, {out(), build.text(ending)}),
         build.call(ir::KnownFunction::Print, {}, {build.read(text)})});
  }

  void addEpilogue(ir::FunctionId function) {
    ir::Body body = program_.requireBody(function).body;
    ir::Builder build(program_, body, body_->span);
    std::vector<ir::Expr*> statements;
    if (const auto* root = body.root->as<ir::Block>())
      statements.assign(root->statements.begin(), root->statements.end());

    const auto kept = variablesAtEnd(body);
    scope_ = {scope_.module};
    std::vector<ir::Expr*> values;
    for (const auto& [variable, local] : kept) {
      if (variable.name != valueName_) {
        scope_.variables.push_back(variable);
        values.push_back(build.read(local));
        continue;
      }
      scope_.valueType = variable.type;
      if (variable.type != ir::kUnit && variable.type != ir::kNever)
        statements.push_back(printValue(build, local, variable.type));
    }
    ir::Expr* all = build.tuple(values);
    const ir::LocalId tuple = build.temporary(all->type);
    statements.insert(statements.end(),
                      {build.let(tuple, all), callSession(build, kKeepVariables, tuple)});
    body.root = build.block(statements);
    program_.setBody(function, std::move(body));
  }

  const Compiler::Phases& phases_;
  ir::Program& program_;
  Scope& scope_;
  Symbol valueName_ = program_.symbols.intern("{value}");
  syntax::Body* body_ = nullptr;
};

}  // namespace

ir::TypeId tupleOf(const ir::Program& program, std::span<const Variable> variables) {
  std::vector<ir::TypeId> types;
  for (const Variable& variable : variables) types.push_back(variable.type);
  return program.types.tuple(types);
}

ir::FunctionId compile(const Compiler::Phases& phases, FileId file, Scope& scope) {
  return SnippetCompiler(phases, scope).compile(file);
}

}  // namespace sprout::driver::snippet
