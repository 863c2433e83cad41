#include "driver/compile/compilation.h"

#include <filesystem>
#include <list>

#include "driver/compile/needed_modules.h"
#include "driver/system/deferred_llvm.h"
#include "driver/system/library_loader.h"
#include "driver/system/sources.h"
#include "host/error.h"
#include "host/files/streams.h"
#include "runtime/embed/embedded_files.h"

namespace sprout::driver {
namespace {

// In a larger file, looking for the modules that it names takes as long as reading them all.
constexpr std::size_t kLargestForChosenModules = 128 << 10;

// Never freed: the process is about to end, and that frees a large program much faster.
Compiler& makeLastingCompiler(CompilerOptions options) {
  static auto& compilers = *new std::list<Compiler>;
  return compilers.emplace_back(std::move(options));
}

// A script is often installed as a symbolic link, and its modules stay beside the real file.
std::string followLink(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_symlink(path, error)) return path;
  const std::string real = std::filesystem::canonical(path, error);
  return error ? path : real;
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

Compilation::Compilation(const Invocation& invocation, Warnings warnings, Library library)
    : invocation_(invocation),
      library_(invocation.libraries.empty() && invocation.primitiveFiles.empty() ? library
                                                                                 : Library::Whole),
      style_{invocation.style.format, invocation.style.color, warnings == Warnings::Show,
             warnings == Warnings::LostWritesOnly},
      inputs_(invocation.paths),
      cLibraries_(invocation.sharedLibraries, invocation.libraryFolders) {
  inputs_.insert(inputs_.end(), invocation.primitiveFiles.begin(), invocation.primitiveFiles.end());
}

CompilerOptions Compilation::compilerOptions() {
  CompilerOptions options = basicOptions(invocation_);
  options.readFile = [this](const std::string& path) {
    inputs_.push_back(path);
    return tryReadSource(path);
  };
  options.hasSymbol = [this](const std::string& symbol) {
    return ownFunctions_.contains(symbol) || cLibraries_.use(symbol) != nullptr;
  };
  options.makesLibrary = invocation_.makesLibrary || invocation_.emit == Stage::Metadata;
  if (invocation_.emit == Stage::Rust) options.observer = &recording_;
  options.tracing = invocation_.tracing;
  options.countsCopies = invocation_.countsCopies;
  options.onPhaseEnd = [this](std::string_view phase) { endPhase(phase); };
  return options;
}

bool Compilation::checkSource() {
  if (invocation_.paths.empty()) return checkWith(compilerOptions(), "<0>", "");
  const std::string& path = invocation_.paths.front();
  std::string text = readSource(path);
  const std::string root = text.starts_with("#!") ? followLink(path) : path;
  if (library_ == Library::AsNeeded && text.size() <= kLargestForChosenModules) {
    CompilerOptions options = compilerOptions();
    options.standardLibrary = neededModules(options.standardLibrary, text);
    const bool isWhole = options.standardLibrary.size() == runtime::standardModules().size();
    const bool isSound = checkWith(std::move(options), root, text);
    // After an error the advice may name anything, so the check is done again.
    if (isSound || isWhole) return isSound;
    recording_ = {};
  }
  return checkWith(compilerOptions(), root, std::move(text));
}

bool Compilation::checkWith(CompilerOptions options, const std::string& root, std::string text) {
  compiler_ = &makeLastingCompiler(std::move(options));
  addImports(*compiler_, invocation_);
  return compiler_->check(root, std::move(text));
}

void Compilation::printDiagnostics() const {
  host::writeStderr(
      renderDiagnostics(compiler_->diagnostics(), compiler_->program().sources, style_));
}

CheckedProgram* Compilation::check(const Preparation& prepare) {
  if (checkSource()) {
    if (auto prepared = prepare(*compiler_)) program_.emplace(std::move(*prepared));
  }
  printDiagnostics();
  if (!program_) return nullptr;
  linkPlan_ = cLibraries_.plan();
  return &*program_;
}

bool Compilation::checkLibrary() {
  const bool isSound = checkSource();
  printDiagnostics();
  return isSound;
}

std::unique_ptr<interp::Interpreter> Compilation::makeInterpreter() {
  const interp::Mode mode = invocation_.plain ? interp::Mode::Plain : interp::Mode::Fast;
  auto interpreter =
      std::make_unique<interp::Interpreter>(compiler_->program(), compiler_->layouts(), mode);
  loadLibraries(linkPlan_);
  interpreter->linkWith([this](const std::string& symbol) -> void* {
    if (const auto own = ownFunctions_.find(symbol); own != ownFunctions_.end()) return own->second;
    const codegen::LibraryFile* library = cLibraries_.use(symbol);
    return library != nullptr ? findFunction(*library, symbol) : nullptr;
  });
  return interpreter;
}

void Compilation::useAllLibraries() {
  cLibraries_.useAll();
  linkPlan_ = cLibraries_.plan();
}

Words Compilation::inputs() const {
  Words paths = cLibraries_.filesRead();
  paths.insert(paths.begin(), inputs_.begin(), inputs_.end());
  return paths;
}

std::string Compilation::writeTwin() {
  if (invocation_.tracing != sema::Tracing::Off)
    host::fail("this program has no Rust twin: a twin cannot be traced");
  try {
    return twin::writeTwin(recording_, *program_);
  } catch (const twin::Unsupported& error) {
    host::fail("this program has no Rust twin: {}", error.what());
  }
}

std::string Compilation::generate(codegen::Output output) {
  runDeferredConstructors();
  codegen::Options options = codegen::Options::atLevel(invocation_.optimisationLevel);
  if (invocation_.sharesGenerics) options.generics = codegen::Generics::Shared;
  options.targetCpu = invocation_.targetCpu;
  options.linkPlan = linkPlan_;
  options.describesSource = invocation_.describesSource;
  options.bisectLimit = invocation_.bisectLimit;
  options.onPhaseEnd = [this](std::string_view phase) { endPhase(phase); };
  return codegen::emit(*program_, options, output);
}

void Compilation::endPhase(std::string_view phase) {
  if (!invocation_.timings) return;
  const std::chrono::duration<double, std::milli> time = Clock::now() - phaseStart_;
  host::writeStderr(fmt::format("{:10.3f} ms  {}\n", time.count(), phase));
  phaseStart_ = Clock::now();
}

}  // namespace sprout::driver
