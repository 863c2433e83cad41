#pragma once

// Sprout's engines without the `sprout` command. This process has the standard library read and
// LLVM started; a fork of it checks one program once, and forks again to run each engine. The
// verifiers, the checked heap and the leak check are on.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "difftest/engines/engine.h"
#include "difftest/support/files.h"

namespace sprout::difftest {

enum class WarmEngine : std::uint8_t {
  Interp,
  Plain,
  O0,
  Passes,  // Sprout's own passes at -O2, and LLVM at -O0, which costs a twenty-fifth of its -O2.
  O2,
};

class WarmPanel {
 public:
  WarmPanel();
  ~WarmPanel();

  // The limit is in seconds of processor time for each run, so a busy machine changes nothing.
  // The outcomes end with the first engine that the compiler fails on.
  std::vector<Outcome> run(const std::string& source, std::span<const WarmEngine> engines,
                           double seconds);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sprout::difftest
