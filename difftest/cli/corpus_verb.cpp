#include <algorithm>
#include <atomic>
#include <set>

#include "difftest/cli/report_files.h"
#include "difftest/cli/verbs.h"
#include "difftest/judge/bless.h"
#include "difftest/report/formats.h"
#include "difftest/support/error.h"
#include "host/process/parallel.h"

namespace sprout::difftest {
namespace {

struct CorpusRequest {
  Words paths;
  EngineChoice engines;
  unsigned jobs = 1;
  Words filters;
  Words exclusions;
  std::string failedIn;
  Shard shard;
  unsigned attempts = 1;
  bool lists = false;
  bool failsFast = false;
  bool blesses = false;
  ReportFiles reports;
};

CorpusRequest parseCorpusRequest(Options& options) {
  CorpusRequest request;
  addEngineAndBinaryOptions(options, request.engines);
  addJobsOption(options, request.jobs);
  options.value("filter", "GLOB", request.filters,
                "Only cases whose path ends in a match, or whose folder does; may be repeated");
  options.value("exclude", "GLOB", request.exclusions,
                "Leave out the cases that match, in the same way; may be repeated");
  options.value("failed", "REPORT", request.failedIn,
                "Only the cases that failed in this JSON report");
  options.value("shard", "I/N", request.shard, "Only part I of N of the cases");
  options.flag("list", request.lists, "Print the chosen cases, and run nothing");
  options.flag("fail-fast", request.failsFast, "Start no case after one has failed");
  options.value("repeat", "N", request.attempts, "Run each case N times, to find flaky ones");
  options.flag("bless", request.blesses, "Write the expected files, where all engines agree");
  request.reports.addOptions(options);
  request.paths = options.parse();
  if (request.paths.empty() && request.failedIn.empty())
    options.reject("no cases: name a file or a folder");
  return request;
}

Words failedCasesIn(const std::string& report) {
  Words names;
  for (const CaseReport& result : loadReport(report).cases) {
    if (!result.passed()) names.push_back(result.name);
  }
  return names;
}

// Two runs may spell one case's path differently, and a report escapes odd bytes.
void keepOnly(const Words& wanted, Words& names, const Language& language) {
  const auto identity = [&](const std::string& name) {
    return visible(absolutePath(fileNameOf(name) == language.mainFile() ? folderOf(name) : name));
  };
  std::set<std::string> kept;
  for (const std::string& name : wanted) kept.insert(identity(name));
  std::erase_if(names, [&](const std::string& name) { return !kept.contains(identity(name)); });
}

// Empty only if --failed names a report without failures.
Words selectCases(const CorpusRequest& request, const Language& language) {
  const Words failed = request.failedIn.empty() ? Words() : failedCasesIn(request.failedIn);
  if (!request.failedIn.empty() && failed.empty()) return {};
  Words names = findCases(request.paths.empty() ? failed : request.paths, language);
  if (names.empty())
    refuse("no cases: no {} file in {}", language.extension, joined(request.paths, ", "));
  if (!failed.empty()) keepOnly(failed, names, language);
  if (names.empty())
    refuse("no cases: none that failed in {} is in {}", request.failedIn,
           joined(request.paths, ", "));
  std::erase_if(names, [&](const std::string& name) {
    const auto matches = [&](const std::string& glob) { return matchesFilter(name, glob); };
    const bool isChosen = request.filters.empty() || std::ranges::any_of(request.filters, matches);
    return !isChosen || std::ranges::any_of(request.exclusions, matches);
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
    if (request.failsFast && failed > 0) return;
    Case& subject = cases[index];
    CaseResult result = runCase(subject, engineSet, request.attempts);
    if (request.blesses && bless(subject, engineSet, result))
      console.print(fmt::format("blessed: {}\n", subject.name));
    const CaseReport& reported = results[index].emplace(reportOn(subject, engineSet, result));
    if (!reported.passed()) ++failed;
    console.printCase(reported);
    console.showProgress(
        fmt::format("{} of {} cases, {} failed", ++done, cases.size(), failed.load()));
  };
  try {
    host::parallelFor(cases.size(), request.jobs, runOne);
    if (done < cases.size()) report.notRun = cases.size() - done;
  } catch (const Interrupted&) {
    report.interrupted = true;
  }
  for (std::optional<CaseReport>& result : results) {
    if (result) report.cases.push_back(std::move(*result));
  }
}

}  // namespace

int runCorpusVerb(Options& options) {
  const CorpusRequest request = parseCorpusRequest(options);
  const Stopwatch watch;
  const Language language = loadLanguage(request.engines);
  const Words names = selectCases(request, language);
  std::vector<Case> cases;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (request.shard.holds(i)) cases.push_back(loadCase(names[i], language));
  }
  Console console;
  if (request.lists) {
    for (const Case& subject : cases) console.print(subject.name + "\n");
    return kAllPassed;
  }
  const EngineSet engineSet = loadEngines(request.engines);
  request.reports.prepare(engineSet, names, {request.failedIn});
  if (names.empty()) console.print(fmt::format("no case failed in {}\n", request.failedIn));

  // Shards may run in checkouts at different paths, so only the last part of each name counts.
  Words selection = engineSet.engineNames();
  for (const std::string& name : names) selection.push_back(fileNameOf(name));
  Report report{.shard = request.shard, .selection = fingerprint(selection)};
  runCases(cases, engineSet, request, console, report);
  report.seconds = watch.seconds();
  return request.reports.conclude(report, console);
}

}  // namespace sprout::difftest
