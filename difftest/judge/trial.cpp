#include "difftest/judge/trial.h"

#include <algorithm>

namespace sprout::difftest {
namespace {

// The words of a crash may hold addresses, so only how it ends has to repeat.
bool repeats(const Outcome& first, const Outcome& second, Verdict verdict) {
  if (verdict == Verdict::Mismatch || verdict == Verdict::Wrong) return sameOutcome(first, second);
  return first.process.endedLike(second.process);
}

std::optional<Judgement> findFlakiness(const Case& subject, const Panel& panel,
                                       const Trial& trial) {
  const std::vector<const Engine*> engines = enginesFor(subject, panel);
  for (std::size_t i = 0; i < engines.size(); ++i) {
    const Outcome& first = trial.outcomes[i];
    if (first.process.ending == Ending::TimedOut) continue;  // Not worth a second wait.
    Outcome second = runOn(*engines[i], subject, panel.settings);
    if (repeats(first, second, trial.judgement.verdict)) continue;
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
  if (file.empty() ? !wanted : Output::ofFile(file) == output) return false;
  if (wanted) {
    output.saveAs(path);
  } else {
    removeTree(path);
  }
  file = wanted ? path : "";
  return true;
}

}  // namespace

std::vector<const Engine*> enginesFor(const Case& subject, const Panel& panel) {
  std::vector<const Engine*> engines;
  if (panel.checker && !subject.markers.empty()) engines.push_back(&*panel.checker);
  for (const Engine& engine : panel.engines) engines.push_back(&engine);
  return engines;
}

Trial runOnce(const Case& subject, const Panel& panel) {
  Trial trial;
  for (const Engine* engine : enginesFor(subject, panel)) {
    trial.outcomes.push_back(runOn(*engine, subject, panel.settings));
  }
  trial.judgement = judge(subject, trial.outcomes);
  return trial;
}

Trial runTrial(const Case& subject, const Panel& panel) {
  Trial trial = runOnce(subject, panel);
  const Verdict verdict = trial.judgement.verdict;
  if (verdict != Verdict::Pass && verdict != Verdict::Timeout) {
    if (auto flaky = findFlakiness(subject, panel, trial)) trial.judgement = *flaky;
  }
  if (subject.knownFailure) applyKnownFailure(*subject.knownFailure, trial.judgement);
  return trial;
}

bool bless(Case& subject, Trial& trial) {
  const Verdict verdict = trial.judgement.verdict;
  const auto wasNotBuilt = [](const Outcome& outcome) { return outcome.stage == Stage::Build; };
  const bool agreed = verdict == Verdict::Pass || verdict == Verdict::Wrong;
  if (!agreed || subject.hasMarker(RemarkKind::Error) ||
      std::ranges::any_of(trial.outcomes, wasNotBuilt)) {
    return false;
  }
  const ProcessResult& result = trial.outcomes.back().process;
  const bool newOut =
      updateExpectedFile(subject.stdoutFile, subject.companionPath(".stdout"), result.out, true);
  const bool newErr = updateExpectedFile(subject.stderrFile, subject.companionPath(".stderr"),
                                         result.err, !result.err.empty());
  trial.judgement = judge(subject, trial.outcomes);
  return newOut || newErr;
}

}  // namespace sprout::difftest
