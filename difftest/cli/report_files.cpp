#include "difftest/cli/report_files.h"

#include "difftest/cli/verbs.h"
#include "difftest/report/formats.h"

namespace sprout::difftest {

void ReportFiles::addOptions(Options& options) {
  options.value("json", "FILE", json_, "write a JSON report, which `merge` reads");
  options.value("junit", "FILE", junit_, "write a JUnit XML report");
  options.value("html", "FILE", html_, "write one page, with differences side by side");
}

void ReportFiles::requireWritable() const {
  for (const std::string& path : {json_, junit_, html_}) {
    if (!path.empty()) difftest::requireWritable(path);
  }
}

int ReportFiles::conclude(const Report& report, Console& console) const {
  if (!json_.empty()) writeFile(json_, toJson(report));
  if (!junit_.empty()) writeFile(junit_, toJunit(report));
  if (!html_.empty()) writeFile(html_, toHtml(report));
  if (report.interrupted) console.print("interrupted before the end\n");
  console.print(report.tally() + "\n");
  return report.succeeded() ? kAllPassed : kSomeFailed;
}

}  // namespace sprout::difftest
