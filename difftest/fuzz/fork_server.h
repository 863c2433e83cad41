#pragma once

// Sprout's engines without the `sprout` command, with the verifiers, the checked heap and the leak
// check on.
//
// A forked *server* checks a program once, then compiles it and runs it on each engine, all in its
// own process, and goes on to the next program: a fork for each would spend a third of its time on
// page faults. A leak or a crash ends the server, so nothing that a bad run leaves behind
// can reach another, and a new one takes over at the next engine.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "difftest/engines/runner.h"
#include "difftest/feedback/coverage.h"
#include "difftest/generate/generate.h"

namespace sprout::difftest {

inline constexpr const char* kProgramFileName = "program.spr";

enum class ServerEngine : std::uint8_t {
  Interp,
  Plain,
  O0,
  Passes,  // Sprout's own passes as at -O2, and LLVM at -O0, which costs a fraction of its -O2.
  O2,
  Shared,   // `Passes` with `--generics shared`.
  Library,  // As the engine `library` does.
  Check,    // Only the frontend.
};

class ForkServer {
 public:
  // With `coverage`, the server notes there what the toolchain does.
  explicit ForkServer(Dialect dialect = Dialect::Standalone, const Coverage* coverage = nullptr);
  ~ForkServer();

  // The limit is in seconds of processor time for each engine, so a busy machine changes nothing.
  // If the frontend fails, there is only one outcome. The runs that cross a boundary (generate.h)
  // follow the first run, and their output follows its output.
  std::vector<Outcome> run(const std::string& source, std::span<const ServerEngine> engines,
                           double seconds, int boundaries = 0);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sprout::difftest
