#include "difftest/report/report.h"

#include <algorithm>

#include <boost/crc.hpp>
#include <fmt/core.h>

namespace sprout::difftest {
namespace {

constexpr std::size_t kReportedOutputBytes = 4096;
constexpr std::size_t kReportedSourceBytes = 1 << 16;

std::string startOf(const Output& output, std::size_t limit) {
  std::string text = output.read(0, limit);
  if (output.size() > limit) text += fmt::format("\n… ({} bytes in all)\n", output.size());
  return text;
}

}  // namespace

double CaseReport::seconds() const {
  double total = 0;
  for (const EngineReport& engine : engines) total += engine.seconds;
  return total;
}

std::size_t Report::failed() const {
  return cases.size() - std::ranges::count_if(cases, &CaseReport::passed);
}

std::size_t Report::passed() const {
  if (!campaign) return cases.size() - failed();
  std::uint64_t hits = 0;
  for (const CaseReport& finding : cases) hits += finding.discovery.value_or(Discovery()).hits;
  return campaign->programs - std::min(hits, campaign->programs);
}

std::string Report::tally() const {
  return fmt::format("{} passed, {} failed", passed(), failed());
}

CaseReport reportOn(const Case& subject, const EngineSet& engineSet, const CaseResult& result) {
  CaseReport report{.name = subject.name, .judgement = result.judgement};
  const bool inFull = result.judgement.verdict != Verdict::Pass;
  const std::vector<const Engine*> engines = enginesFor(subject, engineSet);
  for (const Outcome& outcome : result.outcomes) {
    const ProcessResult& process = outcome.process;
    EngineReport& engine = report.engines.emplace_back(EngineReport{
        .name = outcome.engine,
        .ending = (outcome.stage == Stage::Build ? "the build " : "") + describeEnding(process),
        .seconds = process.seconds});
    if (process.ending == Ending::Exited) engine.status = process.code;
    if (!inFull) continue;
    engine.out = startOf(process.out, kReportedOutputBytes);
    engine.err = startOf(process.err, kReportedOutputBytes);
    const auto used = std::ranges::find(engines, outcome.engine, &Engine::name);
    if (used != engines.end()) engine.command = repeatCommand(**used, subject, engineSet.settings);
  }
  if (inFull) {
    report.source = startOf(readOutput(subject.sourcePath()), kReportedSourceBytes);
    Words command = engineSet.choice.asOptions();
    command.push_back(subject.name);
    report.command = "difftest " + shellQuoted(command);
  }
  return report;
}

std::string fingerprint(const Words& words) {
  constexpr std::uint64_t kEcmaPolynomial = 0x42f0e1eba9ea3693;
  boost::crc_optimal<64, kEcmaPolynomial> digest;
  for (const std::string& word : words) digest.process_bytes(word.c_str(), word.size() + 1);
  return fmt::format("{:016x}", digest.checksum());
}

}  // namespace sprout::difftest
