#pragma once

// Rewrites that keep a program's meaning, and so must keep its output. They check what all engines
// share, on any program: two spellings of one thing take different ways through the frontend.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "difftest/mutate/outline.h"

namespace sprout::difftest {

class Rewriter;

struct Rewrite {
  std::string_view name;
  void (Rewriter::*apply)();
  // It may hide a type from inference, or meet a name that is taken. A refusal then means nothing.
  bool mayBeRefused;
  // It may copy what the original moves, so that the program rightly takes far longer.
  bool mayCopy = false;
};

std::span<const Rewrite> allRewrites();

// Rewrites many places of a valid program. Whether and how a place is rewritten depends only on its
// own text and on the seed, so a reducer can shrink the rest of the original and keep the effect.
std::string rewritten(const std::string& source, const Rewrite& rewrite, std::uint64_t seed);

}  // namespace sprout::difftest
