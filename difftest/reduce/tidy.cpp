#include "difftest/reduce/tidy.h"

#include "difftest/support/text.h"

namespace sprout::difftest {

std::string tidied(const std::string& source) {
  std::string result;
  for (const std::string_view line : linesOf(source)) {
    if (!trimmed(line).empty()) result.append(line).append("\n");
  }
  return result;
}

}  // namespace sprout::difftest
