#pragma once

// What to say about bytes and characters that are not Sprout source.

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/source/source_map.h"

namespace sprout::syntax {

// Whether the file is UTF-8 text within the size limit. If not, says what it is instead.
bool checkEncoding(const SourceFile& file, Diagnostics& diagnostics);

// The ASCII quote that `character` stands in for, or NUL.
char straightQuote(char32_t character);

// Reports a character that may stand only in a comment or a literal.
Diagnostic& reportCharacter(Diagnostics& diagnostics, Span span, char32_t character);
// Whether that error suggests an edit.
bool hasReplacement(char32_t character);

}  // namespace sprout::syntax
