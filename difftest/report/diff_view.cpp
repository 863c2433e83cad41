#include "difftest/report/diff_view.h"

#include <algorithm>

namespace sprout::difftest {
namespace {

constexpr std::size_t kContextLines = 3;

bool isCutShort(std::string_view excerpt) { return trimmed(excerpt).ends_with("…"); }

bool isChange(const DiffLine& line) { return line.side != DiffLine::In::Both; }

}  // namespace

std::vector<Hunk> hunksOf(const Difference& difference) {
  const std::vector<DiffLine> lines = diffLines(difference.left.excerpt, difference.right.excerpt);
  const auto isNearChange = [&](std::size_t index) {
    return std::any_of(lines.begin() + (index - std::min(index, kContextLines)),
                       lines.begin() + std::min(index + kContextLines + 1, lines.size()), isChange);
  };
  std::vector<Hunk> hunks;
  std::uint64_t left = difference.firstLine;
  std::uint64_t right = difference.firstLine;
  bool isInHunk = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!std::exchange(isInHunk, isNearChange(i)) && isInHunk) hunks.emplace_back();
    if (isInHunk) hunks.back().push_back({lines[i], left, right});
    if (lines[i].side != DiffLine::In::Right) ++left;
    if (lines[i].side != DiffLine::In::Left) ++right;
  }
  // Excerpts that are cut at different places differ at their ends, where the outputs may not.
  const bool isCut = isCutShort(difference.left.excerpt) || isCutShort(difference.right.excerpt);
  if (isCut && isInHunk && hunks.size() > 1) hunks.pop_back();
  return hunks;
}

bool lacksLineEnd(std::string_view line) { return !line.ends_with('\n') && !line.ends_with("…"); }

}  // namespace sprout::difftest
