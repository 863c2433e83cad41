#pragma once

#include <optional>
#include <string>

#include "difftest/bisect/git.h"

namespace sprout::difftest {

struct BuildRecipe {
  std::string command = "cmake -B build -G Ninja && cmake --build build --target sprout";
  std::string product = "build/bin/sprout";  // From the top of a checkout.
  std::string cache;                         // Empty: difftest's folder in the user's cache.
};

// A scratch work tree in which commits are built. It is a clone that borrows the objects of the
// user's repository and writes nothing there, so even SIGKILL leaves no trace in it. Builds are
// incremental from one commit to the next, and their products are cached by tree.
class ScratchCheckout {
 public:
  ScratchCheckout(const Repository& origin, BuildRecipe recipe);

  const Repository& clone() const { return clone_; }
  std::string productPath() const { return joinPath(clone_.folder(), recipe_.product); }

  // Leaves the commit's product at `productPath`, or returns why it does not build.
  std::optional<std::string> build(const std::string& commit) const;

 private:
  BuildRecipe recipe_;
  std::string recipeKey_;
  std::string builds_;
  TemporaryFolder scratch_;
  Repository clone_;
};

}  // namespace sprout::difftest
