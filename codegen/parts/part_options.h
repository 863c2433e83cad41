#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "frontend/base/support/digest.h"

namespace sprout::codegen {

// How a large executable is made: see parts.h.
struct PartOptions {
  // In LLVM instructions. A program of less than a few parts is left whole.
  std::size_t size = 4000;

  // Calls `work` for each index below `count`, perhaps on several threads.
  using Work = std::function<void(std::size_t index)>;
  std::function<void(std::size_t count, const Work& work)> forEach = [](std::size_t count,
                                                                        const Work& work) {
    for (std::size_t index = 0; index < count; ++index) work(index);
  };

  // Gives what `make` once gave for this key, or calls it. The key leaves out the compiler itself.
  using Maker = std::function<std::string()>;
  std::function<std::string(Digest key, const Maker& make)> remember =
      [](Digest /*key*/, const Maker& make) { return make(); };
};

}  // namespace sprout::codegen
