#pragma once

// The lexer turns a file into a flat list of tokens, each a kind and a span. It copies no text and
// decodes no literal, and it lists the comments apart. Whatever the input, the brackets in the list
// are balanced, so the parser can always skip to the end of a bracket after an error.

#include <cstddef>
#include <vector>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/source/source_map.h"
#include "frontend/syntax/lex/token.h"

namespace sprout::syntax {

// Of brackets, of written types and of patterns.
inline constexpr std::size_t kMaxNesting = 1000;

// Deferring skips each function's block by matching braces, for source that is known to be valid.
enum class Bodies : std::uint8_t { Parse, Defer };

// Only white space lies between the tokens and the comments of a valid file.
struct LexedFile {
  // The last is End. The brackets are always balanced: after an error, by adding or dropping some.
  std::vector<Token> tokens;
  std::vector<Span> comments;  // A `#!` line counts as one.
  bool incomplete = false;     // The file was refused, or its structure is a guess.
};

// Finds where each token ends; the parser decodes the literals.
LexedFile lex(const SourceFile& file, Diagnostics& diagnostics, Bodies bodies = Bodies::Parse);
// The tokens of what `lex` gave as one DeferredBlock.
LexedFile lexDeferredBlock(const SourceFile& file, Span block, Diagnostics& diagnostics);

void reportNesting(Diagnostics& diagnostics, Span span, std::string_view what);

}  // namespace sprout::syntax
