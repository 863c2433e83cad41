#pragma once

// The ways in which a program ends early. Each flushes stdout, writes one line to stderr and exits.

#include <cstdint>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

// A place in the source, in a numbering of the engine's choice.
using Site = std::uint32_t;

struct Position {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
};

using Locator = void (*)(void* context, Site site, Position* position);

extern "C" {
[[noreturn, gnu::cold]] void sprout_panic_overflow(Site site);
[[noreturn, gnu::cold]] void sprout_panic_division_by_zero(Site site);
[[noreturn, gnu::cold]] void sprout_panic_shift(Site site);
[[noreturn, gnu::cold]] void sprout_panic_index(Site site, std::int64_t index, std::int64_t length);
[[noreturn, gnu::cold]] void sprout_panic_negative_length(Site site);

[[noreturn, gnu::cold]] void sprout_stack_overflow();
[[noreturn, gnu::cold]] void sprout_out_of_memory();
}

}  // namespace sprout::runtime
