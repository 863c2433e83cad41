#pragma once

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

// Looks only at the arms' patterns, and at whether they have a guard.
Coverage analyseCoverage(ir::Program& program, ir::TypeId subject, std::span<const ir::Arm> arms);

}  // namespace sprout::sema
