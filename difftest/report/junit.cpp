#include "difftest/report/console.h"
#include "difftest/report/formats.h"
#include "host/markup/element.h"

namespace sprout::difftest {
namespace {

using host::Element;

std::string junitTime(double seconds) { return fmt::format("{:.3f}", seconds); }

void addTestCase(Element suite, const CaseReport& result) {
  const Element test = suite.add("testcase")
                           .set("classname", folderOf(result.name))
                           .set("name", fileNameOf(result.name))
                           .set("time", junitTime(result.seconds()));
  const Judgement& judgement = result.judgement;
  if (result.passed()) {
    if (judgement.verdict != Verdict::Pass) test.add("skipped").set("message", judgement.reason);
    if (const Words notes = result.notes(); !notes.empty())
      test.add("system-out").text(joined(notes, "\n"));
    return;
  }
  test.add("failure")
      .set("type", nameOf(judgement.verdict))
      .set("message", judgement.reason)
      .text(describeFailure(result));
}

}  // namespace

std::string toJunit(const Report& report) {
  pugi::xml_document document;
  const auto withTotals = [&](Element element) {
    return element.set("name", "difftest")
        .set("tests", report.cases.size() + report.interrupted)
        .set("failures", report.failed())
        .set("errors", report.interrupted ? 1 : 0)
        .set("time", junitTime(report.seconds));
  };
  const Element suite =
      withTotals(withTotals(Element(document).add("testsuites")).add("testsuite"));
  suite.set("skipped", report.count(Verdict::Xfail) + report.count(Verdict::Skipped));
  for (const CaseReport& result : report.cases) addTestCase(suite, result);
  // The format has no word for a partial run, and a dashboard must not show one as green.
  if (report.interrupted) {
    suite.add("testcase")
        .set("classname", "difftest")
        .set("name", "the whole run")
        .add("error")
        .set("message", "interrupted before the end");
  }
  return host::xmlText(document);
}

}  // namespace sprout::difftest
