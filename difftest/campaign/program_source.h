#pragma once

// What a campaign needs to know about one language: how to make programs, and how to shrink them.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "difftest/judge/run_case.h"

namespace sprout::difftest {

struct GeneratedProgram {
  std::string source;
  // The result of a check that is faster than the real commands, if the source has one. A pass
  // settles the matter. A failure is confirmed through the real commands, or reported as flaky.
  std::optional<Judgement> screening;
};

struct FindingToReduce {
  const Case& subject;
  const CaseResult& result;
  const std::string& source;
  double seconds;  // The time to spend.
  // Whether a candidate fails with the same signature through the real commands. One that does is
  // saved as the finding at once, so that an interrupt loses no progress.
  std::function<bool(const std::string& candidate)> offer;
};

// Each worker of a campaign is a process with one thread and a source of its own.
class ProgramSource {
 public:
  virtual ~ProgramSource() = default;

  virtual GeneratedProgram generate(std::uint64_t seed) = 0;
  // Says what is expected of any of its programs: which exit statuses, within what time.
  virtual void prepare(Case& /*subject*/) const {}
  // Writes the files that its latest program needs, beside the path that it is saved at.
  virtual void writeSupportFiles(const std::string& /*programPath*/) const {}
  virtual bool canReduce() const { return true; }
  // Offers smaller programs, at the least the best one found.
  virtual void reduce(const FindingToReduce& finding) = 0;
};

using SourceFactory = std::function<std::unique_ptr<ProgramSource>()>;

// Programs from the `generate` command of a --config file.
std::unique_ptr<ProgramSource> makeCommandSource(const EngineSet& engineSet);

}  // namespace sprout::difftest
