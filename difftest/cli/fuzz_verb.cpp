#include "difftest/campaign/campaign.h"
#include "difftest/cli/report_files.h"
#include "difftest/cli/verbs.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

SourceFactory sourceFor(const Panel& panel) {
  if (panel.language.generate.empty())
    refuse("`fuzz` needs a --config file with a `generate` command");
  return [&panel] { return makeCommandSource(panel); };
}

}  // namespace

int fuzzVerb(Options& options) {
  CampaignPlan plan;
  PanelChoice choice{.defaultEngines = "interp,plain,O0,O2"};
  ReportFiles reports;
  options.value("seed", "S", plan.firstSeed, "the first seed (default: 1)");
  options.value("count", "N", plan.count, "stop after N seeds, in all shards together");
  options.value("seconds", "T", plan.seconds,
                "start no program after T seconds (default: go on until Ctrl-C)");
  options.value("out", "DIR", plan.folder,
                "keep findings and progress here, and resume from them (default: findings/, with "
                "no resuming)");
  options.value("reduce-seconds", "T", plan.secondsToReduce,
                "the most to spend on reducing one finding; 0 for none (default: 60)");
  options.value("shard", "I/N", plan.shard, "only part I of N of the seeds");
  options.jobs(plan.jobs);
  options.panel(choice);
  reports.addOptions(options);
  if (const Words rest = options.parse(); !rest.empty())
    refuse("`fuzz` takes only options, not `{}`", rest.front());
  if (plan.count == 0) refuse("--count 0 would test nothing");
  reports.requireWritable();

  const Panel panel = assemblePanel(choice);
  Console console;
  return reports.conclude(runCampaign(plan, panel, sourceFor(panel), console), console);
}

}  // namespace sprout::difftest
