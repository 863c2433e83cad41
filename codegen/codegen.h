#pragma once

// The native backend as a whole: a checked program goes in, and a stage's text, an object or an
// executable comes out. It may be used many times in one process, and after a fork.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/link/link_plan.h"
#include "codegen/parts/part_options.h"
#include "codegen/passes/pass.h"
#include "codegen/support/build_error.h"
#include "frontend/passes/instances/checked_program.h"

namespace sprout::codegen {

enum class Generics : std::uint8_t { Specialize, Shared };

struct Options {
  std::vector<Pass> passes = standardPasses(2);
  unsigned llvmLevel = 2;
  Generics generics = Generics::Specialize;
  std::string targetCpu;  // Empty for any processor of the architecture; `native` for this one.
  LinkPlan linkPlan;
  PartOptions parts;
  // For a process that is about to end, which frees a large program much faster.
  bool leaksMemory = false;
  // Without this, parallel calls are sequential, and an object suits the runtime of this process.
  bool allowsThreads = true;
  bool describesSource = false;  // `-g`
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

enum class Output : std::uint8_t { Mono, FlowGraph, Llvm, Assembly, Object, Executable };

// The text of a stage, or the bytes of an object or of an executable that needs only the C library.
std::string emit(CheckedProgram& program, const Options& options, Output output);

// Its name, or for `native` what that stands for here.
std::string describeProcessor(const std::string& cpu);

}  // namespace sprout::codegen
