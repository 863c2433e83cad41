#pragma once

// What a run found, as plain data. The terminal, JSON, JUnit and HTML are views of it, and the JSON
// holds all of it, so merged shards lose nothing. Text here is raw; each view makes it `visible`.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "difftest/judge/run_case.h"
#include "difftest/support/shard.h"

namespace sprout::difftest {

struct EngineReport {
  std::string name;
  std::string ending;         // In words.
  std::optional<int> status;  // If it exited.
  double seconds = 0;
  bool isUnsupported = false;
  std::string unsupportedReason;
  // Only for a case that did not pass: the start of each stream, and the shell line that repeats
  // the run.
  std::string out;
  std::string err;
  std::string command;
};

// How a campaign came upon a case.
struct Discovery {
  std::uint64_t seed = 0;
  double seconds = 0;      // Into the campaign.
  std::uint64_t hits = 1;  // Programs that failed in this way.
  Words features;          // Of the reduced program, sorted. Empty if it has not been reduced.
};

// Whether two reduced programs with one signature seem to show the same bug: most features of the
// simpler one are also in the other.
bool areSimilar(const Words& leftFeatures, const Words& rightFeatures);

// "interp, O0: exited with status 0, with the expected output".
std::string describe(const ResultGroup& group);

struct CaseReport {
  std::string name;
  Judgement judgement;
  std::vector<EngineReport> engines;
  // Only for a case that did not pass: its root file, and the difftest command that repeats it.
  std::string source;
  std::string command;
  std::optional<Discovery> discovery;

  // The ways in which it was checked less strictly than a case can be.
  Words comparedParts;  // Empty if all were.
  bool wasNormalized = false;
  bool lacksExpectedOutput = false;

  // Also true for `xfail` and `skipped`.
  bool passed() const { return passes(judgement.verdict); }
  double seconds() const;
  // One for each group of engines that has one.
  std::vector<const Difference*> differences() const;
  // The judgement's note, and a sentence for each way in which the comparison was loosened.
  Words notes() const;
};

struct CampaignTotals {
  std::uint64_t programs = 0;
  std::uint64_t lines = 0;
  std::uint64_t discarded = 0;    // Not among `programs`.
  std::uint64_t unsupported = 0;  // Programs that some engine was left out of.
  Words loosenedBy;               // The keys `compare` and `normalize`, if the config has them.
};

struct Report {
  std::vector<CaseReport> cases;  // For a campaign, its findings.
  std::optional<CampaignTotals> campaign;
  Shard shard;
  // The same in all shards of one run: it stands for the cases or seeds, and the engines.
  std::string selection;
  double seconds = 0;
  bool interrupted = false;
  std::optional<std::uint64_t> notRun;  // The cases that --fail-fast did not get to.

  std::size_t count(Verdict verdict) const;
  // For a campaign, the programs that met no finding.
  std::size_t passed() const;
  std::size_t failed() const;
  bool succeeded() const { return failed() == 0 && !interrupted; }
  // "3 passed, 1 failed, 2 known failures".
  std::string tally() const;
  // A sentence for each kind of thing that was not checked in full.
  Words notes() const;
};

CaseReport reportOn(const Case& subject, const EngineSet& engineSet, const CaseResult& result);

// A short digest that is the same on every machine.
std::string fingerprint(const Words& words);

}  // namespace sprout::difftest
