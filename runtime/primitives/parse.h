#pragma once

// Numbers from text, by Rust's rules. Each parser returns whether the whole text is one.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

// For the integer type whose greatest value is `max`. The result is sign-extended.
bool sprout_parse_integer(const Text* text, std::int64_t radix, std::uint64_t max, bool isSigned,
                          std::uint64_t* result);
// With `isF32`, the text is rounded once, to that type.
bool sprout_parse_float(const Text* text, bool isF32, double* result);

// The error for a text that is not of the type.
Text* sprout_parse_error(const Text* typeName, const Text* text);
}

}  // namespace sprout::runtime
