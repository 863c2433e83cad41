#pragma once

// A reducer tries many *candidates*, each a smaller source for the same case. A candidate runs in a
// copy of the case's folder, so it sees the case's other files. It runs without the expected
// output, which holds only for the original.

#include <optional>
#include <string>

#include "difftest/judge/run_case.h"

namespace sprout::difftest {

// What a candidate must do to be kept, besides satisfying the language's `valid` command.
struct FailureCriterion {
  std::optional<std::string> command;  // A shell command that exits 0, given the candidate's path.
  std::string signature;               // Without a command: the signature that it must have.

  bool holdsFor(Case candidate, const EngineSet& engineSet) const;
};

class CandidateFolder {
 public:
  CandidateFolder(const Case& original, Language language);

  const std::string& path() const { return copy_.folder(); }
  // Nothing if the source has a damaged directive.
  std::optional<Case> withSource(const std::string& source) const;

 private:
  Case original_;
  Language language_;
  CaseCopy copy_;
};

// Tells whether a candidate fails as the original does.
class FailureTest {
 public:
  // Refuses an original that is not valid or does not fail, and a command that accepts an empty
  // program.
  FailureTest(const Case& original, EngineSet engineSet, std::optional<std::string> command);

  bool stillFails(const std::string& source) const;

  // Unset for a command.
  const std::optional<Judgement>& failure() const { return failure_; }
  const FailureCriterion& criterion() const { return criterion_; }
  const CandidateFolder& folder() const { return folder_; }
  // With the time limit for candidates.
  const EngineSet& engineSet() const { return engineSet_; }

 private:
  void learnCommand(const Case& copy, const std::string& name);
  void learnSignature(const Case& copy, const std::string& name);

  CandidateFolder folder_;
  EngineSet engineSet_;
  // The fewest engines that show the failure. Most candidates pass, and these can tell alone.
  std::optional<EngineSet> quickCheck_;
  FailureCriterion criterion_;
  std::optional<Judgement> failure_;
};

}  // namespace sprout::difftest
