#pragma once

#include <string_view>
#include <vector>

namespace sprout::difftest {

struct DiffLine {
  enum class In { Both, Left, Right };

  In side;
  std::string_view text;  // With its "\n", if it has one.
};

// A shortest edit from one text to the other. The result points into both.
std::vector<DiffLine> diffLines(std::string_view leftText, std::string_view rightText);

}  // namespace sprout::difftest
