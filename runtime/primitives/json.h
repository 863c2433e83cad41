#pragma once

// The text of JSON (RFC 8259).
//
// Scanning checks a whole document and gives a [u32] with one JsonNode for each value and key. The
// first is a `null` that stands for whatever is missing, and the last is the document itself. The
// library names a node by the position of its first word.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

inline constexpr int kMaxJsonDepth = 1000;

struct JsonNode {
  char kind;  // One of `n t f " [ {`, or `0` for a number.
  bool hasEscapes;
  // The bytes of a number or inside a string's quotes; or the nodes of an array's elements, or of
  // an object's keys and values in turn.
  std::uint32_t start;
  std::uint32_t count;
};

extern "C" {

// If the document is bad, adds the cause, with its line and column, to `problem`.
Array* sprout_json_scan(const Text* document, Text** problem);
// Of a string or number.
Text* sprout_json_text(const Text* document, const Array* nodes, std::int64_t at);
// The last value with that key in an object, or the first node if there is none.
std::int64_t sprout_json_member(const Text* document, const Array* nodes, std::int64_t at,
                                const Text* name);

// An error is bare, or has the path from the value being decoded to the wrong one, as in
// `$.edges[2]: expected i64`. These put a step at the front of that path.
Text* sprout_json_within_field(const Text* error, const Text* name);
Text* sprout_json_within_element(const Text* error, std::int64_t position);
Text* sprout_json_at_root(const Text* error);

bool sprout_json_is_number(const Text* text);
void sprout_json_write_string(Text** out, const Text* text);
// Lays out a compact document, two spaces a level.
Text* sprout_json_indent(const Text* compact);
}

}  // namespace sprout::runtime
