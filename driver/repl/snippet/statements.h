#pragma once

// Text that is typed at a prompt: the inside of a block, whose last `;` may be left out.

#include <string>

#include "frontend/syntax/parse/parser.h"

namespace sprout::driver::snippet {

struct Statements {
  syntax::Body body;  // Its value is a block without a tail.
  bool endsInSemicolon;
};

Statements parseStatements(const syntax::ParseContext& context, FileId file);

// Whether a bracket, string or comment is still open, or the last token wants something after it.
bool needsMoreLines(std::string text);

}  // namespace sprout::driver::snippet
