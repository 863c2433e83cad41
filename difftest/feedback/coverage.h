#pragma once

// Counts the distinct things that the toolchain has been seen to do, in this process's forks. A
// program that raises the count has done something new.

#include <cstdint>
#include <vector>

#include "codegen/passes/pass.h"
#include "difftest/feedback/block_coverage.h"

namespace sprout::difftest {

class Coverage {
 public:
  std::uint64_t count() const { return blocks_.blocksReached() + effectCount_[0]; }

  // In a fork: from now on it notes each block of the compiler, the interpreter and the runtime.
  void startTracing() const { blocks_.startTracing(); }

  // Makes each pass note what it does: whether it changes a function of about that size, and if so
  // which nodes it adds, removes and leaves, by their kind, their parent's and their type's. This
  // knows no pass by name, so a new one needs nothing.
  void watch(std::vector<codegen::Pass>& passes) const;

 private:
  static constexpr std::size_t kEffectSlots = std::size_t{1} << 22;

  void note(std::uint64_t effect) const;

  BlockCoverage blocks_;
  SharedArray<bool> effects_{kEffectSlots};
  SharedArray<std::uint64_t> effectCount_{1};
};

}  // namespace sprout::difftest
