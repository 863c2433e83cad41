#include "difftest/engines/builtin.h"

#include "runtime/abi/abi.h"

namespace sprout::difftest {
namespace {

Engine interpretedEngine(const std::string& sprout, const std::string& name, const Words& options) {
  Engine engine{.name = name, .run = {sprout, "run", "--interp"}, .isSprout = true};
  extend(engine.run, options);
  extend(engine.run, {"{flags}", "{source}"});
  return engine;
}

Engine nativeEngine(const std::string& sprout, const std::string& name, const Words& options) {
  Engine engine{.name = name,
                .build = {sprout, "build"},
                .run = {"{binary}"},
                .isSprout = true,
                .limit = {"--opt-bisect-limit", "{limit}"}};
  extend(engine.build, options);
  extend(engine.build, {"{flags}", "{source}", "-o", "{binary}"});
  return engine;
}

Engine libraryEngine(const std::string& sprout) {
  Engine engine = nativeEngine(sprout, "library", {"-O0"});
  engine.splitsOffLibrary = true;
  return engine;
}

Engine threadedEngine(const std::string& sprout, const std::string& name,
                      const std::string& level) {
  Engine engine = nativeEngine(sprout, name, {level});
  engine.rules.environment = {std::string(kThreadsVariable) + "=8",
                              std::string(kSplitAllVariable) + "=1"};
  return engine;
}

// The twin may be at fault if rustc refuses it. Only an incomplete `match` is sure to be ours.
Engine rustEngine(const std::string& sprout, const std::string& name, const std::string& level) {
  return {
      .name = name,
      .build = {"rustc", "--edition", "2021", "--crate-name", "twin", "--error-format", "short",
                "-Coverflow-checks=on", "-Copt-level=" + level, "{binary}.rs", "-o", "{binary}"},
      .run = {"{binary}"},
      .isSprout = true,
      .mayBeSlow = true,
      .prepare = {{sprout, "build", "--emit", "rust", "{flags}", "{source}", "-o", "{binary}.rs"}},
      .rules = {.crash = {Regex("^thread 'rustc'.* panicked at (.*)")},
                .unsupported = {Regex("this program has no Rust twin: (.*)"),
                                Regex(R"(\.rs:\d+:\d+: (error(?!\[E0004\]).*))"),
                                Regex("^unsupported: (.*)")}}};
}

}  // namespace

std::vector<Engine> sproutEngines(const std::string& sprout) {
  return {
      interpretedEngine(sprout, "interp", {}),
      interpretedEngine(sprout, "plain", {"--plain"}),
      nativeEngine(sprout, "O0", {"-O0"}),
      nativeEngine(sprout, "O1", {"-O1"}),
      nativeEngine(sprout, "O2", {"-O2"}),
      nativeEngine(sprout, "O3", {"-O3"}),
      nativeEngine(sprout, "shared", {"--generics", "shared"}),
      nativeEngine(sprout, "parts", {"--part-size", "60"}),
      libraryEngine(sprout),
      threadedEngine(sprout, "threads", "-O2"),
      threadedEngine(sprout, "threads-O0", "-O0"),
      rustEngine(sprout, "rust", "0"),
      rustEngine(sprout, "rust-O3", "3"),
  };
}

Engine sproutChecker(const std::string& sprout) {
  return {.name = "check", .build = {sprout, "check", "{flags}", "{source}"}, .isSprout = true};
}

}  // namespace sprout::difftest
