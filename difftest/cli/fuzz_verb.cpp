#include "difftest/campaign/campaign.h"
#include "difftest/cli/report_files.h"
#include "difftest/cli/verbs.h"
#include "difftest/fuzz/sprout_source.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

void checkGenerator(const EngineSet& engineSet, bool hasOptionsForOurs) {
  if (engineSet.language.generate.empty()) {
    if (!engineSet.language.isSprout())
      refuse("`fuzz` needs a `generate` command in the --config file");
  } else if (hasOptionsForOurs) {
    refuse(
        "--lines, --interop and cases to mutate do not go with the `generate` command of a "
        "--config file");
  }
}

FuzzSettings settingsFor(const EngineChoice& choice, unsigned lines) {
  FuzzSettings settings{.lines = static_cast<int>(lines)};
  settings.screens = choice.sprout.empty() && choice.config.empty() && choice.engines.empty();
  return settings;
}

}  // namespace

int fuzzVerb(Options& options) {
  CampaignPlan plan;
  EngineChoice choice{.defaultEngines = "interp,plain,O0,O2,shared", .checkedHeap = true};
  ReportFiles reports;
  std::optional<unsigned> lines;
  bool interop = false;
  bool feedback = false;
  options.value("seed", "S", plan.firstSeed, "the first seed (default: 1)");
  options.value("count", "N", plan.count, "stop after N seeds, in all shards together");
  options.value("seconds", "T", plan.seconds,
                "start no program after T seconds (default: go on until Ctrl-C)");
  options.flag("fail-fast", plan.stopsAtFirstFinding,
               "stop after the first finding that is not flaky");
  options.value("lines", "N", lines,
                fmt::format("about how long each program is (default: {})", kDefaultProgramLines));
  options.flag("interop", interop,
               "use move-only types, and split each program into a library and its user");
  options.flag("feedback", feedback,
               "keep the programs that make the toolchain do something new, in the --out folder, "
               "and mutate them");
  options.value("out", "DIR", plan.folder,
                "keep findings and progress here, and resume from them (default: findings/, with "
                "no resuming)");
  options.value("reduce-seconds", "T", plan.secondsToReduce,
                "the most to spend on reducing one finding; 0 for none (default: 60)");
  options.value("shard", "I/N", plan.shard, "only part I of N of the seeds");
  addJobsOption(options, plan.jobs);
  addEngineAndBinaryOptions(options, choice);
  reports.addOptions(options);
  const Words corpus = options.parse();
  if (plan.count == 0) refuse("--count 0 would test nothing");

  if (interop) choice.defaultEngines += ",library";
  const EngineSet engineSet = loadEngines(choice);
  Words roots;
  Words pages;
  for (const std::string& path : corpus) (path.ends_with(".md") ? pages : roots).push_back(path);
  const Words cases = findCases(roots, engineSet.language);
  reports.prepare(engineSet, cases, pages);
  if (lines > kMaxProgramLines) refuse("--lines may be at most {}", kMaxProgramLines);
  checkGenerator(engineSet, lines || interop || !corpus.empty());
  if (interop && !corpus.empty()) refuse("--interop does not go with cases to mutate");
  FuzzSettings settings = settingsFor(choice, lines.value_or(kDefaultProgramLines));
  settings.written = loadWrittenPrograms(cases, pages);
  if (!corpus.empty() && settings.written.editable.empty())
    refuse("nothing to mutate: that takes a short, valid case of one file that reads no input");
  if (feedback && !settings.screens)
    refuse(
        "--feedback watches the engines inside difftest, so it does not go with --sprout, "
        "--engines or --config");
  settings.usesFeedback = feedback;
  if (feedback && !plan.folder.empty()) settings.inputFolder = joinPath(plan.folder, "inputs");
  if (interop) settings.dialect = Dialect::Interop;
  plan.generatorOptions = {std::to_string(settings.lines), interop ? "interop" : "",
                           fingerprint(settings.written.donors), feedback ? "feedback" : ""};
  const SourceFactory makeSource = [&] {
    return engineSet.language.generate.empty() ? makeSproutSource(settings, engineSet)
                                               : makeCommandSource(engineSet);
  };
  Console console;
  return reports.conclude(runCampaign(plan, engineSet, makeSource, console), console);
}

}  // namespace sprout::difftest
