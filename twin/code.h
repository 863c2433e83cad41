#pragma once

// Rust text on its way to the twin. It holds marks, made of bytes that UTF-8 never uses, which
// `layOut` turns into indented lines and a table of the places that can panic.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/base/source/source_map.h"

namespace sprout::twin {

using Code = std::string;
using Lines = std::vector<Code>;

Code join(std::span<const Code> parts, std::string_view separator = ", ");

template <class Range, class Write>
Code joinEach(const Range& range, const Write& write, std::string_view separator = ", ") {
  Lines parts;
  for (const auto& each : range) parts.push_back(write(each));
  return join(parts, separator);
}

// `(a, b)`, or `(a,)`.
Code tupleOf(std::span<const Code> parts);
// `{ … }` round one indented line for each.
Code braces(std::span<const Code> lines);
// An expression that runs `statements` and then gives `value`. It may stand wherever a call may.
Code after(Lines statements, const Code& value);
Code stringLiteral(std::string_view text);

// A panic that Rust reports at the start of `code` is one at the start of `source`.
Code located(Span source, const Code& code);
// Brackets round code that is `located`. Rust counts them as part of it, and Sprout does not.
Code bracketsRoundLocated(Span source, const Code& code);

// The finished text of `code`, which starts a file, and after it the constant `SITES`.
std::string layOut(const Code& code, const SourceMap& sources);

// `FILE:LINE:COLUMN`
std::string describePosition(const SourceMap& sources, SourceOffset offset);

}  // namespace sprout::twin
