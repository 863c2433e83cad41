#pragma once

// Finds a value that no arm of a `match` takes, and the arms that can never be reached. The arms
// are the rows of a matrix whose columns are the parts of the value, as in Maranget's "Warnings for
// pattern matching". The search splits the values by the first column and goes on with the rest.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/ir/program.h"

namespace sprout::sema {

struct Coverage {
  std::optional<std::string> missing;    // A value that no arm takes, written as a pattern.
  std::vector<std::size_t> unreachable;  // The arms that earlier ones leave nothing for.
};

// The question is as hard as satisfiability, so the search has a limit. A step is one look at one
// arm. The share for each part of a pattern keeps a match from failing for its length alone.
inline constexpr std::size_t kCoverageSteps = 30'000'000;
inline constexpr std::size_t kCoverageStepsPerPart = 100;

// Looks only at the arms' patterns, and at whether they have a guard. Unset past the limit.
std::optional<Coverage> analyseCoverage(const ir::Program& program, ir::TypeId subject,
                                        std::span<const ir::Arm> arms);

}  // namespace sprout::sema
