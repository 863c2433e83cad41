#pragma once

#include <cstdint>
#include <vector>

#include "difftest/judge/difference.h"
#include "difftest/support/line_diff.h"

namespace sprout::difftest {

struct NumberedLine : DiffLine {
  std::uint64_t leftNumber;
  std::uint64_t rightNumber;
};

// Changed lines that are close together, with a few unchanged ones around them.
using Hunk = std::vector<NumberedLine>;

// The result points into the difference's excerpts.
std::vector<Hunk> hunksOf(const Difference& difference);

// Whether the output ends in this line, without a line end.
bool lacksLineEnd(std::string_view line);

}  // namespace sprout::difftest
