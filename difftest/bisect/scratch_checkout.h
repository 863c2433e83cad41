#pragma once

// A temporary work tree in which commits are built. It borrows the objects of the user's repository
// and writes nothing there, so even SIGKILL leaves no trace in it.
//
// Each build starts from a clean tree, and nothing is cached. A toolchain may be many files, and
// its build may read things outside the repository, so no key could tell when an old one is still
// right. A compiler cache such as ccache knows more, and works here as usual.

#include <optional>
#include <string>

#include "difftest/bisect/git.h"

namespace sprout::difftest {

struct BuildRecipe {
  std::string command = "cmake -B build -G Ninja && cmake --build build --target sprout";
  std::string product = "build/bin/sprout";  // From the top of a checkout.
};

class ScratchCheckout {
 public:
  ScratchCheckout(const Repository& origin, BuildRecipe recipe);

  const Repository& repository() const { return repository_; }
  std::string productPath() const { return joinPath(repository_.folder(), recipe_.product); }

  // Leaves the commit's product at `productPath`, or returns why it does not build.
  std::optional<std::string> build(const std::string& commit) const;

 private:
  void checkOut(const std::string& commit) const;
  std::optional<std::string> checkOutSubmodules() const;

  BuildRecipe recipe_;
  std::string originsGitFolder_;
  TemporaryFolder scratch_;
  Repository repository_;
  bool isPartial_ = false;
};

}  // namespace sprout::difftest
