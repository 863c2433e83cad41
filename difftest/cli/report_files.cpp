#include "difftest/cli/report_files.h"

#include <set>

#include "difftest/cli/verbs.h"
#include "difftest/report/formats.h"
#include "difftest/support/error.h"
#include "host/files/guard.h"

namespace sprout::difftest {
namespace {

void refuseToReplaceTestFile(const std::string& output, const Language& language) {
  host::refuseToOverwriteSource(output, language.extension);
  host::refuseToOverwriteSource(output);
  if (!isStream(output) && language.isCompanionFile(output))
    refuse("the output `{}` has the name of a case's input or expected output", output);
}

}  // namespace

void ReportFiles::addOptions(Options& options) {
  options.value("json", "FILE", json_, "Write a JSON report, which `merge` and --failed read");
  options.value("junit", "FILE", junit_, "Write a JUnit XML report");
  options.value("html", "FILE", html_, "Write one page, with differences side by side");
}

void ReportFiles::prepare(const EngineSet& engineSet, const Words& cases, Words otherInputs) const {
  const Language& language = engineSet.language;
  extend(otherInputs, engineSet.inputFiles());
  std::set<std::string> outputs;
  for (const std::string& output : {json_, junit_, html_}) {
    if (output.empty()) continue;
    if (!isStream(output) && !outputs.insert(absolutePath(output)).second)
      refuse("two reports would both be written to `{}`", output);
    host::refuseToOverwriteInput(output, otherInputs);
    for (const std::string& path : exists(output) ? cases : Words())
      host::refuseToOverwriteInput(
          output, inputsOf(loadCase(path, language), language, fileNameOf(output)));
    refuseToReplaceTestFile(output, language);
    prepareOutput(output);
  }
}

int ReportFiles::conclude(const Report& report, Console& console) const {
  if (!json_.empty()) writeFile(json_, toJson(report));
  if (!junit_.empty()) writeFile(junit_, toJunit(report));
  if (!html_.empty()) writeFile(html_, toHtml(report));
  for (const std::string& note : report.notes()) console.print(note + "\n");
  console.print(report.tally() + "\n");
  return report.succeeded() ? kAllPassed : kSomeFailed;
}

}  // namespace sprout::difftest
