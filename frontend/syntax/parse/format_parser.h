#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "frontend/syntax/lex/literals.h"
#include "frontend/syntax/tree/format_string.h"

namespace sprout::syntax {

// An argument written after a format string: `value` or `name = value`.
struct FormatArgument {
  Span span;
  std::string_view name;
};

struct ParsedFormat {
  std::vector<FormatPiece> pieces;
  // The variables that it names. Their indices follow those of the written arguments.
  std::vector<FormatArgument> variables;
  bool isMalformed = false;  // Then there are no pieces, and variables may be missing.
};

// Reports the mistakes in the string, or else one in the number of arguments.
ParsedFormat parseFormatString(const QuotedText& text, std::span<const FormatArgument> arguments,
                               Arena& arena, Diagnostics& diagnostics);

}  // namespace sprout::syntax
