#pragma once

// Compares a program with a rewrite of it (mutate/rewrites.h). If they differ, the finding is the
// rewritten program, with the output of the original as its expected output.

#include <optional>
#include <string>

#include "difftest/fuzz/screener.h"
#include "difftest/mutate/rewrites.h"

namespace sprout::difftest {

struct RewriteCheck {
  std::string original;
  ProcessResult expected;
  GeneratedProgram program;

  bool fails() const { return !passes(program.screening->verdict); }
  // The expected output, and the original for people to compare.
  void writeBeside(const std::string& programPath) const;
  static void removeBeside(const std::string& programPath);
};

// Nothing if the original panics or fails, as a panic's position would move, or if the rewrite is
// refused and may be.
std::optional<RewriteCheck> checkRewrite(Screener& screener, const std::string& original,
                                         const Rewrite& rewrite, std::uint64_t seed);

}  // namespace sprout::difftest
