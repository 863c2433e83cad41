#pragma once

// The native backend as a whole: a checked program goes in, and a stage's text, an object or an
// executable comes out. It may be used many times in one process, and after a fork.

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/compiler.h"

namespace sprout::codegen {

struct MonoProgram;
struct MonoFunction;

// One of Sprout's own steps, run on every function in turn, callees before their callers.
struct Pass {
  enum class Kind : std::uint8_t {
    Optimisation,  // Counted by the bisect limit, which may skip it.
    Required,
  };

  std::string_view name;
  std::function<void(MonoProgram&, MonoFunction&)> run;
  Kind kind = Kind::Optimisation;
  // Analyses the whole program before the first `run`. Optional.
  std::function<void(MonoProgram&)> prepare;
};

// The steps of `-O<level>`, in order.
std::vector<Pass> standardPasses(unsigned level);

enum class Generics : std::uint8_t { Specialize, Shared };

struct Options {
  std::vector<Pass> passes = standardPasses(2);
  unsigned llvmLevel = 2;
  Generics generics = Generics::Specialize;
  std::string targetCpu;  // Empty for any processor of the architecture; `native` for this one.
  std::vector<std::string> sharedLibraries;  // By their absolute paths.
  bool describesSource = false;              // `-g`
  // Runs only that many optimisation steps, Sprout's and then LLVM's, and lists all on stderr.
  std::optional<std::uint32_t> bisectLimit;
  // Checks the IR after each step, and LLVM's module. SPROUT_VERIFY=1 also turns this on.
  bool verifies = false;
  // Told of each phase as it ends. Optional.
  std::function<void(std::string_view phase)> onPhaseEnd;

  static Options atLevel(unsigned level) {
    return {.passes = standardPasses(level), .llvmLevel = level};
  }
};

// A cause outside the toolchain, such as an unknown processor or a C library that is missing.
// A fault in the backend itself is an InternalError.
class BuildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Output : std::uint8_t { Mono, FlowGraph, Llvm, Assembly, Object, Executable };

// The text of a stage, or the bytes of an object or of an executable that needs only the C library.
std::string emit(CheckedProgram& program, const Options& options, Output output);

}  // namespace sprout::codegen
