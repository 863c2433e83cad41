#include "difftest/cli/verbs.h"
#include "difftest/judge/signature.h"
#include "difftest/reduce/failure_test.h"
#include "difftest/report/console.h"

namespace sprout::difftest {

int reproduceVerb(Options& options) {
  EngineChoice choice;
  std::optional<std::string> signature;
  std::optional<std::string> command;
  std::string candidateFile;
  options.value("signature", "TEXT", signature,
                "Succeed only for this signature, not for any failure");
  options.value(
      "candidate", "FILE", candidateFile,
      "Run this in place of the case's source, as `reduce` does: beside the case's files, "
      "without its expected output, and only if it is `valid`");
  options.value("test", "COMMAND", command, "With --candidate: as `reduce --test`");
  addEngineAndBinaryOptions(options, choice);
  const std::string path = options.parseOne("case");
  if (command && candidateFile.empty()) options.reject("--test goes with --candidate");
  const EngineSet engineSet = loadEngines(choice);
  std::optional<Case> subject = loadCase(path, engineSet.language);
  std::optional<CandidateFolder> folder;
  if (!candidateFile.empty())
    subject = folder.emplace(*subject, engineSet.language).withSource(readFile(candidateFile));
  if (!subject) return kSomeFailed;
  if (command)
    return FailureCriterion{command}.holdsFor(*subject, engineSet) ? kAllPassed : kSomeFailed;

  const Judgement judgement = runOnce(*subject, engineSet).judgement;
  if (passes(judgement.verdict)) return kSomeFailed;
  std::string found = visible(judgement.signature);
  // What is printed will be given to --signature, so it must hold no detail that varies.
  if (!signature && judgement.verdict != Verdict::Timeout) {
    const std::string again = visible(runOnce(*subject, engineSet).judgement.signature);
    found = commonSignature(found, again).value_or(found);
  }
  Console().print(found + "\n");
  const bool matches = !signature || fitsSignature(found, *signature);
  return matches && (!folder || isValid(*subject, engineSet)) ? kAllPassed : kSomeFailed;
}

}  // namespace sprout::difftest
