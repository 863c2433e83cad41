#pragma once

// What a campaign's worker does with one seed: it generates the program, judges it, and files a
// failure under a finding.
//
// The first *hit* of a signature is saved at once and then reduced. Some later hits are reduced as
// well, and one whose result is unlike every finding with that signature becomes a new finding.

#include <functional>
#include <string>

#include "difftest/campaign/campaign.h"
#include "difftest/campaign/journal.h"

namespace sprout::difftest {

class SeedRunner {
 public:
  // `identity` sets this campaign's findings apart from others' in the same folder.
  SeedRunner(const CampaignPlan& plan, const EngineSet& engineSet, ProgramSource& source,
             const Journal& journal, std::string identity, std::function<double()> clock);

  JournalEntry run(std::uint64_t seed);

 private:
  struct Hit {
    std::string source;
    CaseResult result;
    Discovery discovery;
  };

  // These return the `result` of the seed's entry.
  std::string judgeProgram(const GeneratedProgram& program, JournalEntry& entry);
  std::string fileHit(Hit hit);
  std::string fileLaterHit(const std::string& key, Hit hit);

  std::string keyOf(const Judgement& judgement) const;
  bool isFirstHit(const std::string& key, std::uint64_t seed) const;
  bool reduces() const { return plan_.secondsToReduce != 0 && source_.canReduce(); }
  bool isWorthReducing(const std::string& key) const;
  // Calls `onProgress` for each smaller program. Returns whether it ended before its time was up.
  bool reduce(Hit& hit, const std::function<void()>& onProgress);
  Case caseFor(const std::string& source) const;
  void save(const std::string& key, const Hit& hit) const;

  const CampaignPlan& plan_;
  const EngineSet& engineSet_;
  ProgramSource& source_;
  const Journal& journal_;
  std::string identity_;
  std::function<double()> clock_;
  TemporaryFolder scratch_;
};

}  // namespace sprout::difftest
