#pragma once

// A campaign's memory, in a folder. Workers add to it and the parent reads it, so it is all that
// they share.
//
//   journal         One line for each seed that is done.
//   KEY.json        The first finding with a signature. KEY is a digest of that.
//   KEY-2.json, …   Further findings with that signature, whose reduced programs are unlike.
//   KEY.reductions  One line for each program with that signature that has been reduced.
//
// A seed enters the journal only after its finding is on disk. A campaign that is killed at any
// moment therefore repeats at most a few seeds, and neither loses a finding nor counts one twice.

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "difftest/report/report.h"
#include "frontend/base/support/hash_map.h"

namespace sprout::difftest {

struct JournalEntry {
  static constexpr std::string_view kPassed = "passed";
  // The reasons for which a program is discarded.
  static constexpr std::string_view kTooSlow = "discarded";
  static constexpr std::string_view kInvalid = "invalid";
  static constexpr std::string_view kSkipped = "skipped";

  std::uint64_t seed = 0;
  std::uint64_t lines = 0;
  double seconds = 0;  // Into the campaign.
  std::string result;  // One of the above, or a finding's key.
  bool hadUnsupportedEngine = false;

  bool isDiscarded() const {
    return result == kTooSlow || result == kInvalid || result == kSkipped;
  }
  bool isConfirmedFailure() const {
    return result != kPassed && !isDiscarded() && !result.starts_with(nameOf(Verdict::Flaky));
  }
};

struct ReductionRecord {
  double startedAt = 0;  // In seconds into the campaign.
  double seconds = 0;
  bool gaveNewFinding = false;
};

class Journal {
 public:
  // Reads what is there. Refuses if another campaign is using it.
  explicit Journal(std::string folder);

  // For workers.
  bool isDone(std::uint64_t seed) const { return done_.contains(seed); }
  void append(const JournalEntry& entry) const;
  std::optional<CaseReport> finding(const std::string& key) const;
  void record(const std::string& key, const CaseReport& finding) const;
  std::vector<ReductionRecord> reductions(const std::string& key) const;
  void record(const std::string& key, const ReductionRecord& reduction) const;
  // The right to add findings for a signature, which is held while the descriptor lives.
  std::optional<Descriptor> tryToClaim(const std::string& key) const;
  Descriptor waitAndClaim(const std::string& key) const;

  // For the parent. Reads the journal's new lines, and returns the findings that they complete.
  std::vector<CaseReport> catchUp();
  const CampaignTotals& totals() const { return totals_; }
  // "2 ran too long, 1 failed `valid`". Empty if no program was discarded.
  std::string describeDiscarded() const;
  double seconds() const { return seconds_; }
  std::size_t findingCount() const { return hits_.size(); }
  std::vector<CaseReport> findings() const;

 private:
  std::string pathOf(const std::string& name) const { return joinPath(folder_, name); }
  JournalEntry parse(std::string_view line) const;

  std::string folder_;
  Descriptor file_;
  std::uint64_t bytesRead_ = 0;
  HashSet<std::uint64_t> done_;
  std::map<std::string, std::uint64_t> hits_;
  std::map<std::string, std::uint64_t, std::less<>> discarded_;
  CampaignTotals totals_;
  double seconds_ = 0;
};

}  // namespace sprout::difftest
