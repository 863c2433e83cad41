#include <algorithm>
#include <list>

#include "driver/cli/verbs.h"
#include "driver/project/project.h"
#include "driver/system/failure.h"
#include "driver/testing/examples.h"
#include "driver/testing/schedule.h"
#include "driver/testing/suite.h"
#include "host/files/guard.h"
#include "host/files/streams.h"
#include "host/files/write.h"
#include "host/markup/element.h"
#include "host/process/stopwatch.h"
#include "runtime/abi/cores.h"

namespace sprout::driver {
namespace {

class TestRun {
 public:
  // A lone operand is the filter if it is no file's name.
  explicit TestRun(Invocation invocation) : given_(std::move(invocation)) {
    Words& words = given_.paths;
    if (words.size() == 2 ||
        (words.size() == 1 && !words[0].ends_with(".spr") && findProjectFolder())) {
      filter_ = words.back();
      words.pop_back();
    }
    given_.keepsTestItems = true;
  }

  bool compile() {
    const Subject subject(given_);
    name_ = subject.project ? subject.project->name() : given_.paths.front();
    if (!given_.paths.empty()) return addRoot(subject.invocation);
    return std::ranges::all_of(subject.project->roots(), [&](const std::string& root) {
      return addRoot(subject.project->forRoot(given_, root));
    });
  }

  int run() {
    if (tests_.empty()) refuseEmptyRun();
    if (given_.junitFile) checkReportFile();
    try {
      announceNext();
      runInParallel(tests_.size(), given_.jobs.value_or(availableCores()),
                    std::bind_front(&TestRun::runOne, this), std::bind_front(&TestRun::note, this));
    } catch (const host::StdoutError&) {
      throw;
    } catch (const host::Error& error) {
      host::writeStdout("not judged\n" + failures_);
      reportError(error, given_.style);
      return kCannotJudge;
    }
    const std::size_t ignored = countOf(Verdict::Ignored);
    host::writeStdout(fmt::format("{}\n{} passed, {} failed{}\n", failures_,
                                  countOf(Verdict::Passed), countOf(Verdict::Failed),
                                  ignored != 0 ? fmt::format(", {} ignored", ignored) : ""));
    if (given_.junitFile) host::writeFile(*given_.junitFile, junitText());
    return countOf(Verdict::Failed) == 0 ? kSuccess : kBadInput;
  }

 private:
  using Verdict = TestResult::Verdict;

  bool addSuite(Invocation invocation, std::string prefix, Words examples = {}) {
    // The library's warnings come with its own tests.
    for (CrateSource& each : invocation.crates)
      each.crate.showsWarnings &= suites_.empty() || &each == &invocation.crates.back();
    TestSuite& suite = suites_.emplace_back(invocation, std::move(prefix), std::move(examples));
    if (!suite.compile(filter_)) return false;
    for (const NamedTest& test : suite.tests()) tests_.emplace_back(&suite, &test);
    return true;
  }

  bool addRoot(Invocation invocation) {
    const Crate root = invocation.crates.back().crate;
    const bool isInTestFolder = !root.package.empty() && !root.path.starts_with("src/");
    if (!addSuite(invocation,
                  isInTestFolder ? std::filesystem::path(root.path).stem().native() + "::" : ""))
      return false;
    if (root.name.empty()) return true;
    Words names;
    for (ExampleProgram& example :
         examplesOf(suites_.back().compilation().compiler().items(), root)) {
      if (example.name.find(filter_) == std::string::npos) continue;
      names.push_back(example.name);
      invocation.crates.push_back(std::move(example.source));
    }
    invocation.crates.push_back({Crate{"<examples>"}, ""});
    return names.empty() || addSuite(std::move(invocation), "", names);
  }

  [[noreturn]] void refuseEmptyRun() const {
    if (!filter_.empty())
      host::fail("no {}test has `{}` in its name", given_.runsIgnored ? "ignored " : "", filter_);
    if (given_.runsIgnored) host::fail("`{}` has no ignored tests", name_);
    throw host::Error(fmt::format("`{}` has no tests", name_), "put `#[test]` before a function");
  }

  void checkReportFile() {
    for (TestSuite& suite : suites_)
      host::refuseToOverwriteInput(*given_.junitFile, suite.compilation().inputs());
    host::refuseToOverwriteSource(*given_.junitFile);
    host::requireWritable(*given_.junitFile);
  }

  TestResult runOne(std::size_t index) const {
    const auto [suite, test] = tests_[index];
    if (test->isIgnored) return {Verdict::Ignored};
    const host::Stopwatch stopwatch;
    const std::optional<std::string> failure = suite->run(*test);
    return {failure ? Verdict::Failed : Verdict::Passed, stopwatch.seconds(), failure.value_or("")};
  }

  // Before its verdict, so that a slow test is named.
  void announceNext() const {
    if (results_.size() < tests_.size())
      host::writeStdout(fmt::format("test {} ... ", tests_[results_.size()].second->name));
  }

  void note(TestResult result) {
    constexpr std::string_view kWords[] = {"ok\n", "FAILED\n", "ignored\n"};
    host::writeStdout(kWords[static_cast<std::size_t>(result.verdict)]);
    if (result.verdict == Verdict::Failed)
      failures_ +=
          fmt::format("\n---- {} ----\n{}", tests_[results_.size()].second->name, result.failure);
    results_.push_back(std::move(result));
    announceNext();
  }

  std::size_t countOf(Verdict verdict) const {
    return std::ranges::count(results_, verdict, &TestResult::verdict);
  }

  std::string junitText() const {
    pugi::xml_document document;
    const host::Element suite = host::Element(document).add("testsuites").add("testsuite");
    suite.set("name", name_).set("tests", tests_.size()).set("errors", 0);
    suite.set("failures", countOf(Verdict::Failed)).set("skipped", countOf(Verdict::Ignored));
    for (std::size_t index = 0; index < tests_.size(); ++index) {
      const TestResult& result = results_[index];
      const host::Element test = suite.add("testcase").set("classname", name_);
      test.set("name", tests_[index].second->name)
          .set("time", fmt::format("{:.3f}", result.seconds));
      if (result.verdict == Verdict::Ignored) test.add("skipped");
      if (result.verdict == Verdict::Failed) test.add("failure").text(result.failure);
    }
    return host::xmlText(document);
  }

  Invocation given_;
  std::string filter_;
  std::string name_;
  std::list<TestSuite> suites_;
  std::vector<std::pair<TestSuite*, const NamedTest*>> tests_;
  std::vector<TestResult> results_;
  std::string failures_;
};

}  // namespace

int testVerb(const Invocation& invocation) {
  TestRun tests(invocation);
  return tests.compile() ? tests.run() : kBadInput;
}

}  // namespace sprout::driver
