#include "difftest/cli/report_files.h"

#include <fmt/core.h>

#include "difftest/cli/verbs.h"

namespace sprout::difftest {

int conclude(const Report& report, Console& console) {
  if (report.interrupted) console.print("interrupted before the end\n");
  console.print(fmt::format("{} passed, {} failed\n", report.passed(), report.failed()));
  return report.failed() == 0 && !report.interrupted ? kAllPassed : kSomeFailed;
}

}  // namespace sprout::difftest
