#pragma once

// The text of JSON (RFC 8259). A document is checked as a whole first, so that the library can then
// read it token by token with no error to handle.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

inline constexpr int kMaxJsonDepth = 1000;

extern "C" {

// Empty for a good document; else what is wrong, with its line and column.
Text* sprout_json_check(const Text* text);
bool sprout_json_is_number(const Text* text);

// These read a checked document at `*at`, and step past what they read.
// The first byte of the next token, commas and colons aside. A string or number is left unread.
std::uint32_t sprout_json_next(const Text* text, std::int64_t* at);
Text* sprout_json_read_string(const Text* text, std::int64_t* at);
Text* sprout_json_read_number(const Text* text, std::int64_t* at);

void sprout_json_write_string(Text** out, const Text* text);
// Lays out a compact document, two spaces a level.
Text* sprout_json_indent(const Text* compact);
}

}  // namespace sprout::runtime
