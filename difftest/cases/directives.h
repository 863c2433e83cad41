#pragma once

// What a case says about itself in comments. A mistake or a near miss is refused, with its file and
// line, because a directive that was silently ignored would weaken the test.

#include <string>
#include <string_view>

#include "difftest/cases/case.h"

namespace sprout::difftest {

// Applies the `// name: value` lines that come before any code.
void readDirectives(Case& target, std::string_view source, const Language& language);

// Whether the text of a comment is such a line.
bool isDirective(std::string_view comment);

// Adds the `//~ error` and `//~ warning` markers of one of the case's files.
void readMarkers(Case& target, const std::string& file, std::string_view source,
                 const Language& language);

}  // namespace sprout::difftest
