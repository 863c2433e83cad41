#include "difftest/bisect/commits.h"
#include "difftest/bisect/passes.h"
#include "difftest/bisect/versions.h"
#include "difftest/cli/verbs.h"

namespace sprout::difftest {
namespace {

void addBisectionOptions(Options& options, BisectionPlan& plan) {
  options.value("slower", "RATIO", plan.slower,
                "Find where the case's processor time grew by this factor, not where it failed");
  addEngineOptions(options, plan.engines);
}

}  // namespace

int bisectPassesVerb(Options& options) {
  EngineChoice choice;
  addEngineAndBinaryOptions(options, choice);
  const std::string path = options.parseOne("case");
  const EngineSet engineSet = loadEngines(choice);
  Console console;
  return bisectPasses(loadCase(path, engineSet.language), engineSet, console) ? kAllPassed
                                                                              : kSomeFailed;
}

int bisectCommitsVerb(Options& options) {
  BisectionPlan plan;
  CommitRange range;
  BuildRecipe& recipe = range.recipe;
  const auto addEndOfRegression = [&](const char* name, std::string& end, const char* help) {
    options.add(name, "REV", help, [&](const std::string& text) {
      end = host::parseNonEmpty(text);
      plan.wantsRegression = true;
    });
  };
  options.value("old", "REV", range.oldEnd, "The older end; the case may pass or fail there");
  options.value("new", "REV", range.newEnd, "The newer end (default: HEAD)");
  addEndOfRegression("good", range.oldEnd, "As --old, but the case must pass there");
  addEndOfRegression("bad", range.newEnd, "As --new, but the case must fail there");
  options.value("repo", "DIR", range.repository, "The repository (default: the current one)");
  options.value(
      "build", "COMMAND", recipe.command,
      fmt::format("The shell command that builds a checkout (default: {})", recipe.command));
  options.value("sprout", "PATH", recipe.product,
                fmt::format("Where that leaves the toolchain, within the checkout (default: {})",
                            recipe.product));
  options.add("cache", "DIR", "Has no effect: every commit is built afresh",
              [](const std::string&) {});
  addBisectionOptions(options, plan);
  plan.casePath = options.parseOne("case");
  if (range.oldEnd.empty()) options.reject("--old or --good is needed: the commit to start from");
  Console console;
  return bisectCommits(plan, range, console) ? kAllPassed : kSomeFailed;
}

int bisectVersionsVerb(Options& options) {
  BisectionPlan plan;
  addBisectionOptions(options, plan);
  const Words operands = options.parse();
  if (operands.size() < 3)
    options.reject("expected a case and at least two toolchains, oldest first");
  plan.casePath = operands.front();
  Console console;
  return bisectVersions(plan, {operands.begin() + 1, operands.end()}, console) ? kAllPassed
                                                                               : kSomeFailed;
}

}  // namespace sprout::difftest
