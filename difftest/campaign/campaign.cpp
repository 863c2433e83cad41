#include "difftest/campaign/campaign.h"

#include <algorithm>

#include <sys/stat.h>

#include "difftest/campaign/seed_runner.h"
#include "difftest/support/error.h"
#include "difftest/support/process.h"
#include "host/process/worker_pool.h"

namespace sprout::difftest {
namespace {

std::string selectionOf(const CampaignPlan& plan, const EngineSet& engineSet) {
  Words words = engineSet.engineNames();
  words.push_back(std::to_string(plan.firstSeed));
  words.push_back(shellQuoted(plan.generatorOptions));
  if (!engineSet.choice.config.empty()) words.push_back(readFile(engineSet.choice.config));
  return fingerprint(words);
}

// Once an engine has been rebuilt, what is known of a seed no longer holds: a new campaign begins.
std::string identityOf(const std::string& selection, const EngineSet& engineSet) {
  Words words = {selection};
  for (const Engine& engine : engineSet.engines) {
    struct stat status{};
    stat(findProgram((engine.build.empty() ? engine.run : engine.build).front()).c_str(), &status);
    words.push_back(
        fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec));
  }
  return fingerprint(words);
}

std::string describeTotals(const Journal& journal, double seconds) {
  const CampaignTotals& totals = journal.totals();
  std::string text = fmt::format("{} ({}) in {:.1f} s", counted(totals.programs, "program"),
                                 counted(totals.lines, "line"), seconds);
  if (totals.discarded != 0)
    text += fmt::format("; {} more discarded: {}", totals.discarded, journal.describeDiscarded());
  return text;
}

Words looseningKeys(const EngineSet& engineSet) {
  Words keys;
  if (engineSet.language.compared != ComparedParts()) keys.emplace_back("compare");
  const auto normalizes = [](const Engine& engine) { return !engine.rules.normalize.empty(); };
  if (std::ranges::any_of(engineSet.engines, normalizes)) keys.emplace_back("normalize");
  return keys;
}

}  // namespace

Report runCampaign(const CampaignPlan& plan, const EngineSet& engineSet,
                   const SourceFactory& makeSource, Console& console) {
  Report report{.shard = plan.shard, .selection = selectionOf(plan, engineSet)};
  const TemporaryFolder scratch;
  const std::string identity = identityOf(report.selection, engineSet);
  Journal journal(
      joinPath(plan.folder.empty() ? scratch.path() : plan.folder,
               fmt::format(".campaign/{}-{}-of-{}", identity, plan.shard.index, plan.shard.count)));
  const double secondsBefore = journal.seconds();
  if (journal.totals().programs != 0)
    console.print(fmt::format("resuming after {}\n", describeTotals(journal, secondsBefore)));
  for (const CaseReport& finding : journal.findings()) {
    if (journal.isDone(finding.discovery->seed)) console.printCase(finding);
  }

  const Stopwatch watch;
  const auto clock = [&] { return secondsBefore + watch.seconds(); };
  host::SharedCounter turns;
  host::SharedCounter failures;
  const auto work = [&] {
    const std::unique_ptr<ProgramSource> source = makeSource();
    SeedRunner runner(plan, engineSet, *source, journal, identity, clock);
    while (watch.seconds() < plan.seconds.value_or(Limits::kNoTimeLimit)) {
      throwIfInterrupted();
      const std::uint64_t position = turns.take() * plan.shard.count + (plan.shard.index - 1);
      if (plan.count && position >= *plan.count) return;
      if (plan.stopsAtFirstFinding && failures.taken() > 0) return;
      const std::uint64_t seed = plan.firstSeed + position;
      if (journal.isDone(seed)) continue;
      const JournalEntry entry = runner.run(seed);
      journal.append(entry);
      if (entry.isConfirmedFailure()) failures.take();
    }
  };
  host::runWorkers(plan.jobs, work, [&] {
    for (const CaseReport& finding : journal.catchUp()) console.printCase(finding);
    console.showProgress(fmt::format("{}, {}", describeTotals(journal, clock()),
                                     counted(journal.findingCount(), "finding")));
  });

  report.cases = journal.findings();
  report.campaign = journal.totals();
  report.campaign->loosenedBy = looseningKeys(engineSet);
  report.seconds = clock();
  report.interrupted = wasInterrupted();
  if (report.campaign->programs == 0 && report.campaign->discarded != 0 && !report.interrupted) {
    refuse("every program was discarded, so nothing was compared: {}", journal.describeDiscarded());
  }
  console.print(describeTotals(journal, report.seconds) + "\n");
  return report;
}

}  // namespace sprout::difftest
