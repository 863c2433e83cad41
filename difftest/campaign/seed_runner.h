#pragma once

#include <functional>
#include <string>

#include "difftest/campaign/campaign.h"
#include "difftest/campaign/journal.h"

namespace sprout::difftest {

// What a campaign's worker does with one seed: generate, judge, and save and reduce a new finding.
class SeedRunner {
 public:
  // `identity` sets this campaign's findings apart from others' in the same folder.
  SeedRunner(const CampaignPlan& plan, const EngineSet& engineSet, ProgramSource& source,
             const Journal& journal, std::string identity, std::function<double()> clock);

  JournalEntry run(std::uint64_t seed);

 private:
  std::string resultOf(const GeneratedProgram& program, std::uint64_t seed);
  std::string keyOf(const Judgement& judgement) const;
  bool belongsToAnotherSeed(const std::string& key, std::uint64_t seed) const;
  Case caseFor(const std::string& source) const;
  void keepFinding(const std::string& key, const std::string& source, const CaseResult& result,
                   std::uint64_t seed);
  void save(const std::string& key, const std::string& source, const CaseResult& result,
            const Discovery& discovery) const;

  const CampaignPlan& plan_;
  const EngineSet& engineSet_;
  ProgramSource& source_;
  const Journal& journal_;
  std::string identity_;
  std::function<double()> clock_;
  TemporaryFolder scratch_;
};

}  // namespace sprout::difftest
