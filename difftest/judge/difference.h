#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "difftest/support/process.h"
#include "difftest/support/text.h"

namespace sprout::difftest {

// The first byte at which two outputs differ, with enough around it to show.
struct Difference {
  struct Side {
    std::string name;     // An engine, or "expected".
    int byte = kEnd;      // What it has there.
    std::string excerpt;  // From `firstLine` to some lines past the difference.
  };
  static constexpr int kEnd = -1;

  std::string stream;        // "stdout", "stderr", or the path of a file that the program wrote.
  std::uint64_t offset = 0;  // From 0.
  std::uint64_t line = 1;
  std::uint64_t column = 1;  // In bytes.
  std::uint64_t firstLine = 1;
  Side left;
  Side right;
};

struct NamedOutput {
  std::string_view name;
  const Output& output;
};

std::optional<Difference> findDifference(std::string_view stream, NamedOutput left,
                                         NamedOutput right);

// "stdout differs at byte 7 (line 2, column 3): interp has '1', O2 ends".
std::string describe(const Difference& difference);

}  // namespace sprout::difftest
