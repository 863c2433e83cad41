#include <atomic>

#include "difftest/cli/report_files.h"
#include "difftest/cli/verbs.h"
#include "difftest/support/error.h"
#include "difftest/support/process.h"
#include "host/process/parallel.h"

namespace sprout::difftest {
namespace {

struct CorpusRequest {
  Words paths;
  EngineChoice engineSet;
  unsigned jobs = 1;
  std::string filter = "*";
  std::string exclude;
  Shard shard;
  bool bless = false;
  ReportFiles reports;
};

Words selectCases(const CorpusRequest& request, const Language& language) {
  Words names = findCases(request.paths, language);
  if (names.empty())
    refuse("no cases: no {} file in {}", language.extension, joined(request.paths, ", "));
  std::erase_if(names, [&](const std::string& name) {
    return !matchesFilter(name, request.filter) || matchesFilter(name, request.exclude);
  });
  if (names.empty()) refuse("no cases: --filter and --exclude leave none");
  return names;
}

// Fills `report` with the cases that ended, in their order, even if the run is interrupted.
void runCases(std::vector<Case>& cases, const EngineSet& engineSet, const CorpusRequest& request,
              Console& console, Report& report) {
  std::vector<std::optional<CaseReport>> results(cases.size());
  std::atomic<std::size_t> done = 0;
  std::atomic<std::size_t> failed = 0;
  const auto runOne = [&](std::size_t index) {
    Case& subject = cases[index];
    CaseResult ran = runCase(subject, engineSet);
    if (request.bless && bless(subject, ran))
      console.print(fmt::format("blessed: {}\n", subject.name));
    const CaseReport& result = results[index].emplace(reportOn(subject, engineSet, ran));
    if (!result.passed()) {
      ++failed;
      console.print(describeFailure(result));
    }
    console.showProgress(
        fmt::format("{} of {} cases, {} failed", ++done, cases.size(), failed.load()));
  };
  try {
    host::parallelFor(cases.size(), request.jobs, runOne);
  } catch (const Interrupted&) {
    report.interrupted = true;
  }
  for (std::optional<CaseReport>& result : results) {
    if (result) report.cases.push_back(std::move(*result));
  }
}

}  // namespace

int runCorpusVerb(Options& options) {
  CorpusRequest request;
  options.enginesAndBinary(request.engineSet);
  options.jobs(request.jobs);
  options.value("filter", "GLOB", request.filter, "only cases whose path ends in a match");
  options.value("exclude", "GLOB", request.exclude, "leave out cases whose path ends in a match");
  options.value("shard", "I/N", request.shard, "only part I of N of the cases");
  options.flag("bless", request.bless, "write the expected files, where all engines agree");
  request.reports.addOptions(options);
  request.paths = options.parse();
  if (request.paths.empty()) refuse("no cases: name a file or a folder, or see --help");
  request.reports.requireWritable();

  const Stopwatch watch;
  const EngineSet engineSet = loadEngines(request.engineSet);
  const Words names = selectCases(request, engineSet.language);
  std::vector<Case> cases;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (request.shard.holds(i)) cases.push_back(loadCase(names[i], engineSet.language));
  }

  // Shards may run in checkouts at different paths, so only the last part of each name counts.
  Words selection = engineSet.engineNames();
  for (const std::string& name : names) selection.push_back(fileNameOf(name));
  Report report{.shard = request.shard, .selection = fingerprint(selection)};
  Console console;
  runCases(cases, engineSet, request, console, report);
  report.seconds = watch.seconds();
  return request.reports.conclude(report, console);
}

}  // namespace sprout::difftest
