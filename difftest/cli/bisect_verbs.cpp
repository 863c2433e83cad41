#include "difftest/bisect/commits.h"
#include "difftest/bisect/passes.h"
#include "difftest/cli/verbs.h"
#include "difftest/support/error.h"

namespace sprout::difftest {

int bisectPassesVerb(Options& options) {
  EngineChoice choice;
  options.enginesAndBinary(choice);
  const std::string path = options.parseOne("case");
  const EngineSet engineSet = loadEngines(choice);
  Console console;
  return bisectPasses(loadCase(path, engineSet.language), engineSet, console) ? kAllPassed
                                                                              : kSomeFailed;
}

int bisectCommitsVerb(Options& options) {
  CommitSearch search;
  BuildRecipe& recipe = search.recipe;
  options.value("good", "REV", search.good, "a commit at which the case passes");
  options.value("bad", "REV", search.bad, "a later one at which it fails (default: HEAD)");
  options.value("repo", "DIR", search.repository, "the repository (default: the current one)");
  options.value(
      "build", "COMMAND", recipe.command,
      fmt::format("the shell command that builds a checkout (default: {})", recipe.command));
  options.value(
      "sprout", "PATH", recipe.product,
      fmt::format("where that leaves `sprout`, within the checkout (default: {})", recipe.product));
  options.value("cache", "DIR", recipe.cache, "where builds are kept (default: ~/.cache/difftest)");
  options.engines(search.engineSet);
  search.casePath = options.parseOne("case");
  if (search.good.empty()) refuse("--good is needed: a commit at which the case passes");
  Console console;
  return bisectCommits(search, console) ? kAllPassed : kSomeFailed;
}

}  // namespace sprout::difftest
