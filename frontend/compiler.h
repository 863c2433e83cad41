#pragma once

// The frontend as a whole: text goes in, and a checked program or diagnostics come out. All state
// lives in this object, and it touches no file itself.

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/diagnostics/diagnostic.h"
#include "frontend/foreign/primitive_extension.h"
#include "frontend/instances/collector.h"
#include "frontend/ir/program.h"
#include "frontend/layout/layout.h"
#include "frontend/library/library_file.h"
#include "frontend/lower/tracing.h"
#include "frontend/resolve/observer.h"
#include "frontend/source/module_files.h"

namespace sprout {

namespace sema {
struct SnippetScope;
}

struct CompilerOptions {
  std::vector<StandardFile> standardLibrary;
  FileReader readFile;
  // Whether the C function will be there to call. Optional, for programs that call none.
  std::function<bool(const std::string& symbol)> hasSymbol;
  std::uint32_t depthLimit = ir::kDefaultDepthLimit;
  bool makesLibrary = false;
  sema::Tracing tracing = sema::Tracing::Off;
  sema::Observer* observer = nullptr;  // Optional.
  // Told of each phase as it ends. Optional.
  std::function<void(std::string_view phase)> onPhaseEnd;
};

// A program that has passed every check, with what an engine needs to start it.
struct CheckedProgram {
  ir::Program& program;
  ir::Layouts& layouts;
  ir::FunctionId entry;  // `fn() -> i64`, the exit status.
  ir::InstanceTable instances;
};

class Compiler {
 public:
  explicit Compiler(CompilerOptions options);
  ~Compiler();

  // Adds an extension type, before `check`. Throws BadPrimitive.
  // NOLINTNEXTLINE(readability-identifier-naming): the documented name.
  ir::TypeId register_primitive(const PrimitiveExtension& primitive);

  // Also before `check`. It reads them through `readFile`, and throws BadLibrary.
  void addLibraries(std::span<const ExternLibrary> libraries);

  // Parses and checks the root file and its modules. False if there were errors.
  bool check(std::string path, std::string text);
  // After a `check` without errors: finds `main` and collects what it reaches.
  std::optional<CheckedProgram> prepareMain();
  // The same for one or more `#[test]` functions: see lower/entry.h.
  std::optional<CheckedProgram> prepareTests(std::span<const ir::FunctionId> tests);
  // The same for an entry of a REPL, which it checks first: see snippet/snippet.h.
  std::optional<CheckedProgram> prepareSnippet(std::string path, std::string text,
                                               sema::SnippetScope& scope);
  // Likewise, with `makesLibrary`: the bytes of the `.sprlib` that is to be stored at `path`.
  std::string writeLibrary(const std::string& path);
  // Checks the bodies of the standard library that nothing has asked for yet. False on errors.
  bool checkStandardLibrary();

  // The text of `--emit ir`: the program's own functions, generic, with their ownership marks.
  std::string printIr();

  ir::Program& program();
  ir::Layouts& layouts();
  const Diagnostics& diagnostics() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sprout
