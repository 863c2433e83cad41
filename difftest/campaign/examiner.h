#pragma once

#include <functional>
#include <string>

#include "difftest/campaign/campaign.h"
#include "difftest/campaign/ledger.h"

namespace sprout::difftest {

// What a campaign's worker does with one seed: generate, judge, and save and reduce a new finding.
class Examiner {
 public:
  // `identity` sets this campaign's findings apart from others' in the same folder.
  Examiner(const CampaignPlan& plan, const Panel& panel, ProgramSource& source,
           const Ledger& ledger, std::string identity, std::function<double()> clock);

  JournalEntry examine(std::uint64_t seed);

 private:
  std::string resultOf(const GeneratedProgram& program, std::uint64_t seed);
  std::string keyOf(const Judgement& judgement) const;
  bool belongsToAnotherSeed(const std::string& key, std::uint64_t seed) const;
  Case caseFor(const std::string& source) const;
  void keepFinding(const std::string& key, const std::string& source, const Trial& trial,
                   std::uint64_t seed);
  void save(const std::string& key, const std::string& source, const Trial& trial,
            const Discovery& discovery) const;

  const CampaignPlan& plan_;
  const Panel& panel_;
  ProgramSource& source_;
  const Ledger& ledger_;
  std::string identity_;
  std::function<double()> clock_;
  TemporaryFolder scratch_;
};

}  // namespace sprout::difftest
