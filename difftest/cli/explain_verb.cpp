#include <algorithm>

#include "difftest/cli/verbs.h"
#include "difftest/explain/explanation.h"
#include "difftest/judge/trial.h"
#include "difftest/report/console.h"
#include "difftest/support/error.h"

namespace sprout::difftest {

int explainVerb(Options& options) {
  PanelChoice choice;
  options.panel(choice);
  const std::string path = options.parseOne("case");
  const Panel panel = assemblePanel(choice);
  if (!std::ranges::all_of(panel.engines, &Engine::isSprout))
    refuse("only Sprout's engines can be traced");
  const Case subject = loadCase(path);

  const Trial trial = runOnce(subject, panel);
  const auto outcomes = std::span(trial.outcomes).last(panel.engines.size());
  const auto other = std::ranges::find_if(
      outcomes, [&](const Outcome& each) { return !sameOutcome(outcomes.front(), each); });
  Console console;
  if (passes(trial.judgement.verdict)) {
    console.print(
        fmt::format("{}: the engines agree, so there is nothing to explain.\n", subject.name));
    return kAllPassed;
  }
  console.print(fmt::format("{}: {}: {}\n\n", nameOf(trial.judgement.verdict), subject.name,
                            trial.judgement.reason));
  if (other == outcomes.end() || subject.hasMarker(RemarkKind::Error)) {
    console.print(
        "No value differs between the engines: look in the case, or in a part that they share.\n");
    return kSomeFailed;
  }
  const Explanation found = explainDifference(
      subject, panel.engines.front(), panel.engines[other - outcomes.begin()], panel.settings);
  console.print(found.text);
  return found.namesExpression ? kAllPassed : kSomeFailed;
}

}  // namespace sprout::difftest
