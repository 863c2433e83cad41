#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "frontend/base/diagnostics/diagnostic.h"

namespace sprout {

// The text with tabs as four spaces, and a visible stand-in for whatever else could move the
// cursor, reorder the line or is not UTF-8.
std::string printable(std::string_view text);
// The columns that `printable(text)` takes.
std::size_t printedWidth(std::string_view text);

enum class Ink : std::uint8_t { Error, Warning, Secondary, Addition, Strong };

inline Ink inkOf(Diag kind) {
  return severityOf(kind) == Severity::Error ? Ink::Error : Ink::Warning;
}

struct Palette {
  bool color;

  std::string paint(Ink ink, std::string_view text) const;
};

}  // namespace sprout
