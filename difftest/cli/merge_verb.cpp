#include "difftest/cli/report_files.h"
#include "difftest/cli/verbs.h"
#include "difftest/report/merge.h"

namespace sprout::difftest {

int mergeVerb(Options& options) {
  ReportFiles reports;
  reports.addOptions(options);
  const Words paths = options.parse();
  if (paths.empty()) options.reject("name the JSON reports to merge");
  const Report whole = mergeReports(paths);
  Words inputs = paths;
  for (const CaseReport& result : whole.cases) inputs.push_back(result.name);
  reports.prepare({}, {}, inputs);
  Console console;
  for (const CaseReport& result : whole.cases) console.printCase(result);
  return reports.conclude(whole, console);
}

}  // namespace sprout::difftest
