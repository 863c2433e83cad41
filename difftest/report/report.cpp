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

bool hasUnsupportedEngine(const CaseReport& result) {
  return std::ranges::any_of(result.engines, &EngineReport::isUnsupported);
}

EngineReport reportOnEngine(const Outcome& outcome) {
  EngineReport engine{.name = outcome.engine,
                      .ending = describeOutcome(outcome),
                      .seconds = outcome.process.seconds,
                      .isUnsupported = outcome.isUnsupported,
                      .unsupportedReason = outcome.unsupportedReason};
  if (outcome.process.ending == Ending::Exited) engine.status = outcome.process.code;
  return engine;
}

}  // namespace

bool areSimilar(const Words& leftFeatures, const Words& rightFeatures) {
  Words shared;
  std::ranges::set_intersection(leftFeatures, rightFeatures, std::back_inserter(shared));
  return 2 * shared.size() > std::min(leftFeatures.size(), rightFeatures.size());
}

std::string describe(const ResultGroup& group) {
  return fmt::format("{}: {}{}", joined(group.engines, ", "), group.ending,
                     group.isAsExpected ? ", with the expected output" : "");
}

double CaseReport::seconds() const {
  double total = 0;
  for (const EngineReport& engine : engines) total += engine.seconds;
  return total;
}

std::vector<const Difference*> CaseReport::differences() const {
  std::vector<const Difference*> all;
  for (const ResultGroup& group : judgement.groups) {
    if (group.difference) all.push_back(&*group.difference);
  }
  if (all.empty() && judgement.difference) all.push_back(&*judgement.difference);
  return all;
}

Words CaseReport::notes() const {
  Words notes;
  if (!judgement.note.empty()) notes.push_back(judgement.note);
  if (!comparedParts.empty()) notes.push_back("compared only in " + joined(comparedParts, ", "));
  if (wasNormalized) notes.emplace_back("`normalize` rewrote its output");
  for (const EngineReport& engine : engines) {
    if (!engine.isUnsupported) continue;
    notes.push_back(engine.name + " was left out as unsupported");
    if (!engine.unsupportedReason.empty()) notes.back() += ": " + engine.unsupportedReason;
  }
  return notes;
}

std::size_t Report::count(Verdict verdict) const {
  return std::ranges::count_if(
      cases, [&](const CaseReport& result) { return result.judgement.verdict == verdict; });
}

std::size_t Report::failed() const {
  return cases.size() - std::ranges::count_if(cases, &CaseReport::passed);
}

std::size_t Report::passed() const {
  if (!campaign) return count(Verdict::Pass);
  std::uint64_t hits = 0;
  for (const CaseReport& finding : cases) hits += finding.discovery.value_or(Discovery()).hits;
  return campaign->programs - std::min(hits, campaign->programs);
}

std::string Report::tally() const {
  std::string text = fmt::format("{} passed, {} failed", passed(), failed());
  if (const std::size_t known = count(Verdict::Xfail))
    text += ", " + counted(known, "known failure");
  if (const std::size_t skipped = count(Verdict::Skipped))
    text += fmt::format(", {} skipped", skipped);
  return text;
}

Words Report::notes() const {
  Words notes;
  const auto note = [&](std::size_t count, std::string_view what) {
    if (count != 0)
      notes.push_back(fmt::format("{} {}", counted(count, campaign ? "program" : "case"), what));
  };
  const auto casesThat = [&](const auto& test) { return std::ranges::count_if(cases, test); };
  note(campaign ? campaign->unsupported : casesThat(hasUnsupportedEngine),
       "left out an unsupported engine");
  if (campaign) {
    for (const std::string& key : campaign->loosenedBy)
      notes.push_back(fmt::format("the config's `{}` loosened the comparison", key));
  } else {
    note(casesThat(&CaseReport::lacksExpectedOutput), "had no expected output");
    note(casesThat([](const CaseReport& result) { return !result.comparedParts.empty(); }),
         "compared only the parts that `compare` names");
    note(casesThat(&CaseReport::wasNormalized), "had output that `normalize` rewrote");
    note(notRun.value_or(0), "did not run, because of --fail-fast");
  }
  if (interrupted) notes.emplace_back("interrupted before the end");
  return notes;
}

CaseReport reportOn(const Case& subject, const EngineSet& engineSet, const CaseResult& result) {
  const Verdict verdict = result.judgement.verdict;
  CaseReport report{
      .name = subject.name,
      .judgement = result.judgement,
      .comparedParts = subject.compared == ComparedParts() ? Words() : subject.compared.names(),
      .wasNormalized = std::ranges::any_of(result.outcomes, &Outcome::wasNormalized),
      .lacksExpectedOutput = !subject.hasExpectedOutput()};
  for (const Outcome& outcome : result.outcomes) report.engines.push_back(reportOnEngine(outcome));
  if (verdict == Verdict::Pass) return report;

  const std::vector<const Engine*> engines = enginesFor(subject, engineSet);
  for (std::size_t i = 0; i < result.outcomes.size(); ++i) {
    EngineReport& engine = report.engines[i];
    engine.out = startOf(result.outcomes[i].process.out, kReportedOutputBytes);
    engine.err = startOf(result.outcomes[i].process.err, kReportedOutputBytes);
    const auto used = std::ranges::find(engines, engine.name, &Engine::name);
    if (used != engines.end()) engine.command = repeatCommand(**used, subject, engineSet.settings);
  }
  report.source = startOf(readOutput(subject.sourcePath()), kReportedSourceBytes);
  Words command = engineSet.asOptions();
  // A folder may have the name of a verb.
  const bool isBareName = subject.name.find_first_of("./") == std::string::npos;
  command.push_back(isBareName ? "./" + subject.name : asOperand(subject.name));
  report.command = "difftest " + shellQuoted(command);
  return report;
}

std::string fingerprint(const Words& words) {
  constexpr std::uint64_t kEcmaPolynomial = 0x42f0e1eba9ea3693;
  boost::crc_optimal<64, kEcmaPolynomial> digest;
  for (const std::string& word : words) digest.process_bytes(word.c_str(), word.size() + 1);
  return fmt::format("{:016x}", digest.checksum());
}

}  // namespace sprout::difftest
