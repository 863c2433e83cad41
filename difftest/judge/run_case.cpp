#include "difftest/judge/run_case.h"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>

#include "difftest/judge/folder_watch.h"
#include "difftest/judge/signature.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

// Sorts the outcomes of one attempt by what `unsupported` and `xfail(ENGINE)` say about them.
class Attempt {
 public:
  Attempt(const Case& subject, Outcomes outcomes) : subject_(subject), outcomes_(outcomes) {
    for (const Outcome& outcome : outcomes) {
      if (outcome.isUnsupported || outcome.stage == Stage::Check) continue;
      ++engineCount_;
      if (subject.knownEngineFailures.contains(outcome.engine)) excused_.push_back(outcome.engine);
    }
  }

  // A failure among the engines without an excuse comes first, as that is the news.
  Judgement judgement() const {
    if (engineCount_ == 0) return {Verdict::Skipped, "", "no engine is left to run it"};
    if (auto failure = unexcusedFailure()) return *failure;
    Judgement found = judgeWith(excused_);
    const bool someLeftOut =
        !subject_.skippedEngines.empty() || std::ranges::any_of(outcomes_, &Outcome::isUnsupported);
    if (passes(found.verdict) && engineCount_ == 1 && someLeftOut && !subject_.hasExpectedOutput())
      return {Verdict::Skipped, "", "one engine is left, and there is no expected output"};
    return found;
  }

  Judgement withKnownFailures(Judgement found) const {
    if (found.verdict == Verdict::Flaky) return found;
    if (subject_.knownFailure) return asKnownFailure(found, "xfail", *subject_.knownFailure);
    if (excused_.empty() || unexcusedFailure()) return found;
    for (const std::string& engine : excused_) {
      found = asKnownFailure(judgeWith(hasUnexcused() ? Words{engine} : excused_),
                             "xfail(" + engine + ")", subject_.knownEngineFailures.at(engine));
      if (!passes(found.verdict)) break;
    }
    return found;
  }

 private:
  bool hasUnexcused() const { return excused_.size() < engineCount_; }

  std::optional<Judgement> unexcusedFailure() const {
    if (excused_.empty() || !hasUnexcused()) return std::nullopt;
    Judgement found = judgeWith({});
    return passes(found.verdict) ? std::nullopt : std::optional(std::move(found));
  }

  // Judges the engines without an excuse, together with these.
  Judgement judgeWith(const Words& alsoJudged) const {
    const auto counts = [&](const Outcome& outcome) {
      return !outcome.isUnsupported && (std::ranges::count(excused_, outcome.engine) == 0 ||
                                        std::ranges::count(alsoJudged, outcome.engine) != 0);
    };
    std::vector<Outcome> judged;
    std::ranges::copy_if(outcomes_, std::back_inserter(judged), counts);
    return judge(subject_, judged);
  }

  static Judgement asKnownFailure(Judgement found, const std::string& directive,
                                  const std::string& why) {
    if (found.verdict == Verdict::Pass)
      return {Verdict::Xpass, "xpass",
              fmt::format("it passes, but is marked `{}: {}`", directive, why)};
    if (found.verdict == Verdict::Crash && !boost::istarts_with(why, "crash")) {
      found.note =
          fmt::format("`{}` covers a crash only if its reason starts with `crash`", directive);
    } else if (found.verdict != Verdict::Skipped) {
      found.verdict = Verdict::Xfail;
      found.reason = why + ": " + found.reason;
    }
    return found;
  }

  const Case& subject_;
  Outcomes outcomes_;
  std::size_t engineCount_ = 0;
  Words excused_;
};

// Returns the attempt that failed, and describes the other one if that came out differently.
std::pair<CaseResult, std::string> runUntilUnsteady(const Case& subject, const EngineSet& engineSet,
                                                    unsigned attempts) {
  CaseResult first = runOnce(subject, engineSet);
  const bool failed = !passes(first.judgement.verdict);
  // A timeout is not worth a second wait.
  if (failed && first.judgement.verdict != Verdict::Timeout) attempts = std::max(attempts, 2U);
  for (unsigned attempt = 2; attempt <= attempts; ++attempt) {
    CaseResult next = runOnce(subject, engineSet);
    const std::string& signature = next.judgement.signature;
    if (const auto common = commonSignature(first.judgement.signature, signature)) {
      first.judgement.signature = *common;
      continue;
    }
    if (!failed) return {std::move(next), fmt::format("it passed until attempt {}", attempt)};
    return {std::move(first), signature.empty()
                                  ? fmt::format("attempt {} passed", attempt)
                                  : fmt::format("attempt {} gave `{}`", attempt, signature)};
  }
  return {std::move(first), ""};
}

}  // namespace

std::vector<const Engine*> enginesFor(const Case& subject, const EngineSet& engineSet) {
  std::vector<const Engine*> engines;
  if (engineSet.checker && !subject.markers.empty()) engines.push_back(&*engineSet.checker);
  for (const Engine& engine : engineSet.engines) {
    if (!subject.skippedEngines.contains(engine.name)) engines.push_back(&engine);
  }
  return engines;
}

CaseResult runOnce(const Case& subject, const EngineSet& engineSet) {
  CaseResult result;
  CaseRunner runner(subject, engineSet.settings);
  for (const Engine* engine : enginesFor(subject, engineSet))
    result.outcomes.push_back(runner.run(*engine));
  // To skip an engine that was not chosen leaves nothing out.
  Case judged = subject;
  std::erase_if(judged.skippedEngines, [&](const auto& skipped) {
    return std::ranges::count(engineSet.engines, skipped.first, &Engine::name) == 0;
  });
  result.judgement = Attempt(judged, result.outcomes).judgement();
  return result;
}

CaseResult runCase(const Case& subject, const EngineSet& engineSet, unsigned attempts) {
  const FolderWatch watch(subject);
  auto [result, otherAttempt] = runUntilUnsteady(subject, engineSet, attempts);
  Judgement& judgement = result.judgement;
  using enum FolderWatch::Attempts;
  const auto steadily = passes(judgement.verdict) ? Passed : FailedAlike;
  const Words written = judgement.verdict == Verdict::Timeout
                            ? Words()
                            : watch.filesWritten(engineSet, enginesFor(subject, engineSet),
                                                 otherAttempt.empty() ? steadily : Differed);
  if (!written.empty()) {
    judgement.note = fmt::format(
        "the case writes {} into its folder, where other runs see it; make it a folder case, {}, "
        "so that each run starts afresh and what it writes is compared",
        joined(written, ", "),
        joinPath(withoutExtension(subject.sourcePath()), engineSet.language.mainFile()));
  } else if (!otherAttempt.empty()) {
    judgement.reason =
        fmt::format("{}; {}: {}", otherAttempt, nameOf(judgement.verdict), judgement.reason);
    judgement.signature.insert(0, "flaky: ");
    judgement.verdict = Verdict::Flaky;
  }
  judgement = Attempt(subject, result.outcomes).withKnownFailures(judgement);
  return std::move(result);
}

bool isValid(const Case& subject, const EngineSet& engineSet) {
  const Words& command = engineSet.language.valid;
  if (command.empty()) return true;
  Case alone = subject;
  alone.arguments = alone.libraries = alone.cLibraries = {};
  const ProcessResult process =
      CaseRunner(alone, engineSet.settings).run({.name = "valid", .run = command}).process;
  if (process.ending == Ending::NotStarted)
    refuse("the `valid` command {} {}", command.front(), describeEnding(process));
  return process.succeeded();
}

}  // namespace sprout::difftest
