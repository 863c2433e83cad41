#pragma once

#include <optional>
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
};

// Reports the first mistake, in the string or in the number of arguments, and then gives nothing.
std::optional<ParsedFormat> parseFormatString(const QuotedText& text,
                                              std::span<const FormatArgument> arguments,
                                              Arena& arena, Diagnostics& diagnostics);

}  // namespace sprout::syntax
