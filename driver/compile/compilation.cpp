#include "driver/compile/compilation.h"

#include "driver/system/deferred_llvm.h"
#include "driver/system/sources.h"
#include "host/error.h"
#include "host/files/streams.h"
#include "runtime/embed/embedded_files.h"

namespace sprout::driver {
namespace {

// Never freed: the process is about to end, and that frees a large program much faster.
Compiler& makeLastingCompiler(CompilerOptions options) {
  [[gnu::used]] static Compiler* reachable;  // For the leak sanitizer.
  reachable = new Compiler(std::move(options));
  return *reachable;
}

}  // namespace

CompilerOptions basicOptions(const Invocation& invocation) {
  CompilerOptions options;
  for (const auto& [name, text] : runtime::standardModules()) {
    options.standardLibrary.push_back({name, text});
  }
  options.depthLimit = invocation.depthLimit.value_or(options.depthLimit);
  return options;
}

void addImports(Compiler& compiler, const Invocation& invocation) {
  for (const std::string& path : invocation.primitiveFiles) {
    try {
      for (const PrimitiveExtension& primitive : parsePrimitives(readSource(path)))
        compiler.register_primitive(primitive);
    } catch (const BadPrimitive& error) {
      host::fail("{}: {}", path, error.what());
    }
  }
  compiler.addLibraries(invocation.libraries);
}

Compilation::Compilation(const Invocation& invocation, Warnings warnings)
    : invocation_(invocation),
      style_{invocation.style.format, invocation.style.color, warnings == Warnings::Show},
      inputs_(invocation.paths),
      sharedLibraries_(invocation.sharedLibraries, invocation.libraryFolders),
      compiler_(makeLastingCompiler(compilerOptions())) {
  inputs_.insert(inputs_.end(), sharedLibraries_.paths().begin(), sharedLibraries_.paths().end());
  inputs_.insert(inputs_.end(), invocation.primitiveFiles.begin(), invocation.primitiveFiles.end());
  addImports(compiler_, invocation);
}

CompilerOptions Compilation::compilerOptions() {
  CompilerOptions options = basicOptions(invocation_);
  options.readFile = [this](const std::string& path) {
    inputs_.push_back(path);
    return tryReadSource(path);
  };
  options.hasSymbol = [this](const std::string& symbol) {
    return sharedLibraries_.find(symbol) != nullptr;
  };
  options.makesLibrary = invocation_.makesLibrary || invocation_.emit == Stage::Metadata;
  options.tracing = invocation_.tracing;
  options.onPhaseEnd = [this](std::string_view phase) { endPhase(phase); };
  return options;
}

bool Compilation::checkSource() {
  if (invocation_.paths.empty()) return compiler_.check("<0>", "");
  return compiler_.check(invocation_.paths.front(), readSource(invocation_.paths.front()));
}

void Compilation::printDiagnostics() const {
  host::writeStderr(
      renderDiagnostics(compiler_.diagnostics(), compiler_.program().sources, style_));
}

CheckedProgram* Compilation::check(const Preparation& prepare) {
  if (checkSource()) {
    if (auto prepared = prepare(compiler_)) program_.emplace(std::move(*prepared));
  }
  printDiagnostics();
  return program_ ? &*program_ : nullptr;
}

bool Compilation::checkLibrary() {
  const bool isSound = checkSource();
  printDiagnostics();
  return isSound;
}

std::unique_ptr<interp::Interpreter> Compilation::makeInterpreter() {
  const interp::Mode mode = invocation_.plain ? interp::Mode::Plain : interp::Mode::Fast;
  auto interpreter =
      std::make_unique<interp::Interpreter>(compiler_.program(), compiler_.layouts(), mode);
  interpreter->linkWith(
      [this](const std::string& symbol) { return sharedLibraries_.find(symbol); });
  return interpreter;
}

std::string Compilation::generate(codegen::Output output) {
  runDeferredConstructors();
  codegen::Options options = codegen::Options::atLevel(invocation_.optimisationLevel);
  if (invocation_.sharesGenerics) options.generics = codegen::Generics::Shared;
  options.targetCpu = invocation_.targetCpu;
  options.sharedLibraries = sharedLibraries_.paths();
  options.describesSource = invocation_.describesSource;
  options.bisectLimit = invocation_.bisectLimit;
  options.onPhaseEnd = [this](std::string_view phase) { endPhase(phase); };

  try {
    return codegen::emit(*program_, options, output);
  } catch (const codegen::BuildError& error) {
    host::fail("{}", error.what());
  }
}

void Compilation::endPhase(std::string_view phase) {
  if (!invocation_.timings) return;
  const std::chrono::duration<double, std::milli> time = Clock::now() - phaseStart_;
  host::writeStderr(fmt::format("{:10.3f} ms  {}\n", time.count(), phase));
  phaseStart_ = Clock::now();
}

}  // namespace sprout::driver
