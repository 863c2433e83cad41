#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "codegen/codegen.h"
#include "driver/cli/invocation.h"
#include "driver/system/shared_libraries.h"
#include "frontend/compiler.h"
#include "interp/interpreter.h"

namespace sprout::driver {

// The standard library and the limits, but no way yet to read a file.
CompilerOptions basicOptions(const Invocation& invocation);
// The extension types and libraries that the invocation names.
void addImports(Compiler& compiler, const Invocation& invocation);

// Takes the file that an invocation names through the compiler, with its options.
class Compilation {
 public:
  enum class Warnings : std::uint8_t { Show, Hide };

  Compilation(const Invocation& invocation, Warnings warnings);

  using Preparation = std::function<std::optional<CheckedProgram>(Compiler&)>;

  // Checks the program, prepares its entry and prints its diagnostics. Null if there were errors.
  CheckedProgram* check(const Preparation& prepare = &Compiler::prepareMain);
  // The same for a program that needs no entry. Without a file, that is empty.
  bool checkLibrary();
  // These follow a check without errors.
  std::string writeLibrary(const std::string& path) { return compiler_.writeLibrary(path); }
  std::string printIr() { return compiler_.printIr(); }
  std::string generate(codegen::Output output);
  std::unique_ptr<interp::Interpreter> makeInterpreter();

  void printDiagnostics() const;
  Compiler& compiler() { return compiler_; }
  SharedLibraries& sharedLibraries() { return sharedLibraries_; }
  // The files read so far.
  const Words& inputs() const { return inputs_; }

 private:
  using Clock = std::chrono::steady_clock;

  CompilerOptions compilerOptions();
  bool checkSource();
  void endPhase(std::string_view phase);

  const Invocation& invocation_;
  RenderOptions style_;
  Words inputs_;
  Clock::time_point phaseStart_ = Clock::now();
  SharedLibraries sharedLibraries_;
  Compiler& compiler_;
  std::optional<CheckedProgram> program_;
};

}  // namespace sprout::driver
