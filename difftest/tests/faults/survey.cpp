#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "difftest/cli/options.h"
#include "difftest/cli/verbs.h"
#include "difftest/report/formats.h"
#include "difftest/support/error.h"
#include "difftest/tests/faults/fault.h"

namespace sprout::faults {
namespace {

using namespace difftest;

constexpr const char* kPhaseNames[] = {"frontend", "interpreter",  "collector",
                                       "lowering", "optimisation", "counting"};

struct SurveyPlan {
  std::string corpus = SPROUT_SOURCE_DIR "/corpus";
  bool skipsCorpus = false;
  std::string seed = "1";
  std::string seconds = "60";
  std::string secondsToReduce = "60";
  std::string folder;
};

struct Catch {
  double secondsToFind;
  double secondsToReduce;
  std::uint64_t programs;
  std::size_t lines;
  Verdict verdict;
};

// Cases that must be rejected reach no engine, and those of `scale` are slow.
bool corpusCatchesIt(const SurveyPlan& plan) {
  const EngineSet engineSet = loadEngines({});
  return std::ranges::any_of(findCases({plan.corpus}, {}), [&](const std::string& path) {
    const Case subject = loadCase(path);
    return !subject.hasMarker(DiagnosticLevel::Error) &&
           path.find("/scale/") == std::string::npos && !subject.knownFailure &&
           !passes(runOnce(subject, engineSet).judgement.verdict);
  });
}

std::optional<Catch> fuzzForIt(const SurveyPlan& plan, const Fault& fault) {
  const TemporaryFolder scratch;
  const std::string folder =
      plan.folder.empty() ? scratch.path() : joinPath(plan.folder, std::string(fault.name));
  const ProcessResult result =
      runProcess({{pathOfThisProgram(), "fuzz", "-j", "1", "--fail-fast", "--seed", plan.seed,
                   "--seconds", plan.seconds, "--reduce-seconds", plan.secondsToReduce, "--out",
                   folder, "--json", scratch / "report.json"}});
  if (!result.exitedWith(kAllPassed) && !result.exitedWith(kSomeFailed))
    refuse("{}", result.err.all());
  Report report = loadReport(scratch / "report.json");
  std::erase_if(report.cases,
                [](const CaseReport& each) { return each.judgement.verdict == Verdict::Flaky; });
  if (report.cases.empty()) return std::nullopt;
  const CaseReport& finding = report.cases.front();
  const double found = finding.discovery->seconds;
  const auto isCode = [](std::string_view line) { return !line.starts_with("//"); };
  return Catch{found, report.seconds - found, report.campaign->programs,
               static_cast<std::size_t>(std::ranges::count_if(linesOf(finding.source), isCode)),
               finding.judgement.verdict};
}

template <class Value>
std::string medianAndMost(const std::vector<Catch>& catches, Value Catch::* member) {
  std::vector<double> values;
  values.reserve(catches.size());
  for (const Catch& one : catches) values.push_back(static_cast<double>(one.*member));
  std::ranges::sort(values);
  return fmt::format("median {:.1f}, most {:.1f}", values[values.size() / 2], values.back());
}

std::vector<Fault> chooseFaults(const Words& names) {
  std::vector<Fault> faults = allFaults();
  for (const std::string& name : names) {
    if (std::ranges::count(faults, name, &Fault::name) == 0) refuse("there is no fault `{}`", name);
  }
  std::erase_if(faults, [&](const Fault& fault) {
    return !names.empty() && std::ranges::count(names, fault.name) == 0;
  });
  return faults;
}

int survey(const SurveyPlan& plan, const std::vector<Fault>& faults) {
  constexpr std::string_view kRow = "{:<33}{:<14}{:<8}{:<14}{:>9}{:>9}{:>10}{:>7}\n";
  fmt::print(kRow, "fault", "phase", "corpus", "fuzzer", "programs", "find, s", "reduce, s",
             "lines");
  std::vector<Catch> catches;
  for (const Fault& fault : faults) {
    std::fflush(stdout);
    setenv("SPROUT_FAULT", std::string(fault.name).c_str(), 1);
    const char* phase = kPhaseNames[static_cast<std::size_t>(fault.phase)];
    const char* corpus = plan.skipsCorpus ? "-" : corpusCatchesIt(plan) ? "caught" : "missed";
    const std::optional<Catch> found = fuzzForIt(plan, fault);
    if (!found) {
      fmt::print(kRow, fault.name, phase, corpus, "missed", "-", "-", "-", "-");
      continue;
    }
    catches.push_back(*found);
    fmt::print(kRow, fault.name, phase, corpus, nameOf(found->verdict), found->programs,
               fmt::format("{:.1f}", found->secondsToFind),
               fmt::format("{:.1f}", found->secondsToReduce), found->lines);
  }
  fmt::print("\nThe fuzzer found {} of {}.\n", catches.size(), faults.size());
  if (!catches.empty()) {
    fmt::print("Seconds to find: {}\nSeconds to reduce: {}\nLines: {}\n",
               medianAndMost(catches, &Catch::secondsToFind),
               medianAndMost(catches, &Catch::secondsToReduce),
               medianAndMost(catches, &Catch::lines));
  }
  return catches.size() == faults.size() ? kAllPassed : kSomeFailed;
}

}  // namespace

int runSurvey(const Words& arguments) {
  SurveyPlan plan;
  Options options("difftest survey", arguments);
  options.value("corpus", "DIR", plan.corpus, "the cases to try (default: the project's)");
  options.flag("no-corpus", plan.skipsCorpus, "try only the fuzzer");
  options.value("seed", "S", plan.seed, "the fuzzer's first seed (default: 1)");
  options.value("seconds", "T", plan.seconds,
                "the most to spend on finding each fault (default: 60)");
  options.value("reduce-seconds", "T", plan.secondsToReduce, "and on reducing it (default: 60)");
  options.value("out", "DIR", plan.folder, "keep the findings here");
  try {
    const std::vector<Fault> faults = chooseFaults(options.parse());
    return survey(plan, faults);
  } catch (const host::HelpWanted&) {
    fmt::print("Usage: difftest survey [FAULT...]\n\n{}\nFaults:\n", options.describe());
    for (const Fault& fault : allFaults()) fmt::print("  {}\n", fault.name);
    return kAllPassed;
  } catch (const host::UnknownOption& unknown) {
    fmt::print(stderr, "error: unknown option `{}`\n", unknown.flag);
  } catch (const host::Error& error) {
    fmt::print(stderr, "error: {}\n", error.what());
  }
  return 2;
}

}  // namespace sprout::faults
