#pragma once

// The ways in which a program ends early. Each flushes stdout, writes one line to stderr and exits.
// None of them runs C's `atexit` handlers.

#include <cstdint>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

extern "C" {
[[noreturn, gnu::cold]] void sprout_panic_overflow(Site site);
[[noreturn, gnu::cold]] void sprout_panic_division_by_zero(Site site);
[[noreturn, gnu::cold]] void sprout_panic_shift(Site site);
[[noreturn, gnu::cold]] void sprout_panic_index(Site site, std::int64_t index, std::int64_t length);
[[noreturn, gnu::cold]] void sprout_panic_negative_length(Site site);

[[noreturn, gnu::cold]] void sprout_stack_overflow();
[[noreturn, gnu::cold]] void sprout_out_of_memory();
// A reference count has gone past its greatest value.
[[noreturn, gnu::cold]] void sprout_count_overflow();
}

}  // namespace sprout::runtime
