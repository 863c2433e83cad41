#pragma once

// Runs a case on one engine after another, and records what each did. The judge takes it from
// there.

#include <memory>
#include <optional>
#include <string>

#include "difftest/cases/case_copy.h"
#include "difftest/engines/engine.h"

namespace sprout::difftest {

inline constexpr std::string_view kLeakCheckOn = "SPROUT_LEAK_CHECK=1";
inline constexpr std::string_view kCheckedHeapOn = "SPROUT_CHECKED_HEAP=1";

struct RunSettings {
  std::optional<double> seconds;  // Overrides the case's own limit.
  Words environment;              // For the running program, before the engine's and the case's.
  std::shared_ptr<MirrorPool> mirrors = std::make_shared<MirrorPool>();

  Limits limitsFor(const Case& subject) const { return {seconds.value_or(subject.seconds)}; }
};

// How far an engine got: `Build` means that it did not get as far as running.
enum class Stage { Check, Build, Run };

struct Outcome {
  std::string engine;
  Stage stage = Stage::Run;
  ProcessResult process;  // Of the last stage, but its times cover all of them.
  bool isSprout = false;
  WrittenFiles files;              // Only for a folder case.
  std::optional<Output> buildLog;  // The stderr of `build`, if the engine has one.

  // What the engine's rules made of it.
  std::optional<std::string> crashCapture;
  bool isUnsupported = false;
  std::string unsupportedReason;  // What the pattern captured, if anything.
  bool wasNormalized = false;
};

// A folder case runs in a copy, which every engine finds at the same path and with the same files.
// A one-file case runs where it lies.
class CaseRunner {
 public:
  CaseRunner(Case subject, const RunSettings& settings);

  // Each command gets the whole time limit.
  Outcome run(const Engine& engine);

 private:
  Case subject_;
  const RunSettings& settings_;
  std::optional<CaseCopy> copy_;
};

// A shell line that does what `CaseRunner::run` does, in the case's own folder.
std::string repeatCommand(const Engine& engine, const Case& original, const RunSettings& settings);

}  // namespace sprout::difftest
