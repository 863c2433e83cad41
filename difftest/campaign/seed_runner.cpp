#include "difftest/campaign/seed_runner.h"

#include <algorithm>

#include <fmt/core.h>

#include "difftest/support/process.h"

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
std::string exitDirective(const Case& generated, const CaseResult& result,
                          const Language& language) {
  const auto endedWell = std::ranges::find_if(result.outcomes, [&](const Outcome& outcome) {
    return outcome.stage == Stage::Run && outcome.process.ending == Ending::Exited &&
           generated.allowsStatus(outcome.process.code);
  });
  if (generated.statuses.size() == 1 || endedWell == result.outcomes.end() ||
      endedWell->process.code == 0)
    return "";
  return fmt::format("{} exit: {}\n", language.comment, endedWell->process.code);
}

}  // namespace

SeedRunner::SeedRunner(const CampaignPlan& plan, const EngineSet& engineSet, ProgramSource& source,
                       const Journal& journal, std::string identity, std::function<double()> clock)
    : plan_(plan),
      engineSet_(engineSet),
      source_(source),
      journal_(journal),
      identity_(std::move(identity)),
      clock_(std::move(clock)) {}

JournalEntry SeedRunner::run(std::uint64_t seed) {
  const GeneratedProgram program = source_.generate(seed);
  // Ctrl-C also reaches what the source has forked, and that must not count as a crash.
  throwIfInterrupted();
  std::string result = resultOf(program, seed);
  return {seed, linesOf(program.source).size(), clock_(), std::move(result)};
}

std::string SeedRunner::resultOf(const GeneratedProgram& program, std::uint64_t seed) {
  const std::optional<Judgement>& screening = program.screening;
  if (screening && passes(screening->verdict)) return std::string(JournalEntry::kPassed);
  if (screening && belongsToAnotherSeed(keyOf(*screening), seed)) return keyOf(*screening);

  CaseResult result = runCase(caseFor(program.source), engineSet_);
  if (engineSet_.language.discardTimeouts && runsTooLong(result.outcomes.front()))
    return std::string(JournalEntry::kDiscarded);
  if (passes(result.judgement.verdict)) {
    if (!screening) return std::string(JournalEntry::kPassed);
    result.judgement = unconfirmed(*screening);
  }
  std::string key = keyOf(result.judgement);
  if (const auto claim = journal_.claim(key); claim && !belongsToAnotherSeed(key, seed))
    keepFinding(key, program.source, result, seed);
  return key;
}

std::string SeedRunner::keyOf(const Judgement& judgement) const {
  constexpr std::size_t kDigits = 8;
  return fmt::format("{}-{}", nameOf(judgement.verdict),
                     fingerprint({identity_, judgement.signature}).substr(0, kDigits));
}

// A finding that names this very seed was being reduced when the campaign stopped.
bool SeedRunner::belongsToAnotherSeed(const std::string& key, std::uint64_t seed) const {
  const std::optional<CaseReport> known = journal_.finding(key);
  return known && known->discovery->seed != seed;
}

Case SeedRunner::caseFor(const std::string& source) const {
  const std::string path = scratch_ / ("program" + engineSet_.language.extension);
  writeFile(path, source);
  source_.writeSupportFiles(path);
  Case subject = loadCase(path, engineSet_.language);
  source_.prepare(subject);
  return subject;
}

void SeedRunner::keepFinding(const std::string& key, const std::string& source,
                             const CaseResult& result, std::uint64_t seed) {
  const Discovery discovery{seed, clock_()};
  save(key, source, result, discovery);
  if (result.judgement.verdict == Verdict::Flaky || plan_.secondsToReduce == 0) return;
  const auto offer = [&](const std::string& candidate) {
    const CaseResult smaller = runOnce(caseFor(candidate), engineSet_);
    const bool failsAlike = smaller.judgement.signature == result.judgement.signature;
    if (failsAlike) save(key, candidate, smaller, discovery);
    return failsAlike;
  };
  source_.reduce(
      {caseFor(source), result, source, static_cast<double>(plan_.secondsToReduce), offer});
}

void SeedRunner::save(const std::string& key, const std::string& source, const CaseResult& result,
                      const Discovery& discovery) const {
  const std::string folder =
      plan_.folder.empty() ? std::string(CampaignPlan::kDefaultFolder) : plan_.folder;
  const std::string path = joinPath(folder, key + engineSet_.language.extension);
  makeFolders(folder);
  source_.writeSupportFiles(path);
  writeFile(path, exitDirective(caseFor(source), result, engineSet_.language) + source);
  CaseReport finding = reportOn(loadCase(path, engineSet_.language), engineSet_, result);
  finding.discovery = discovery;
  journal_.record(key, finding);
}

}  // namespace sprout::difftest
