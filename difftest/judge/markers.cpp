#include "difftest/judge/markers.h"

#include <algorithm>

#include <fmt/core.h>

#include "difftest/support/files.h"

namespace sprout::difftest {
namespace {

std::string_view wordFor(DiagnosticLevel kind) {
  return kind == DiagnosticLevel::Error ? "error" : "warning";
}

// Removes a final `:NUMBER` from `place`.
std::optional<unsigned> takeNumber(std::string_view& place) {
  const std::size_t colon = place.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto number = parseNumber<unsigned>(place.substr(colon + 1));
  if (number) place = place.substr(0, colon);
  return number;
}

bool onSameLine(const LineDiagnostic& left, const LineDiagnostic& right) {
  return left.kind == right.kind && left.line == right.line && left.file == right.file;
}

}  // namespace

std::vector<LineDiagnostic> diagnosticsIn(const Output& output, DiagnosticLevel kind) {
  const std::string label = fmt::format(": {}: ", wordFor(kind));
  std::vector<LineDiagnostic> diagnostics;
  for (const std::string_view line : linesOf(output.start())) {
    const std::size_t labelStart = line.find(label);
    if (labelStart == std::string_view::npos) continue;
    std::string_view place = line.substr(0, labelStart);
    const std::optional<unsigned> last = takeNumber(place);
    if (!last) continue;
    const unsigned number = takeNumber(place).value_or(*last);  // Some compilers give no column.
    diagnostics.push_back({kind, normalPath(std::string(place)), number,
                           std::string(line.substr(labelStart + label.size()))});
  }
  return diagnostics;
}

Words compareWithMarkers(const std::vector<LineDiagnostic>& diagnostics, const Case& subject,
                         DiagnosticLevel kind) {
  Words complaints;
  for (const LineDiagnostic& marker : subject.markers) {
    if (marker.kind != kind) continue;
    Words found;
    for (const LineDiagnostic& diagnostic : diagnostics) {
      if (onSameLine(diagnostic, marker)) found.push_back(diagnostic.text);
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
  for (const LineDiagnostic& diagnostic : diagnostics) {
    const auto covers = [&](const LineDiagnostic& marker) {
      return onSameLine(marker, diagnostic);
    };
    if (std::ranges::any_of(subject.markers, covers)) continue;
    complaints.push_back(fmt::format("{}:{}: unmarked {}: {}", diagnostic.file, diagnostic.line,
                                     wordFor(kind), diagnostic.text));
  }
  return complaints;
}

}  // namespace sprout::difftest
