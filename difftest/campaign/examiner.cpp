#include "difftest/campaign/examiner.h"

#include <algorithm>

#include <fmt/core.h>

#include "difftest/process/interrupt.h"

namespace sprout::difftest {
namespace {

bool runsTooLong(const Outcome& outcome) {
  return outcome.stage == Stage::Run && outcome.process.ending == Ending::TimedOut;
}

Judgement unconfirmed(Judgement suspicion) {
  suspicion.reason = fmt::format("the real commands pass, but the fuzzer's own run gave `{}`: {}",
                                 nameOf(suspicion.verdict), suspicion.reason);
  suspicion.signature.insert(0, "flaky: ");
  suspicion.verdict = Verdict::Flaky;
  return suspicion;
}

// A generated program may end in several ways, but a corpus case has to say in which.
std::string exitDirective(const Case& generated, const Trial& trial, const Language& language) {
  const auto endedWell = std::ranges::find_if(trial.outcomes, [&](const Outcome& outcome) {
    return outcome.stage == Stage::Run && outcome.process.ending == Ending::Exited &&
           generated.allowsStatus(outcome.process.code);
  });
  if (generated.statuses.size() == 1 || endedWell == trial.outcomes.end() ||
      endedWell->process.code == 0)
    return "";
  return fmt::format("{} exit: {}\n", language.comment, endedWell->process.code);
}

}  // namespace

Examiner::Examiner(const CampaignPlan& plan, const Panel& panel, ProgramSource& source,
                   const Ledger& ledger, std::string identity, std::function<double()> clock)
    : plan_(plan),
      panel_(panel),
      source_(source),
      ledger_(ledger),
      identity_(std::move(identity)),
      clock_(std::move(clock)) {}

JournalEntry Examiner::examine(std::uint64_t seed) {
  const GeneratedProgram program = source_.generate(seed);
  // Ctrl-C also reaches what the source has forked, and that must not count as a crash.
  throwIfInterrupted();
  std::string result = resultOf(program, seed);
  return {seed, linesOf(program.source).size(), clock_(), std::move(result)};
}

std::string Examiner::resultOf(const GeneratedProgram& program, std::uint64_t seed) {
  const std::optional<Judgement>& screening = program.screening;
  if (screening && passes(screening->verdict)) return std::string(JournalEntry::kPassed);
  if (screening && belongsToAnotherSeed(keyOf(*screening), seed)) return keyOf(*screening);

  Trial trial = runTrial(caseFor(program.source), panel_);
  if (panel_.language.discardTimeouts && runsTooLong(trial.outcomes.front()))
    return std::string(JournalEntry::kDiscarded);
  if (passes(trial.judgement.verdict)) {
    if (!screening) return std::string(JournalEntry::kPassed);
    trial.judgement = unconfirmed(*screening);
  }
  std::string key = keyOf(trial.judgement);
  if (const auto claim = ledger_.claim(key); claim && !belongsToAnotherSeed(key, seed))
    keepFinding(key, program.source, trial, seed);
  return key;
}

std::string Examiner::keyOf(const Judgement& judgement) const {
  constexpr std::size_t kDigits = 8;
  return fmt::format("{}-{}", nameOf(judgement.verdict),
                     fingerprint({identity_, judgement.signature}).substr(0, kDigits));
}

// A finding that names this very seed was being reduced when the campaign stopped.
bool Examiner::belongsToAnotherSeed(const std::string& key, std::uint64_t seed) const {
  const std::optional<CaseReport> known = ledger_.finding(key);
  return known && known->discovery->seed != seed;
}

Case Examiner::caseFor(const std::string& source) const {
  const std::string path = scratch_ / ("program" + panel_.language.extension);
  writeFile(path, source);
  source_.furnish(scratch_.path());
  Case subject = loadCase(path, panel_.language);
  source_.prepare(subject);
  return subject;
}

void Examiner::keepFinding(const std::string& key, const std::string& source, const Trial& trial,
                           std::uint64_t seed) {
  const Discovery discovery{seed, clock_()};
  save(key, source, trial, discovery);
  if (trial.judgement.verdict == Verdict::Flaky || plan_.secondsToReduce == 0) return;
  const auto offer = [&](const std::string& candidate) {
    const Trial smaller = runOnce(caseFor(candidate), panel_);
    const bool failsAlike = smaller.judgement.signature == trial.judgement.signature;
    if (failsAlike) save(key, candidate, smaller, discovery);
    return failsAlike;
  };
  source_.reduce(
      {caseFor(source), trial, source, static_cast<double>(plan_.secondsToReduce), offer});
}

void Examiner::save(const std::string& key, const std::string& source, const Trial& trial,
                    const Discovery& discovery) const {
  const std::string folder =
      plan_.folder.empty() ? std::string(CampaignPlan::kDefaultFolder) : plan_.folder;
  const std::string path = joinPath(folder, key + panel_.language.extension);
  makeFolders(folder);
  source_.furnish(folder);
  writeFile(path, exitDirective(caseFor(source), trial, panel_.language) + source);
  CaseReport finding = reportOn(loadCase(path, panel_.language), panel_, trial);
  finding.discovery = discovery;
  ledger_.record(key, finding);
}

}  // namespace sprout::difftest
