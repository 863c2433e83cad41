#pragma once

// An engine is one way to run a program: an optional command that builds it and one that runs it.
// Sprout's own engines and those of a --config file are the same kind of thing.

#include <optional>
#include <string>
#include <vector>

#include "difftest/cases/case.h"
#include "difftest/support/files.h"

namespace sprout::difftest {

// In a command, `{source}` and `{binary}` stand for paths anywhere in a word, and the word
// `{flags}` for the case's flags. The case's arguments follow `run`.
struct Engine {
  std::string name;
  Words build;
  Words run;
  bool isSprout = false;          // It is the `sprout` command, with its options and diagnostics.
  bool splitsOffLibrary = false;  // See library_split.h.
};

// interp, plain, O0 to O3, shared and library, on the `sprout` at this path.
std::vector<Engine> sproutEngines(const std::string& sprout);
// `sprout check`: it builds nothing and runs nothing, but must give the same diagnostics.
Engine sproutChecker(const std::string& sprout);

inline constexpr std::string_view kLeakCheckOn = "SPROUT_LEAK_CHECK=1";
inline constexpr std::string_view kCheckedHeapOn = "SPROUT_CHECKED_HEAP=1";

struct RunSettings {
  std::optional<double> seconds;  // Overrides the case's own limit.
  Words environment;              // For the running program, before the case's own.

  Limits limitsFor(const Case& subject) const { return {seconds.value_or(subject.seconds)}; }
};

// How far an engine got: `Build` means that it did not get as far as running.
enum class Stage { Check, Build, Run };

struct Outcome {
  std::string engine;
  Stage stage = Stage::Run;
  ProcessResult process;  // Of the last stage; `seconds` covers all of them.
  bool isSprout = false;
};

// Building and running each get the whole time limit.
Outcome runOn(const Engine& engine, const Case& original, const RunSettings& settings);

// The steps of `runOn`, for callers that need one alone.
Command buildCommand(const Engine& engine, const Case& subject, const std::string& binary);
Command runCommand(const Engine& engine, const Case& subject, const RunSettings& settings,
                   const std::string& binary);

// A shell line that does what `runOn` does.
std::string repeatCommand(const Engine& engine, const Case& original, const RunSettings& settings);

// Puts `value` wherever a word holds `placeholder`.
Words substituted(Words words, std::string_view placeholder, std::string_view value);

}  // namespace sprout::difftest
