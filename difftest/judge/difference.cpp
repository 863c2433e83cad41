#include "difftest/judge/difference.h"

#include <algorithm>

#include <fmt/core.h>

namespace sprout::difftest {
namespace {

constexpr std::size_t kLinesBefore = 3;
constexpr std::size_t kLinesAfter = 200;
constexpr std::size_t kBytesBefore = 400;
constexpr std::size_t kBytesOfLongLine = 60;
constexpr std::size_t kBytesAfter = 8000;

// What both sides have just before the difference: whole lines, or the end of one long line.
std::string sharedContext(const Output& output, const Divergence& at) {
  if (at.offset - at.lineOffset > kBytesBefore / 2) {
    return "…" + output.read(at.offset - kBytesOfLongLine, kBytesOfLongLine);
  }
  const std::uint64_t start = at.offset - std::min<std::uint64_t>(at.offset, kBytesBefore);
  std::string text = output.read(start, at.offset - start);
  if (start != 0) text.erase(0, text.find('\n') + 1);
  for (std::size_t lines = std::ranges::count(text, '\n'); lines > kLinesBefore; --lines) {
    text.erase(0, text.find('\n') + 1);
  }
  return text;
}

Difference::Side sideOf(NamedOutput side, const std::string& context, std::uint64_t offset) {
  std::string rest = side.output.read(offset, kBytesAfter);
  const int byte = rest.empty() ? Difference::kEnd : static_cast<unsigned char>(rest.front());
  std::size_t lines = 0;
  const auto lastEnd =
      std::ranges::find_if(rest, [&](char c) { return c == '\n' && ++lines > kLinesAfter; });
  if (lastEnd != rest.end()) rest.erase(lastEnd + 1, rest.end());
  if (offset + rest.size() < side.output.size()) rest += rest.ends_with('\n') ? "…\n" : "…";
  return {std::string(side.name), byte, context + rest};
}

std::string describeSide(const Difference::Side& side) {
  if (side.byte == Difference::kEnd) return side.name + " ends";
  if (side.byte == '\n') return side.name + " has a line end";
  const bool printable = side.byte >= ' ' && side.byte <= '~';
  return printable ? fmt::format("{} has '{:c}'", side.name, side.byte)
                   : fmt::format("{} has byte 0x{:02x}", side.name, side.byte);
}

}  // namespace

std::optional<Difference> findDifference(std::string_view stream, NamedOutput left,
                                         NamedOutput right) {
  const std::optional<Divergence> at = findDivergence(left.output, right.output);
  if (!at) return std::nullopt;
  const std::string context = sharedContext(left.output, *at);
  return Difference{.stream = std::string(stream),
                    .offset = at->offset,
                    .line = at->line,
                    .column = at->offset - at->lineOffset + 1,
                    .firstLine = at->line - std::ranges::count(context, '\n'),
                    .left = sideOf(left, context, at->offset),
                    .right = sideOf(right, context, at->offset)};
}

std::string describe(const Difference& difference) {
  return fmt::format("{} differs at byte {} (line {}, column {}): {}, {}", difference.stream,
                     difference.offset + 1, difference.line, difference.column,
                     describeSide(difference.left), describeSide(difference.right));
}

}  // namespace sprout::difftest
