#include <algorithm>

#include "difftest/cli/verbs.h"
#include "difftest/explain/explanation.h"
#include "difftest/judge/run_case.h"
#include "difftest/report/console.h"
#include "difftest/support/error.h"

namespace sprout::difftest {

int explainVerb(Options& options) {
  EngineChoice choice;
  addEngineAndBinaryOptions(options, choice);
  const std::string path = options.parseOne("case");
  const EngineSet engineSet = loadEngines(choice);
  if (!std::ranges::all_of(engineSet.engines, &Engine::isSprout))
    refuse("only Sprout's engines can be traced");
  const Case subject = loadCase(path, engineSet.language);

  const CaseResult result = runOnce(subject, engineSet);
  const std::vector<const Engine*> engines = enginesFor(subject, engineSet);
  const auto firstEngineOf = [&](std::size_t group) -> const Engine& {
    return **std::ranges::find(engines, result.judgement.groups[group].engines.front(),
                               &Engine::name);
  };
  Console console;
  if (passes(result.judgement.verdict)) {
    console.print(
        fmt::format("{}: the engines agree, so there is nothing to explain.\n", subject.name));
    return kAllPassed;
  }
  console.print(fmt::format("{}: {}: {}\n\n", nameOf(result.judgement.verdict), subject.name,
                            result.judgement.reason));
  if (result.judgement.groups.empty() || subject.hasMarker(DiagnosticLevel::Error)) {
    console.print(
        "No value differs between the engines: look in the case, or in a part that they share.\n");
    return kSomeFailed;
  }
  const Explanation found =
      explainDifference(subject, firstEngineOf(0), firstEngineOf(1), engineSet.settings);
  console.print(found.text);
  return found.namesExpression ? kAllPassed : kSomeFailed;
}

}  // namespace sprout::difftest
