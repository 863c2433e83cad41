#include "difftest/judge/remarks.h"

#include <algorithm>

#include <fmt/core.h>

namespace sprout::difftest {
namespace {

std::string_view wordFor(RemarkKind kind) {
  return kind == RemarkKind::Error ? "error" : "warning";
}

// Removes a final `:NUMBER` from `place`.
std::optional<unsigned> takeNumber(std::string_view& place) {
  const std::size_t colon = place.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto number = parseNumber<unsigned>(place.substr(colon + 1));
  if (number) place = place.substr(0, colon);
  return number;
}

bool onSameLine(const Remark& left, const Remark& right) {
  return left.kind == right.kind && left.line == right.line && left.file == right.file;
}

}  // namespace

std::vector<Remark> remarksIn(const Output& diagnostics, RemarkKind kind) {
  const std::string label = fmt::format(": {}: ", wordFor(kind));
  std::vector<Remark> remarks;
  for (const std::string_view line : linesOf(diagnostics.start())) {
    const std::size_t labelStart = line.find(label);
    if (labelStart == std::string_view::npos) continue;
    std::string_view place = line.substr(0, labelStart);
    const std::optional<unsigned> last = takeNumber(place);
    if (!last) continue;
    const unsigned number = takeNumber(place).value_or(*last);  // Some compilers give no column.
    remarks.push_back({kind, normalPath(std::string(place)), number,
                       std::string(line.substr(labelStart + label.size()))});
  }
  return remarks;
}

Words compareWithMarkers(const std::vector<Remark>& remarks, const Case& subject, RemarkKind kind) {
  Words complaints;
  for (const Remark& marker : subject.markers) {
    if (marker.kind != kind) continue;
    Words found;
    for (const Remark& remark : remarks) {
      if (onSameLine(remark, marker)) found.push_back(remark.text);
    }
    const auto meets = [&](const std::string& text) {
      return text.find(marker.text) != std::string::npos;
    };
    if (std::ranges::any_of(found, meets)) continue;
    complaints.push_back(found.empty()
                             ? fmt::format("{}:{}: no {} on this marked line", marker.file,
                                           marker.line, wordFor(kind))
                             : fmt::format("{}:{}: the {} lacks `{}`: {}", marker.file, marker.line,
                                           wordFor(kind), marker.text, joined(found, "; ")));
  }
  for (const Remark& remark : remarks) {
    const auto covers = [&](const Remark& marker) { return onSameLine(marker, remark); };
    if (std::ranges::any_of(subject.markers, covers)) continue;
    complaints.push_back(fmt::format("{}:{}: unmarked {}: {}", remark.file, remark.line,
                                     wordFor(kind), remark.text));
  }
  return complaints;
}

}  // namespace sprout::difftest
