#include "difftest/reduce/failure_test.h"

#include "difftest/judge/signature.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

// A cut may leave a loop without its end, and waiting for those must not take over.
double patienceAfter(double seconds) { return 0.5 + 5 * seconds; }

}  // namespace

bool FailureCriterion::holdsFor(Case candidate, const EngineSet& engineSet) const {
  candidate.dropExpectedFiles();
  const Limits limits{engineSet.settings.seconds.value_or(Limits::kNoTimeLimit)};
  const bool fails =
      command ? runProcess(
                    {{"sh", "-c", *command + " \"$1\"", "sh", asOperand(candidate.sourcePath())}},
                    limits)
                    .succeeded()
              : fitsSignature(visible(runOnce(candidate, engineSet).judgement.signature),
                              visible(signature));
  return fails && isValid(candidate, engineSet);
}

CandidateFolder::CandidateFolder(const Case& original, Language language)
    : original_(original), language_(std::move(language)), copy_(original) {}

std::optional<Case> CandidateFolder::withSource(const std::string& source) const {
  const std::string file = joinPath(path(), original_.file);
  removeTree(file);  // It may be a link to the original.
  writeFile(file, source);
  try {
    Case candidate = loadCase(file, language_);
    candidate.dropExpectedFiles();
    // A generator may allow several statuses, which no directive can say.
    if (original_.statuses.size() > 1) candidate.statuses = original_.statuses;
    return candidate;
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

FailureTest::FailureTest(const Case& original, EngineSet engineSet,
                         std::optional<std::string> command)
    : folder_(original, engineSet.language),
      engineSet_(std::move(engineSet)),
      criterion_{std::move(command)} {
  const Case copy = folder_.withSource(readFile(original.sourcePath())).value();
  const Stopwatch watch;
  if (!isValid(copy, engineSet_))
    refuse("nothing to reduce: the config's `valid` command rejects {} itself", original.name);
  if (criterion_.command) {
    learnCommand(copy, original.name);
  } else {
    learnSignature(copy, original.name);
  }
  if (failure_ && failure_->verdict == Verdict::Timeout) return;
  engineSet_.settings.seconds = patienceAfter(watch.seconds());
  if (failure_) {
    engineSet_.settings.seconds =
        std::min(*engineSet_.settings.seconds, engineSet_.choice.seconds.value_or(copy.seconds));
  }
  if (quickCheck_) quickCheck_->settings = engineSet_.settings;
}

void FailureTest::learnCommand(const Case& copy, const std::string& name) {
  const std::string& command = *criterion_.command;
  const Stopwatch watch;
  if (!criterion_.holdsFor(copy, engineSet_))
    refuse("nothing to reduce: `{}` does not exit 0 for {} itself", command, name);
  EngineSet unguarded = engineSet_;
  unguarded.language.valid.clear();
  unguarded.settings.seconds = patienceAfter(watch.seconds());
  for (const char* empty : {"", copy.isSprout ? "fn main() {}\n" : "\n"}) {
    if (!criterion_.holdsFor(folder_.withSource(empty).value(), unguarded)) continue;
    refuse(
        "`{}` exits 0 for an empty program, so it would accept any cut; it must test the "
        "candidate, whose path is added as its last argument",
        command);
  }
}

void FailureTest::learnSignature(const Case& copy, const std::string& name) {
  failure_ = runOnce(copy, engineSet_).judgement;
  if (passes(failure_->verdict)) {
    refuse("nothing to reduce: the engines agree on {}; to keep some other property, give --test",
           name);
  }
  const auto steady =
      commonSignature(failure_->signature, runOnce(copy, engineSet_).judgement.signature);
  if (!steady)
    refuse("nothing to reduce: {} is flaky, as it did not fail in the same way twice", name);
  criterion_.signature = failure_->signature = *steady;
  const std::vector<Engine>& all = engineSet_.engines;
  for (std::size_t i = 1; i < all.size() && all.size() > 2 && !quickCheck_; ++i) {
    EngineSet pair = engineSet_;
    pair.engines = {all.front(), all[i]};
    if (runOnce(copy, pair).judgement.verdict == failure_->verdict) quickCheck_ = std::move(pair);
  }
}

bool FailureTest::stillFails(const std::string& source) const {
  const std::optional<Case> candidate = folder_.withSource(source);
  if (!candidate) return false;
  if (quickCheck_ && runOnce(*candidate, *quickCheck_).judgement.verdict != failure_->verdict)
    return false;
  return criterion_.holdsFor(*candidate, engineSet_);
}

}  // namespace sprout::difftest
