#pragma once

// Unicode's classes of characters and its rules of case. Each table is a section of its own, so an
// executable carries only those that it uses.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

bool sprout_is_alphabetic(std::uint32_t character);
bool sprout_is_numeric(std::uint32_t character);
bool sprout_is_lowercase(std::uint32_t character);
bool sprout_is_uppercase(std::uint32_t character);

Text* sprout_to_lowercase(const Text* text);
Text* sprout_to_uppercase(const Text* text);

// Puts U+FFFD in place of each longest start of a character that is broken off, and of each byte
// that starts none.
Text* sprout_repair_utf8(const Text* bytes);
}

}  // namespace sprout::runtime
