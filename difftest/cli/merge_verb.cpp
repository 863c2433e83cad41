#include "difftest/cli/report_files.h"
#include "difftest/cli/verbs.h"
#include "difftest/report/merge.h"
#include "difftest/support/error.h"

namespace sprout::difftest {

int mergeVerb(Options& options) {
  ReportFiles reports;
  reports.addOptions(options);
  const Words paths = options.parse();
  if (paths.empty()) refuse("name the JSON reports to merge; see --help");
  const Report whole = mergeReports(paths);
  reports.requireWritable();
  Console console;
  for (const CaseReport& result : whole.cases) {
    if (!result.passed()) console.print(describeFailure(result));
  }
  return reports.conclude(whole, console);
}

}  // namespace sprout::difftest
