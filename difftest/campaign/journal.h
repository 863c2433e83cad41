#pragma once

// A campaign's memory, in a folder: a journal with one line for each seed that is done, and a
// record for each finding. Workers add to it and the leader reads it, so it is all that they share.
// A seed enters the journal only after its finding is on disk. A campaign killed at any moment
// therefore does at most a few seeds again, and neither loses a finding nor counts one twice.

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "difftest/report/report.h"
#include "frontend/base/support/hash_map.h"

namespace sprout::difftest {

struct JournalEntry {
  static constexpr std::string_view kPassed = "passed";
  static constexpr std::string_view kDiscarded = "discarded";

  std::uint64_t seed = 0;
  std::uint64_t lines = 0;
  double seconds = 0;  // Into the campaign.
  std::string result;  // One of the above, or a finding's key.

  bool isConfirmedFailure() const {
    return result != kPassed && result != kDiscarded && !result.starts_with(nameOf(Verdict::Flaky));
  }
};

class Journal {
 public:
  // Reads what is there. Refuses if another campaign is using it.
  explicit Journal(std::string folder);

  // For workers.
  bool isDone(std::uint64_t seed) const { return done_.contains(seed); }
  void append(const JournalEntry& entry) const;
  // The right to work on a finding, held while the descriptor lives; nothing if another has it.
  std::optional<Descriptor> claim(const std::string& key) const;
  std::optional<CaseReport> finding(const std::string& key) const;
  void record(const std::string& key, const CaseReport& finding) const;

  // For the leader. Reads the journal's new lines, and returns the findings that they complete.
  std::vector<CaseReport> catchUp();
  const CampaignTotals& totals() const { return totals_; }
  double seconds() const { return seconds_; }
  std::size_t findingCount() const { return hits_.size(); }
  std::vector<CaseReport> findings() const;

 private:
  std::string recordPath(const std::string& key) const { return joinPath(folder_, key + ".json"); }
  JournalEntry parse(std::string_view line) const;

  std::string folder_;
  Descriptor file_;
  std::uint64_t bytesRead_ = 0;
  HashSet<std::uint64_t> done_;
  std::map<std::string, std::uint64_t> hits_;
  CampaignTotals totals_;
  double seconds_ = 0;
};

}  // namespace sprout::difftest
