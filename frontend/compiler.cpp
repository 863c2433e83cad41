#include "frontend/compiler.h"

#include <map>
#include <utility>

#include "frontend/base/support/internal_error.h"
#include "frontend/ir/clone.h"
#include "frontend/ir/printer.h"
#include "frontend/passes/copies/copy_sites.h"
#include "frontend/passes/copies/copy_warnings.h"
#include "frontend/passes/instances/mangler.h"
#include "frontend/passes/normal_body.h"
#include "frontend/passes/ownership.h"
#include "frontend/sema/foreign/extensions.h"
#include "frontend/sema/library/libraries.h"
#include "frontend/sema/lower/body_compiler.h"
#include "frontend/sema/lower/entry.h"
#include "frontend/sema/moves/destroy.h"
#include "frontend/sema/resolve/declarer.h"
#include "frontend/sema/resolve/signatures.h"
#include "frontend/sema/traits/derive.h"
#include "frontend/sema/traits/dyn_functions.h"

namespace sprout {

class Compiler::State : public ir::Program::Supplier {
 public:
  explicit State(CompilerOptions given) : options(std::move(given)) {
    declarer.declareStandardLibrary(options.standardLibrary);
    library = resolveDeclared();
    requireSoundLibrary(0);
    sema::markStandardExtensions(program);
    items.observer = options.observer;
    if (options.makesLibrary) bodies.keepBodiesForLibrary();
    if (items.observer != nullptr) items.observer->started(items);
    endPhase("library");
  }

  sema::Declared resolveDeclared() {
    sema::Declared added = std::exchange(declarer.declared(), {});
    sema::resolveSignatures(items, added);
    return added;
  }

  // Each crate is done before the next begins, so none depends on what a later one defines.
  void compileCrate(const Crate& crate, std::string text, syntax::TestItems testItems) {
    diagnostics.keepWarnings(crate.showsWarnings);
    rootFile = program.sources.add(crate.path, std::move(text), crate.location);
    const std::size_t earlierTests = items.tests.size();
    root = declarer.declareCrate(rootFile, crate.name.empty() ? "crate" : crate.name, testItems);
    crates[crate.name] = root;
    items.names.addCrate(root);
    for (const std::string& name : crate.dependencies)
      items.names.addDependency(root, crates.at(name));
    if (!crate.package.empty()) packages[crate.package].push_back(root);
    items.solver.setPackage(crate.package.empty() ? std::vector{root} : packages[crate.package]);
    if (mentions("File")) sema::admitFiles(program);
    endPhase("parse");

    declared = resolveDeclared();
    sema::checkDefinitions(items, declared, sema::implsForExtensions(libraries));
    for (const sema::Test& test : std::span(items.tests).subspan(earlierTests))
      sema::checkTestParameters(items, test.function);
    main = crate.name.empty() && !options.makesLibrary ? sema::findMain(items, root)
                                                       : ir::FunctionId();
    endPhase("resolve");

    bodies.compileAll(declared);
    // A body with an error is not looked at whole, and may be what uses an import.
    diagnostics.keepWarnings(crate.showsWarnings && !diagnostics.hasErrors());
    items.names.warnOfUnusedImports();
    if (crate.showsWarnings && !diagnostics.hasErrors()) examineCopies();
    diagnostics.keepWarnings(true);
    endPhase("check");
  }

  void examineCopies() {
    // Closures are not among the declared functions, and have the module of their parent.
    std::vector<ir::FunctionId> own;
    for (const ir::FunctionId id : program.functions.ids()) {
      const ir::Function& function = program.functions[id];
      if (program.hasBody(id) && !function.panicsAtCaller &&
          program.modules[function.module].root == root)
        own.push_back(id);
    }
    ir::warnOfRepeatedCopies(program, layouts, own, main, diagnostics);
    if (!options.countsCopies) return;
    for (const ir::FunctionId id : own) ir::markCopySites(program, program.requireBody(id).body);
  }

  void supplyBody(ir::FunctionId function) override {
    if (program.functions[function].kind == ir::FunctionKind::Derived) {
      program.setBody(function, sema::deriveBody(program, function));
      return;
    }
    const std::size_t errors = diagnostics.errorCount();
    bodies.compileFunction(function);
    requireSoundLibrary(errors);
  }

  const ir::Expr* constantValue(ir::ConstantId constant) override {
    return bodies.constantValue(constant, program.constants[constant].span);
  }

  ir::ImplChoice implFor(ir::TraitRef trait) override {
    const bool isTraced = trait.trait == program.known(ir::KnownTrait::Traced);
    if (!isTraced && trait.trait != program.known(ir::KnownTrait::Destroy))
      return items.solver.implFor(trait);
    const ir::TypeId self = trait.self();
    ir::ImplId& impl = (isTraced ? tracedImpls : destroyImpls).grownTo(self);
    if (!impl)
      impl = isTraced ? sema::makeTracedImpl(program, items.solver, self)
                      : sema::makeDestroyImpl(program, self);
    return {impl};
  }

  ir::FunctionId dynFunction(ir::Instance member) override { return dynFunctions.find(member); }

  std::optional<CheckedProgram> prepare(ir::FunctionId entry) {
    if (!entry) return std::nullopt;
    auto instances =
        ir::collectInstances(program, layouts, {&entry, 1}, options.depthLimit, diagnostics);
    endPhase("collect");
    if (!instances || !findSymbols(instances->foreignFunctions)) return std::nullopt;
    return CheckedProgram{program, layouts, entry, std::move(*instances)};
  }

  bool findSymbols(std::span<const ir::FunctionId> functions) {
    HashSet<ir::FunctionId> seen;
    for (const ir::FunctionId id : functions) {
      const std::string symbol(program.symbols.text(program.functions[id].linkName));
      if (!seen.insert(id).second || (options.hasSymbol && options.hasSymbol(symbol))) continue;
      diagnostics
          .report(Diag::MissingSymbol, program.functions[id].span,
                  "cannot find the C function `{}`", symbol)
          .help("name its library with `-l NAME`, and that library's folder with `-L DIR`");
    }
    return !diagnostics.hasErrors();
  }

  void requireSoundLibrary(std::size_t errorsBefore) const {
    if (diagnostics.errorCount() == errorsBefore) return;
    std::string errors;
    for (const Diagnostic* error : diagnostics.sorted()) {
      if (severityOf(error->kind) != Severity::Error) continue;
      const Position at = program.sources.position(error->span.begin);
      errors += fmt::format("\n{}:{}:{}: {}", program.sources.file(at.file).path, at.line,
                            at.column, error->message);
    }
    internalError("the standard library has errors:{}", errors);
  }

  // The crate's files are the last ones, from its root on.
  bool mentions(std::string_view word) const {
    for (FileId file = rootFile; file.index < program.sources.fileCount(); ++file.index) {
      if (program.sources.file(file).text.find(word) != std::string_view::npos) return true;
    }
    return false;
  }

  void endPhase(std::string_view phase) const {
    if (options.onPhaseEnd) options.onPhaseEnd(phase);
  }

  CompilerOptions options;
  Diagnostics diagnostics;
  ir::Program program{*this};
  ir::Layouts layouts{program};
  sema::Items items{program, diagnostics};
  sema::Declarer declarer{items, options.readFile};
  sema::BodyCompiler bodies{items, options.tracing};
  IdVector<ir::TypeId, ir::ImplId> tracedImpls;
  IdVector<ir::TypeId, ir::ImplId> destroyImpls;
  sema::DynFunctions dynFunctions{program, layouts};
  sema::Declared library;
  sema::Libraries libraries{items, bodies, options.readFile};
  std::map<std::string, ir::ModuleId> crates;                 // By name.
  std::map<std::string, std::vector<ir::ModuleId>> packages;  // The roots of each.

  // Of the latest crate.
  FileId rootFile;
  ir::ModuleId root;
  sema::Declared declared;
  ir::FunctionId main;
};

Compiler::Compiler(CompilerOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Compiler::~Compiler() = default;

sema::Items& Compiler::items() { return state_->items; }
ir::Program& Compiler::program() { return state_->program; }
ir::Layouts& Compiler::layouts() { return state_->layouts; }
const Diagnostics& Compiler::diagnostics() const { return state_->diagnostics; }

ir::TypeId Compiler::register_primitive(const PrimitiveExtension& primitive) {
  return program().types.data(sema::registerExtension(state_->items, primitive));
}

void Compiler::addLibraries(std::span<const ExternLibrary> libraries) {
  if (!libraries.empty()) sema::admitFiles(program());
  sema::loadLibraries(state_->libraries, libraries);
}

std::string Compiler::writeLibrary(const std::string& path) {
  return sema::writeLibrary(state_->libraries, state_->root, state_->declared, path);
}

ir::ModuleId Compiler::addCrate(const Crate& crate, std::string text) {
  // Its generic code may yet be given a file.
  sema::admitFiles(program());
  state_->compileCrate(crate, std::move(text), syntax::TestItems::DropAll);
  return state_->root;
}

bool Compiler::check(const Crate& crate, std::string text) {
  using enum syntax::TestItems;
  state_->compileCrate(crate, std::move(text), state_->options.keepsTestItems ? Keep : DropHelpers);
  return !state_->diagnostics.hasErrors();
}

std::optional<CheckedProgram> Compiler::prepareMain() {
  State& state = *state_;
  if (!state.main) {
    const SourceOffset start = state.program.sources.file(state.rootFile).start;
    state.diagnostics
        .report(Diag::MissingMain, {start, start}, "this program has no `main` function")
        .help("add `fn main() {{ … }}`");
    return std::nullopt;
  }
  return state.prepare(sema::makeEntry(state.program, state.main));
}

std::optional<CheckedProgram> Compiler::prepareTests(std::span<const ir::FunctionId> tests) {
  return state_->prepare(sema::makeTestEntry(state_->items, tests));
}

std::optional<CheckedProgram> Compiler::prepareEntry(
    const std::function<ir::FunctionId(const Phases&)>& makeEntry) {
  State& state = *state_;
  return state.prepare(makeEntry({state.items, state.declarer, state.bodies, state.root}));
}

bool Compiler::checkStandardLibrary() {
  sema::checkDefinitions(state_->items, state_->library);
  state_->bodies.compileAll(state_->library);
  return !state_->diagnostics.hasErrors();
}

std::string Compiler::printIr() {
  ir::Program& program = state_->program;
  const ir::OwnershipRules rules{.needsDrop = [&](ir::TypeId type) {
    return program.types[type].hasParameter || !state_->layouts.of(type).isTrivial;
  }};
  ir::Mangler mangler(program);
  std::string text;
  for (const ir::FunctionId id : program.functions.ids()) {
    const ir::Function& function = program.functions[id];
    if (function.panicsAtCaller || !program.hasBody(id)) continue;
    const ir::Instance generic{id, program.identityArguments(function.generics)};
    ir::Body body = ir::cloneBody(program, ir::normalBody(program, id), generic.arguments);
    ir::markOwnership(program, body, rules);
    ir::printFunction(program, mangler.name(generic), body, text);
  }
  return text;
}

}  // namespace sprout
