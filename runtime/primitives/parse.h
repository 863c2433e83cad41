#pragma once

// Numbers from text, by Rust's rules. Each function returns whether the whole text is one.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

// For the integer type whose greatest value is `max`. The result is sign-extended.
bool sprout_parse_integer(const Text* text, std::int64_t radix, std::uint64_t max, bool isSigned,
                          std::uint64_t* result);
bool sprout_parse_f64(const Text* text, double* result);
bool sprout_parse_f32(const Text* text, float* result);
}

}  // namespace sprout::runtime
