#include "difftest/judge/bless.h"

#include <algorithm>

#include <fmt/core.h>

namespace sprout::difftest {
namespace {

// One expected file, as it is and as it should be.
struct ExpectedFile {
  std::string& current;  // Empty if there is none.
  std::string path;
  const Output* wanted;  // Null if there should be none.

  bool isStale() const {
    if (current.empty()) return wanted != nullptr;
    return wanted == nullptr || readOutput(current) != *wanted;
  }

  void update() const {
    if (wanted != nullptr) {
      writeOutput(path, *wanted);
    } else {
      removeTree(path);
    }
    current = wanted != nullptr ? path : "";
  }
};

std::vector<ExpectedFile> staleFiles(Case& subject, const Language& language,
                                     const ProcessResult& agreed) {
  std::vector<ExpectedFile> stale;
  const auto consider = [&](const ExpectedFile& file) {
    if (file.isStale()) stale.push_back(file);
  };
  if (subject.compared.out)
    consider({subject.stdoutFile, subject.companionPath(language.stdoutSuffix), &agreed.out});
  // Beside an expected stdout, no file means an empty stderr.
  const bool needsFile = !agreed.err.empty() || !subject.compared.out;
  if (subject.compared.err) {
    consider({subject.stderrFile, subject.companionPath(language.stderrSuffix),
              needsFile ? &agreed.err : nullptr});
  }
  return stale;
}

// Empty if the result is one to keep.
std::string obstacleToBlessing(const Case& subject, const CaseResult& result) {
  const Verdict verdict = result.judgement.verdict;
  if (subject.hasMarker(DiagnosticLevel::Error)) return "its markers must be edited by hand";
  if (verdict == Verdict::Xpass) return "remove its `xfail` first";
  if (verdict == Verdict::Mismatch) return "the engines must agree first";
  if (verdict != Verdict::Pass && verdict != Verdict::Wrong && verdict != Verdict::Skipped)
    return fmt::format("its verdict is `{}`", nameOf(verdict));
  const bool wasRejected = std::ranges::any_of(result.outcomes, [](const Outcome& outcome) {
    return outcome.stage == Stage::Build && !outcome.isUnsupported;
  });
  return wasRejected ? "it does not build; mend it, or mark its errors" : "";
}

// How the same engines differ from themselves in another attempt. Nothing if they do not.
std::optional<Judgement> findVariation(const Case& subject, const EngineSet& engineSet,
                                       const CaseResult& first) {
  CaseResult second = runOnce(subject, engineSet);
  for (std::size_t i = 0; i < first.outcomes.size(); ++i) {
    const Outcome& before = first.outcomes[i];
    Outcome& again = second.outcomes[i];
    if (before.isUnsupported || sameOutcome(before, again, subject.compared)) continue;
    again.engine += " again";
    return contrast(before, again, subject.compared);
  }
  return std::nullopt;
}

void refuseVaryingOutput(Judgement& judgement, Judgement variation) {
  if (passes(judgement.verdict)) {
    variation.verdict = Verdict::Flaky;
    variation.signature.insert(0, "flaky: varies in ");
    judgement = std::move(variation);
  }
  judgement.note =
      "not blessed: its output varies from run to run; make it steady, or hide what varies with "
      "`normalize` or `compare`";
}

}  // namespace

bool bless(Case& subject, const EngineSet& engineSet, CaseResult& result) {
  Judgement& judgement = result.judgement;
  // Only the text can differ from what is expected here: wrong markers have no `difference`.
  if (subject.expectsErrorText() && judgement.verdict == Verdict::Wrong && judgement.difference) {
    writeOutput(subject.stderrFile, result.outcomes.front().process.err);
    result = runCase(subject, engineSet);
    return true;
  }
  const auto agreed = std::ranges::find_if(result.outcomes, [&](const Outcome& outcome) {
    return outcome.stage == Stage::Run && !outcome.isUnsupported &&
           !subject.knownEngineFailures.contains(outcome.engine);
  });
  if (const std::string obstacle = obstacleToBlessing(subject, result); !obstacle.empty()) {
    if (!passes(judgement.verdict) && judgement.note.empty())
      judgement.note = "not blessed: " + obstacle;
    return false;
  }
  if (agreed == result.outcomes.end()) return false;

  const int status = agreed->process.code;
  const std::vector<ExpectedFile> stale = staleFiles(subject, engineSet.language, agreed->process);
  if (!stale.empty()) {
    if (const auto variation = findVariation(subject, engineSet, result)) {
      refuseVaryingOutput(judgement, *variation);
      return false;
    }
    for (const ExpectedFile& file : stale) file.update();
    result = runCase(subject, engineSet);
  }
  if (judgement.verdict == Verdict::Wrong && subject.compared.status &&
      !subject.allowsStatus(status)) {
    judgement.note = fmt::format(
        "if that status is right, put `{} exit: {}` at the top of {}, and bless it again",
        engineSet.language.comment, status, subject.sourcePath());
  }
  return !stale.empty();
}

}  // namespace sprout::difftest
