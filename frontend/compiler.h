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

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/source/module_files.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"
#include "frontend/passes/instances/checked_program.h"
#include "frontend/sema/foreign/primitive_extension.h"
#include "frontend/sema/library/library_file.h"
#include "frontend/sema/lower/tracing.h"
#include "frontend/sema/resolve/observer.h"

namespace sprout {

namespace sema {
class BodyCompiler;
class Declarer;
struct Items;
}  // namespace sema

struct CompilerOptions {
  std::vector<StandardFile> standardLibrary;
  FileReader readFile;
  // Whether the C function will be there to call. Optional, for programs that call none.
  std::function<bool(const std::string& symbol)> hasSymbol;
  std::uint32_t depthLimit = ir::kDefaultDepthLimit;
  bool makesLibrary = false;
  bool keepsTestItems = false;  // Those of the root crate that have `#[cfg(test)]`.
  sema::Tracing tracing = sema::Tracing::Off;
  bool countsCopies = false;
  sema::Observer* observer = nullptr;  // Optional.
  // Told of each phase as it ends. Optional.
  std::function<void(std::string_view phase)> onPhaseEnd;
};

class Compiler {
 public:
  // The phases that take more source after `check`.
  struct Phases {
    sema::Items& items;
    sema::Declarer& declarer;
    sema::BodyCompiler& bodies;
    ir::ModuleId root;
  };

  explicit Compiler(CompilerOptions options);
  ~Compiler();

  // Adds an extension type, before `check`. Throws BadPrimitive.
  // NOLINTNEXTLINE(readability-identifier-naming): the documented name.
  ir::TypeId register_primitive(const PrimitiveExtension& primitive);

  // Also before `check`. It reads them through `readFile`, and throws BadLibrary.
  void addLibraries(std::span<const ExternLibrary> libraries);

  // Parses and checks a crate that comes before the root: one that later ones use, or an example.
  // Returns its root module.
  ir::ModuleId addCrate(const Crate& crate, std::string text);

  // Parses and checks the root file and its modules. False if there were errors.
  bool check(const Crate& crate, std::string text);
  bool check(std::string path, std::string text) {
    return check(Crate{std::move(path)}, std::move(text));
  }
  // After a `check` without errors: finds `main` and collects what it reaches.
  std::optional<CheckedProgram> prepareMain();
  // The same for one or more `#[test]` functions: see lower/entry.h.
  std::optional<CheckedProgram> prepareTests(std::span<const ir::FunctionId> tests);
  // The same for an entry that a tool adds to the checked program, as the REPL does. `makeEntry`
  // gives an unset id after errors.
  std::optional<CheckedProgram> prepareEntry(
      const std::function<ir::FunctionId(const Phases&)>& makeEntry);
  // After such a `check` with `makesLibrary`: the bytes of the `.sprlib` that is to be stored at
  // `path`.
  std::string writeLibrary(const std::string& path);
  // Checks the bodies of the standard library that nothing has asked for yet. False on errors.
  bool checkStandardLibrary();

  // The text of `--emit ir`: the program's own functions, generic, with their ownership marks.
  std::string printIr();

  sema::Items& items();
  ir::Program& program();
  ir::Layouts& layouts();
  const Diagnostics& diagnostics() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sprout
