#pragma once

// A campaign runs the programs of consecutive seeds on a set of engines, and keeps one reduced case
// (a *finding*) for each distinct way of failing. Run again on its folder, it goes on where it
// stopped.

#include <cstdint>
#include <optional>
#include <string>

#include "difftest/campaign/program_source.h"
#include "difftest/report/console.h"

namespace sprout::difftest {

struct CampaignPlan {
  std::uint64_t firstSeed = 1;
  std::optional<std::uint64_t> count;  // Over all shards, and all the times that it is resumed.
  std::optional<double> seconds;       // For this time alone.
  bool stopsAtFirstFinding = false;
  Shard shard;
  unsigned jobs = 1;
  std::string folder;  // Empty: findings go to kDefaultFolder, and nothing is resumed.
  std::uint64_t secondsToReduce = 60;
  Words generatorOptions;  // Whatever else decides which program a seed gives.

  static constexpr std::string_view kDefaultFolder = "findings";
};

Report runCampaign(const CampaignPlan& plan, const EngineSet& engineSet,
                   const SourceFactory& makeSource, Console& console);

}  // namespace sprout::difftest
