#pragma once

#include <vector>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/source/source_map.h"
#include "frontend/syntax/lex/token.h"

namespace sprout::syntax {

// Reports the brackets that have no partner, judging by indentation which ones those are, and adds
// or drops tokens until all have one. Marks every token of the items concerned as damaged.
void balanceDelimiters(std::vector<Token>& tokens, const SourceFile& file,
                       Diagnostics& diagnostics);

}  // namespace sprout::syntax
