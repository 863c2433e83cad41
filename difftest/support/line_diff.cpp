#include "difftest/support/line_diff.h"

#include <algorithm>
#include <cstdint>
#include <span>

#include "difftest/support/text.h"

namespace sprout::difftest {
namespace {

using Lines = std::span<const std::string_view>;

// Past this the changed stretch is shown as replaced whole.
constexpr std::size_t kMostPairsCompared = 1 << 24;

std::vector<std::string_view> linesWithEnds(std::string_view text) {
  std::vector<std::string_view> lines = linesOf(text);
  for (std::string_view& line : lines)
    line = text.substr(line.data() - text.data(), line.size() + 1);
  return lines;
}

void appendAll(std::vector<DiffLine>& diff, DiffLine::In side, Lines lines) {
  for (const std::string_view line : lines) diff.push_back({side, line});
}

void appendShortestEdit(std::vector<DiffLine>& diff, Lines left, Lines right) {
  std::size_t i = 0;
  std::size_t j = 0;
  if (left.size() * right.size() <= kMostPairsCompared) {
    // common[i][j]: the longest common subsequence of what follows left[i] and right[j].
    std::vector common(left.size() + 1, std::vector<std::uint16_t>(right.size() + 1));
    for (std::size_t a = left.size(); a-- > 0;) {
      for (std::size_t b = right.size(); b-- > 0;) {
        common[a][b] = left[a] == right[b] ? common[a + 1][b + 1] + 1
                                           : std::max(common[a + 1][b], common[a][b + 1]);
      }
    }
    while (i < left.size() && j < right.size()) {
      if (left[i] == right[j]) {
        diff.push_back({DiffLine::In::Both, left[i++]});
        ++j;
      } else if (common[i + 1][j] >= common[i][j + 1]) {
        diff.push_back({DiffLine::In::Left, left[i++]});
      } else {
        diff.push_back({DiffLine::In::Right, right[j++]});
      }
    }
  }
  appendAll(diff, DiffLine::In::Left, left.subspan(i));
  appendAll(diff, DiffLine::In::Right, right.subspan(j));
}

}  // namespace

std::vector<DiffLine> diffLines(std::string_view leftText, std::string_view rightText) {
  const std::vector<std::string_view> left = linesWithEnds(leftText);
  const std::vector<std::string_view> right = linesWithEnds(rightText);
  const auto [leftStart, rightStart] = std::ranges::mismatch(left, right);
  const auto [leftEnd, rightEnd] = std::mismatch(left.rbegin(), std::reverse_iterator(leftStart),
                                                 right.rbegin(), std::reverse_iterator(rightStart));
  std::vector<DiffLine> diff;
  appendAll(diff, DiffLine::In::Both, {left.begin(), leftStart});
  appendShortestEdit(diff, {leftStart, leftEnd.base()}, {rightStart, rightEnd.base()});
  appendAll(diff, DiffLine::In::Both, {leftEnd.base(), left.end()});
  return diff;
}

}  // namespace sprout::difftest
