#include "difftest/report/merge.h"

#include <algorithm>
#include <map>

#include "difftest/report/formats.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

void requireEveryShard(const std::map<unsigned, std::string>& pathOfShard, unsigned count) {
  constexpr std::size_t kMostNamed = 10;
  Words missing;
  for (unsigned index = 1; index <= count && missing.size() < kMostNamed; ++index) {
    if (!pathOfShard.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (missing.empty()) return;
  refuse("missing {}: {}", counted(count - pathOfShard.size(), "shard"), joined(missing, ", "));
}

// Keeps the one that was found first, with the hits of both.
void addFinding(std::vector<CaseReport>& findings, CaseReport finding) {
  const auto same = std::ranges::find_if(findings, [&](const CaseReport& other) {
    if (other.judgement.signature != finding.judgement.signature || !other.discovery ||
        !finding.discovery)
      return false;
    const Words& ours = finding.discovery->features;
    const Words& theirs = other.discovery->features;
    return ours.empty() || theirs.empty() || areSimilar(ours, theirs);
  });
  if (same == findings.end()) {
    findings.push_back(std::move(finding));
    return;
  }
  const std::uint64_t hits = same->discovery->hits + finding.discovery->hits;
  if (finding.discovery->seconds < same->discovery->seconds) *same = std::move(finding);
  same->discovery->hits = hits;
}

void absorb(Report& whole, Report part) {
  whole.seconds = std::max(whole.seconds, part.seconds);  // Shards run side by side.
  whole.interrupted |= part.interrupted;
  if (part.notRun) whole.notRun = whole.notRun.value_or(0) + *part.notRun;
  if (!whole.campaign) {
    std::ranges::move(part.cases, std::back_inserter(whole.cases));
    return;
  }
  whole.campaign->programs += part.campaign->programs;
  whole.campaign->lines += part.campaign->lines;
  whole.campaign->discarded += part.campaign->discarded;
  whole.campaign->unsupported += part.campaign->unsupported;
  for (CaseReport& finding : part.cases) addFinding(whole.cases, std::move(finding));
}

}  // namespace

Report mergeReports(const Words& paths) {
  Report whole = loadReport(paths.front());
  const Shard first = std::exchange(whole.shard, {});
  std::map<unsigned, std::string> pathOfShard = {{first.index, paths.front()}};
  for (const std::string& path : std::span(paths).subspan(1)) {
    Report part = loadReport(path);
    if (part.shard.count != first.count) {
      refuse("{} is one of {}, but {} is one of {}", path, counted(part.shard.count, "shard"),
             paths.front(), first.count);
    }
    if (const auto [earlier, isNew] = pathOfShard.emplace(part.shard.index, path); !isNew) {
      refuse("shard {}/{} is repeated: {} and {}", part.shard.index, first.count, earlier->second,
             path);
    }
    if (part.selection != whole.selection ||
        part.campaign.has_value() != whole.campaign.has_value()) {
      refuse("{} and {} come from runs with different cases or engines", paths.front(), path);
    }
    absorb(whole, std::move(part));
  }
  requireEveryShard(pathOfShard, first.count);
  if (!whole.campaign && whole.cases.empty() && !whole.interrupted)
    refuse("the reports hold no cases");
  std::ranges::stable_sort(whole.cases, {}, &CaseReport::name);
  return whole;
}

}  // namespace sprout::difftest
