#include "frontend/base/diagnostics/spelling.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <string>

namespace sprout {
namespace {

// Longer names are not compared, which keeps the quadratic distance cheap.
constexpr std::size_t kLongestComparedName = 64;

bool sameLetter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

// The insertions, deletions, substitutions and swaps of neighbours between two names, case aside.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::array<std::array<std::size_t, kLongestComparedName + 1>, 3> rows;
  for (std::size_t j = 0; j <= b.size(); ++j) rows[0][j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substituted = above[j - 1] + (sameLetter(a[i - 1], b[j - 1]) ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, substituted});
      if (i > 1 && j > 1 && sameLetter(a[i - 1], b[j - 2]) && sameLetter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

std::optional<std::string_view> closestName(std::string_view written,
                                            std::span<const std::string_view> candidates) {
  if (written.size() > kLongestComparedName) return std::nullopt;
  std::optional<std::string_view> best;
  std::size_t bestDistance = (written.size() + 1) / 3;
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({written.size(), candidate.size()});
    if (candidate == written || longer > kLongestComparedName || longer - shorter > bestDistance) {
      continue;
    }
    const std::size_t distance = editDistance(written, candidate);
    if (distance < bestDistance || (distance == bestDistance && (!best || candidate < *best))) {
      best = candidate;
      bestDistance = distance;
    }
  }
  return best;
}

bool isRustName(std::string_view name) {
  // Each name stands between two spaces.
  static constexpr char kNames[] =
#include "frontend/base/diagnostics/rust_names.inc"
      ;
  return std::string_view(kNames).find(' ' + std::string(name) + ' ') != std::string_view::npos;
}

}  // namespace sprout
