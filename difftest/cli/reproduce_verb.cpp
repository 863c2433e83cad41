#include <fmt/core.h>

#include "difftest/cli/verbs.h"
#include "difftest/judge/run_case.h"

namespace sprout::difftest {

int reproduceVerb(Options& options) {
  EngineChoice choice;
  std::optional<std::string> wanted;
  options.value("signature", "TEXT", wanted,
                "succeed only for this signature, not for any failure");
  options.enginesAndBinary(choice);
  const std::string path = options.parseOne("case");
  const EngineSet engineSet = loadEngines(choice);
  const Judgement judgement = runOnce(loadCase(path, engineSet.language), engineSet).judgement;
  if (passes(judgement.verdict)) return kSomeFailed;
  const std::string signature = visible(judgement.signature);
  fmt::print("{}\n", signature);
  return wanted.value_or(signature) == signature ? kAllPassed : kSomeFailed;
}

}  // namespace sprout::difftest
