#pragma once

#include <optional>
#include <string>

#include "frontend/ir/program.h"

namespace sprout::difftest {

// `[]` and `None` are shortest, but `[0]` and `Some(0)` leave no type to be inferred.
enum class Plainness : std::uint8_t { Shortest, ShowsItsType };

// A constant of the type, as source text. A type parameter has none.
std::optional<std::string> simplestValue(ir::Program& program, ir::TypeId type,
                                         Plainness plainness);

}  // namespace sprout::difftest
