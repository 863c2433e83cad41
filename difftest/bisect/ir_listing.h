#pragma once

// Reads what `sprout build` prints about its optimiser: the log of --opt-bisect-limit, and the
// listings of `--emit mono` and `--emit llvm`.

#include <optional>
#include <string>
#include <string_view>

namespace sprout::difftest {

struct OptimisationStep {
  unsigned number = 0;
  std::string pass;
  std::string subject;  // A function, a loop in one, a cycle of functions, or "[module]".

  // The function that `subject` is or lies in.
  std::string function() const;
};

// The last step that the log shows as run.
std::optional<OptimisationStep> lastStepIn(std::string_view log);

// Prints `function` before and after a step, with the changed lines marked. If the step left that
// function alone, as one on the whole module may, it prints the first few that did change.
std::string showChange(std::string_view before, std::string_view after,
                       const std::string& function);

}  // namespace sprout::difftest
