#pragma once

// The values of literal tokens. A malformed one is reported and still gets a value of its type.

#include <string_view>
#include <vector>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/support/arena.h"
#include "frontend/syntax/lex/token.h"
#include "frontend/syntax/tree/basics.h"

namespace sprout::syntax {

// What stands between quotes, unescaped.
struct QuotedText {
  std::string_view value;
  SourceOffset start;                 // Just after the opening quote.
  std::vector<SourceOffset> origins;  // Of each byte and of the end; empty if nothing was escaped.

  SourceOffset originOf(std::size_t byte) const {
    return origins.empty() ? start + byte : origins[byte];
  }
};

// `text` is the token as written.
QuotedText decodeQuoted(const Token& token, std::string_view text, Arena& arena,
                        Diagnostics& diagnostics);
Literal decodeLiteral(const Token& token, std::string_view text, Arena& arena,
                      Diagnostics& diagnostics);

std::string_view spelling(NumberSuffix suffix);

}  // namespace sprout::syntax
