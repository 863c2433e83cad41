#include "driver/compile/compilation.h"

#include <algorithm>
#include <list>

#include "driver/compile/needed_modules.h"
#include "driver/system/deferred_llvm.h"
#include "driver/system/library_loader.h"
#include "driver/system/sources.h"
#include "host/error.h"
#include "host/files/read.h"
#include "host/files/streams.h"
#include "host/process/parallel.h"
#include "runtime/abi/cores.h"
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

}  // namespace

CompilerOptions basicOptions(const Invocation& invocation) {
  CompilerOptions options;
  for (const auto& [name, text] : runtime::standardModules()) {
    options.standardLibrary.push_back({name, text});
  }
  options.depthLimit = invocation.depthLimit.value_or(options.depthLimit);
  return options;
}

void addImports(Compiler& compiler, const Invocation& invocation, const FileReader& readFile) {
  for (const std::string& path : invocation.primitiveFiles) {
    const FileContents contents = readFile(path);
    if (!contents.text) throw host::ReadError(path, contents.failure);
    try {
      for (const PrimitiveExtension& primitive : parsePrimitives(*contents.text))
        compiler.register_primitive(primitive);
    } catch (const BadPrimitive& error) {
      host::fail("{}: {}", path, error.what());
    }
  }
  compiler.addLibraries(invocation.libraries);
}

Compilation::Compilation(Invocation invocation, Warnings warnings, Library library)
    : invocation_(std::move(invocation)),
      library_(invocation_.libraries.empty() && invocation_.primitiveFiles.empty() &&
                       invocation_.crates.size() == 1
                   ? library
                   : Library::Whole),
      warnings_(warnings),
      cLibraries_(invocation_.sharedLibraries, invocation_.libraryFolders) {}

FileContents Compilation::read(const std::string& path) {
  FileContents contents = tryReadSource(path);
  filesRead_[path] = digestOf(contents);
  return contents;
}

std::string Compilation::textOf(const CrateSource& source) {
  if (source.text) return *source.text;
  FileContents contents = read(source.crate.file());
  if (!contents.text) throw host::ReadError(source.crate.file(), contents.failure);
  return std::move(*contents.text);
}

CompilerOptions Compilation::compilerOptions() {
  CompilerOptions options = basicOptions(invocation_);
  options.readFile = std::bind_front(&Compilation::read, this);
  options.hasSymbol = [this](const std::string& symbol) {
    cFunctions_.insert(symbol);
    return ownFunctions_.contains(symbol) || cLibraries_.use(symbol) != nullptr;
  };
  options.keepsTestItems = invocation_.keepsTestItems;
  options.makesLibrary = invocation_.makesLibrary || invocation_.emit == Stage::Metadata;
  if (invocation_.emit == Stage::Rust) options.observer = &recording_;
  options.tracing = invocation_.tracing;
  options.countsCopies = invocation_.countsCopies;
  options.onPhaseEnd = [this](std::string_view phase) { endPhase(phase); };
  return options;
}

bool Compilation::checkSource() {
  std::string text = textOf(invocation_.crates.back());
  const Crate root = withModulesBesideScript(invocation_.crates.back().crate, text);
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

bool Compilation::checkWith(CompilerOptions options, const Crate& root, std::string text) {
  compiler_ = &makeLastingCompiler(std::move(options));
  addImports(*compiler_, invocation_, std::bind_front(&Compilation::read, this));
  for (const CrateSource& source :
       std::span(invocation_.crates).first(invocation_.crates.size() - 1))
    earlierRoots_.push_back(compiler_->addCrate(source.crate, textOf(source)));
  return compiler_->check(root, std::move(text));
}

std::string Compilation::diagnosticsText(Warnings warnings) const {
  return renderDiagnostics(compiler_->diagnostics(), compiler_->program().sources,
                           {invocation_.style.format, invocation_.style.color,
                            warnings == Warnings::Show, warnings == Warnings::LostWritesOnly});
}

void Compilation::printDiagnostics() const { host::writeStderr(diagnosticsText(warnings_)); }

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
  if (program_) program_->instances = {};  // It finds its own, and can use the memory.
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
  std::ranges::copy(invocation_.projectFiles, std::back_inserter(paths));
  paths.push_back(invocation_.crates.back().crate.file());
  for (const auto& [path, digest] : filesRead_) paths.push_back(path);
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
  options.leaksMemory = true;
  options.parts.size = invocation_.partSize.value_or(options.parts.size);
  options.parts.forEach = [](std::size_t count, const codegen::PartOptions::Work& work) {
    host::parallelFor(count, availableCores(), work);
  };
  const Cache cache(invocation_.usesCache);
  options.parts.remember = [&](Digest key, const codegen::PartOptions::Maker& make) {
    if (std::optional<std::string> object = cache.find(key)) return std::move(*object);
    std::string object = make();
    cache.store(key, object);
    return object;
  };
  return codegen::emit(*program_, options, output);
}

void Compilation::endPhase(std::string_view phase) {
  if (!invocation_.timings) return;
  const std::chrono::duration<double, std::milli> time = Clock::now() - phaseStart_;
  host::writeStderr(fmt::format("{:10.3f} ms  {}\n", time.count(), phase));
  phaseStart_ = Clock::now();
}

}  // namespace sprout::driver
