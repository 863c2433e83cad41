#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "codegen/codegen.h"
#include "codegen/link/c_libraries.h"
#include "driver/cache/cache.h"
#include "driver/cli/invocation.h"
#include "frontend/compiler.h"
#include "interp/interpreter.h"
#include "twin/twin.h"

namespace sprout::driver {

// The standard library and the limits, but no way yet to read a file.
CompilerOptions basicOptions(const Invocation& invocation);
// The extension types and libraries that the invocation names.
void addImports(Compiler& compiler, const Invocation& invocation, const FileReader& readFile);

// Takes the crates of an invocation through the compiler, with its options.
class Compilation {
 public:
  enum class Warnings : std::uint8_t { Show, LostWritesOnly, Hide };

  // How much of the standard library is read: see needed_modules.h.
  enum class Library : std::uint8_t { AsNeeded, Whole };

  Compilation(Invocation invocation, Warnings warnings, Library library = Library::AsNeeded);

  using Preparation = std::function<std::optional<CheckedProgram>(Compiler&)>;

  // Checks the program, prepares its entry and prints its diagnostics. Null if there were errors.
  CheckedProgram* check(const Preparation& prepare = &Compiler::prepareMain);
  // The same for a program that needs no entry.
  bool checkLibrary();
  // These follow a check without errors.
  std::string writeLibrary(const std::string& path) { return compiler_->writeLibrary(path); }
  std::string printIr() { return compiler_->printIr(); }
  std::string writeTwin();
  std::string generate(codegen::Output output);
  // Also loads the C libraries. No code can be generated afterwards.
  std::unique_ptr<interp::Interpreter> makeInterpreter();

  // These two are for the REPL, which compiles more code after it has made its interpreter.
  void useAllLibraries();
  // Adds a C function of this process, which is found before those of the libraries.
  void defineFunction(std::string_view name, void* address) {
    ownFunctions_.emplace(name, address);
  }

  std::string diagnosticsText(Warnings warnings) const;
  void printDiagnostics() const;
  Compiler& compiler() { return *compiler_; }
  // The files read so far.
  Words inputs() const;
  // Those that the frontend has asked for, with their contents at that time.
  const std::map<std::string, Digest>& filesRead() const { return filesRead_; }
  const std::set<std::string>& cFunctions() const { return cFunctions_; }
  // The root module of each crate but the last.
  std::span<const ir::ModuleId> earlierRoots() const { return earlierRoots_; }

 private:
  using Clock = std::chrono::steady_clock;

  CompilerOptions compilerOptions();
  bool checkSource();
  bool checkWith(CompilerOptions options, const Crate& root, std::string text);
  FileContents read(const std::string& path);
  std::string textOf(const CrateSource& source);
  void endPhase(std::string_view phase);

  const Invocation invocation_;
  Library library_;
  Warnings warnings_;
  std::map<std::string, Digest> filesRead_;
  std::set<std::string> cFunctions_;
  std::vector<ir::ModuleId> earlierRoots_;
  Clock::time_point phaseStart_ = Clock::now();
  codegen::CLibraries cLibraries_;
  codegen::LinkPlan linkPlan_;
  std::map<std::string, void*> ownFunctions_;
  twin::Recording recording_;
  Compiler* compiler_ = nullptr;  // Set by the check.
  std::optional<CheckedProgram> program_;
};

}  // namespace sprout::driver
