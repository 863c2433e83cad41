#include "difftest/judge/run_case.h"

#include <algorithm>

namespace sprout::difftest {
namespace {

// The words of a crash may hold addresses, so only how it ends has to repeat.
bool repeats(const Outcome& first, const Outcome& second, Verdict verdict) {
  if (verdict == Verdict::Mismatch || verdict == Verdict::Wrong) return sameOutcome(first, second);
  return first.process.endedLike(second.process);
}

std::optional<Judgement> findFlakiness(const Case& subject, const EngineSet& engineSet,
                                       const CaseResult& result) {
  const std::vector<const Engine*> engines = enginesFor(subject, engineSet);
  for (std::size_t i = 0; i < engines.size(); ++i) {
    const Outcome& first = result.outcomes[i];
    if (first.process.ending == Ending::TimedOut) continue;  // Not worth a second wait.
    Outcome second = runOn(*engines[i], subject, engineSet.settings);
    if (repeats(first, second, result.judgement.verdict)) continue;
    second.engine += " again";
    Judgement flaky = contrast(first, second);
    flaky.verdict = Verdict::Flaky;
    flaky.signature = "flaky: " + first.engine;
    return flaky;
  }
  return std::nullopt;
}

void applyKnownFailure(const std::string& why, Judgement& judgement) {
  if (judgement.verdict == Verdict::Pass) {
    judgement = {Verdict::Xpass, "xpass", "it passes, but is marked `xfail: " + why + "`"};
  } else if (judgement.verdict != Verdict::Flaky) {
    judgement.verdict = Verdict::Xfail;
    judgement.reason = why + ": " + judgement.reason;
  }
}

// Returns whether the file changed.
bool updateExpectedFile(std::string& file, const std::string& path, const Output& output,
                        bool wanted) {
  if (file.empty() ? !wanted : readOutput(file) == output) return false;
  if (wanted) {
    writeOutput(path, output);
  } else {
    removeTree(path);
  }
  file = wanted ? path : "";
  return true;
}

}  // namespace

std::vector<const Engine*> enginesFor(const Case& subject, const EngineSet& engineSet) {
  std::vector<const Engine*> engines;
  if (engineSet.checker && !subject.markers.empty()) engines.push_back(&*engineSet.checker);
  for (const Engine& engine : engineSet.engines) engines.push_back(&engine);
  return engines;
}

CaseResult runOnce(const Case& subject, const EngineSet& engineSet) {
  CaseResult result;
  for (const Engine* engine : enginesFor(subject, engineSet)) {
    result.outcomes.push_back(runOn(*engine, subject, engineSet.settings));
  }
  result.judgement = judge(subject, result.outcomes);
  return result;
}

CaseResult runCase(const Case& subject, const EngineSet& engineSet) {
  CaseResult result = runOnce(subject, engineSet);
  const Verdict verdict = result.judgement.verdict;
  if (verdict != Verdict::Pass && verdict != Verdict::Timeout) {
    if (auto flaky = findFlakiness(subject, engineSet, result)) result.judgement = *flaky;
  }
  if (subject.knownFailure) applyKnownFailure(*subject.knownFailure, result.judgement);
  return result;
}

bool bless(Case& subject, CaseResult& result) {
  const Verdict verdict = result.judgement.verdict;
  const auto wasNotBuilt = [](const Outcome& outcome) { return outcome.stage == Stage::Build; };
  const bool agreed = verdict == Verdict::Pass || verdict == Verdict::Wrong;
  if (!agreed || subject.hasMarker(DiagnosticLevel::Error) ||
      std::ranges::any_of(result.outcomes, wasNotBuilt)) {
    return false;
  }
  const ProcessResult& process = result.outcomes.back().process;
  const bool newOut =
      updateExpectedFile(subject.stdoutFile, subject.companionPath(".stdout"), process.out, true);
  const bool newErr = updateExpectedFile(subject.stderrFile, subject.companionPath(".stderr"),
                                         process.err, !process.err.empty());
  result.judgement = judge(subject, result.outcomes);
  return newOut || newErr;
}

}  // namespace sprout::difftest
