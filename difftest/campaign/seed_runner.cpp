#include "difftest/campaign/seed_runner.h"

#include <algorithm>

#include <fmt/core.h>

#include "difftest/campaign/features.h"
#include "difftest/judge/signature.h"

namespace sprout::difftest {
namespace {

// More hits of a signature are reduced until this many in a row give nothing new, or until they
// have taken this many times the limit for one.
constexpr std::size_t kRepeatsBeforeStopping = 8;
constexpr double kTimeLimitsForEachSignature = 5;
// Repeats do not count until a config's reducer has taken this long, so a quick one sees every hit.
constexpr double kSecondsOfCheapReducing = 30;
constexpr unsigned kMostFindingsForEachSignature = 12;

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
  JournalEntry entry{seed, linesOf(program.source).size()};
  entry.result = judgeProgram(program, entry);
  entry.seconds = clock_();
  return entry;
}

std::string SeedRunner::judgeProgram(const GeneratedProgram& program, JournalEntry& entry) {
  const std::optional<Judgement>& screening = program.screening;
  if (screening && passes(screening->verdict)) return std::string(JournalEntry::kPassed);
  if (screening) {
    std::string key = keyOf(*screening);
    if (!isFirstHit(key, entry.seed) && !isWorthReducing(key)) return key;
  }

  const Case subject = caseFor(program.source);
  if (!isValid(subject, engineSet_)) return std::string(JournalEntry::kInvalid);
  CaseResult result = runCase(subject, engineSet_);
  entry.hadUnsupportedEngine = std::ranges::any_of(result.outcomes, &Outcome::isUnsupported);
  if (result.judgement.verdict == Verdict::Skipped) return std::string(JournalEntry::kSkipped);
  if (engineSet_.language.discardTimeouts && runsTooLong(result.outcomes.front()))
    return std::string(JournalEntry::kTooSlow);
  if (passes(result.judgement.verdict)) {
    if (!screening) return std::string(JournalEntry::kPassed);
    result.judgement = unconfirmed(*screening);
  }
  return fileHit({program.source, std::move(result), {entry.seed, clock_()}});
}

std::string SeedRunner::fileHit(Hit hit) {
  std::string key = keyOf(hit.result.judgement);
  const bool isReducible = reduces() && hit.result.judgement.verdict != Verdict::Flaky;
  std::optional<Descriptor> claim = journal_.tryToClaim(key);
  if (!claim || !isFirstHit(key, hit.discovery.seed)) {
    claim.reset();
    return isReducible && isWorthReducing(key) ? fileLaterHit(key, std::move(hit)) : key;
  }
  save(key, hit);
  if (!isReducible) return key;
  reduce(hit, [&] { save(key, hit); });
  save(key, hit);
  journal_.record(key, {hit.discovery.seconds, clock_() - hit.discovery.seconds, true});
  return key;
}

std::string SeedRunner::fileLaterHit(const std::string& key, Hit hit) {
  // A program that is only half reduced is unlike any other, whatever its bug.
  const bool isReduced = reduce(hit, [] {});
  ReductionRecord reduction{hit.discovery.seconds, clock_() - hit.discovery.seconds};
  const Descriptor claim = journal_.waitAndClaim(key);
  std::string filedUnder = key;
  for (unsigned number = 1; isReduced && number <= kMostFindingsForEachSignature; ++number) {
    const std::string place = number == 1 ? key : fmt::format("{}-{}", key, number);
    const std::optional<CaseReport> known = journal_.finding(place);
    if (known && !areSimilar(known->discovery->features, hit.discovery.features)) continue;
    if (!known) save(place, hit);
    reduction.gaveNewFinding = !known;
    filedUnder = place;
    break;
  }
  journal_.record(key, reduction);
  return filedUnder;
}

std::string SeedRunner::keyOf(const Judgement& judgement) const {
  constexpr std::size_t kDigits = 8;
  return fmt::format("{}-{}", nameOf(judgement.verdict),
                     fingerprint({identity_, judgement.signature}).substr(0, kDigits));
}

// A finding that names this very seed was being reduced when the campaign stopped.
bool SeedRunner::isFirstHit(const std::string& key, std::uint64_t seed) const {
  const std::optional<CaseReport> known = journal_.finding(key);
  return !known || known->discovery->seed == seed;
}

bool SeedRunner::isWorthReducing(const std::string& key) const {
  if (!reduces() || key.starts_with(nameOf(Verdict::Flaky))) return false;
  const auto limit = static_cast<double>(plan_.secondsToReduce);
  std::size_t repeats = 0;
  double spent = 0;
  double lastEnd = 0;
  for (const ReductionRecord& reduction : journal_.reductions(key)) {
    repeats = reduction.gaveNewFinding ? 0 : repeats + 1;
    spent += reduction.seconds;
    lastEnd = std::max(lastEnd, reduction.startedAt + reduction.seconds);
  }
  const bool isCheap = !engineSet_.language.generate.empty() && spent < kSecondsOfCheapReducing;
  const bool isPromising = isCheap || repeats < kRepeatsBeforeStopping;
  // A long campaign looks again whenever its age has doubled, as a rarer bug may have turned up.
  return (isPromising && spent < kTimeLimitsForEachSignature * limit) ||
         clock_() > 2 * lastEnd + limit;
}

bool SeedRunner::reduce(Hit& hit, const std::function<void()>& onProgress) {
  const Hit original = hit;
  const auto offer = [&](const std::string& candidate) {
    const Case subject = caseFor(candidate);
    CaseResult result = runOnce(subject, engineSet_);
    const std::string& signature = original.result.judgement.signature;
    if (!fitsSignature(result.judgement.signature, signature) || !isValid(subject, engineSet_))
      return false;
    result.judgement.signature = signature;
    hit.source = candidate;
    hit.result = std::move(result);
    onProgress();
    return true;
  };
  const auto limit = static_cast<double>(plan_.secondsToReduce);
  const Stopwatch watch;
  source_.reduce({caseFor(original.source), original.result, original.source, limit, offer});
  hit.discovery.features =
      engineSet_.language.generate.empty() ? sproutFeatures(hit.source) : textFeatures(hit.source);
  return watch.seconds() < limit;
}

Case SeedRunner::caseFor(const std::string& source) const {
  const std::string path = scratch_ / ("program" + engineSet_.language.extension);
  writeFile(path, source);
  source_.writeSupportFiles(path);
  Case subject = loadCase(path, engineSet_.language);
  source_.prepare(subject);
  return subject;
}

void SeedRunner::save(const std::string& key, const Hit& hit) const {
  const Language& language = engineSet_.language;
  const std::string folder =
      plan_.folder.empty() ? std::string(CampaignPlan::kDefaultFolder) : plan_.folder;
  // Shards may share the folder, and the same key may stand for another bug in each.
  const std::string shard =
      reduces() && plan_.shard.count > 1 ? fmt::format("-shard{}", plan_.shard.index) : "";
  const std::string path = joinPath(folder, key + shard + language.extension);
  makeFolders(folder);
  source_.writeSupportFiles(path);
  writeFile(path, exitDirective(caseFor(hit.source), hit.result, language) + hit.source);
  CaseReport finding = reportOn(loadCase(path, language), engineSet_, hit.result);
  finding.discovery = hit.discovery;
  journal_.record(key, finding);
}

}  // namespace sprout::difftest
