#pragma once

// An engine is one way to run a program: an optional command that builds it and one that runs it.
// Sprout's own engines (builtin.h) and those of a --config file are the same kind of thing.

#include <string>
#include <vector>

#include "difftest/support/regex.h"
#include "difftest/support/text.h"

namespace sprout::difftest {

struct Replacement {
  Regex pattern;
  std::string text;
};

// The keys that a config may give for all engines or for one.
struct EngineRules {
  Words environment;                   // `NAME=value`, for the build and the run.
  std::vector<Replacement> normalize;  // For each line of the run's stdout and stderr.
  std::vector<Regex> crash;            // For the stderr of the build and of the run.
  std::vector<Regex> unsupported;      // Likewise.
};

// In a command, `{source}` and `{binary}` stand for paths anywhere in a word, and the word
// `{flags}` for the case's flags. The case's arguments follow `run`.
struct Engine {
  std::string name;
  Words build;
  Words run;
  bool isSprout = false;          // It is the `sprout` command, with its options and diagnostics.
  bool splitsOffLibrary = false;  // See library_split.h.
  bool mayBeSlow = false;         // Its time-out is no failure, and counts as `unsupported`.
  std::vector<Words> prepare;     // Commands before `build`. They may make `{binary}.SUFFIX`.
  Words limit;  // Added to `build`, these stop the optimiser after `{limit}` steps.
  EngineRules rules;
};

}  // namespace sprout::difftest
