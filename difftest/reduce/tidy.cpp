#include "difftest/reduce/tidy.h"

#include "difftest/cases/directives.h"
#include "difftest/support/text.h"
#include "frontend/syntax/format/formatter.h"

namespace sprout::difftest {

std::string tidied(const std::string& source) {
  SourceMap sources;
  Diagnostics ignored;
  const auto formatted =
      syntax::formatFile(sources, sources.add("", source), ignored, syntax::Density::Compact);
  if (!formatted) return source;
  std::string directives;
  for (const std::string_view line : linesOf(source)) {
    if (!line.starts_with("//")) break;
    if (isDirective(line.substr(2))) directives.append(line).append("\n");
  }
  return directives + *formatted;
}

}  // namespace sprout::difftest
