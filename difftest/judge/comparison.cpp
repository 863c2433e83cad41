#include "difftest/judge/comparison.h"

#include <algorithm>

#include <fmt/core.h>

#include "difftest/judge/gist.h"

namespace sprout::difftest {
namespace {

bool endAlike(const Outcome& left, const Outcome& right, const ComparedParts& compared) {
  const bool bothExited =
      left.process.ending == Ending::Exited && right.process.ending == Ending::Exited;
  return left.process.endedLike(right.process) || (bothExited && !compared.status);
}

std::string describeWriting(const Outcome& outcome, const std::string& file) {
  const auto found = outcome.files.find(file);
  if (found == outcome.files.end()) return outcome.engine + " does not write it";
  return outcome.engine + (found->second ? " writes it" : " removes it");
}

Judgement contrastFiles(const Outcome& left, const Outcome& right) {
  const auto [ours, theirs] = std::ranges::mismatch(left.files, right.files);
  const bool isOursFirst =
      theirs == right.files.end() || (ours != left.files.end() && ours->first <= theirs->first);
  const std::string& file = (isOursFirst ? ours : theirs)->first;
  Judgement found{.signature = "files"};
  if (left.files.contains(file) && right.files.contains(file) && ours->second && theirs->second) {
    found.difference =
        findDifference(file, {left.engine, *ours->second}, {right.engine, *theirs->second});
    found.reason = "the file " + describe(*found.difference);
  } else {
    found.reason = fmt::format("the file {} differs: {}, {}", file, describeWriting(left, file),
                               describeWriting(right, file));
  }
  return found;
}

}  // namespace

std::string describeOutcome(const Outcome& outcome) {
  return (outcome.stage == Stage::Build ? "the build " : "") + describeEnding(outcome.process);
}

std::string whatHappened(const Outcome& outcome) {
  return fmt::format("{}{} {}", outcome.stage == Stage::Build ? "the build for " : "",
                     outcome.engine, describeEnding(outcome.process));
}

std::string stderrExcerpt(const Outcome& outcome) {
  constexpr std::size_t kLimit = 1500;
  const Output& err = outcome.process.err;
  return err.size() <= kLimit ? err.start()
                              : err.read(0, kLimit / 2) + "\n…\n" + err.last(kLimit / 2);
}

bool sameOutcome(const Outcome& left, const Outcome& right, const ComparedParts& compared) {
  if (left.stage != right.stage ||
      left.crashCapture.has_value() != right.crashCapture.has_value() ||
      !endAlike(left, right, compared))
    return false;
  // A failed build may name its temporary files.
  if (left.stage == Stage::Build) return true;
  return (!compared.out || left.process.out == right.process.out) &&
         (!compared.err || left.process.err == right.process.err) && left.files == right.files;
}

Judgement contrast(const Outcome& left, const Outcome& right, const ComparedParts& compared) {
  const ProcessResult& ours = left.process;
  const ProcessResult& theirs = right.process;
  Judgement found;
  if (compared.out)
    found.difference =
        findDifference("stdout", {left.engine, ours.out}, {right.engine, theirs.out});
  if (compared.err && !found.difference)
    found.difference =
        findDifference("stderr", {left.engine, ours.err}, {right.engine, theirs.err});
  if (left.stage == right.stage && endAlike(left, right, compared)) {
    if (found.difference) {
      found.signature = found.difference->stream;
      found.reason = describe(*found.difference);
      return found;
    }
    if (left.files != right.files) return contrastFiles(left, right);
  }
  found.signature = fmt::format("status, {} against {}", theirs.code, ours.code);
  found.reason = fmt::format("{}, but {}", whatHappened(left), whatHappened(right));
  if (!found.difference || found.difference->stream == "stdout")
    found.detail = stderrExcerpt(theirs.err.empty() ? left : right);
  return found;
}

Judgement compareWithExpected(const Case& subject, const Outcome& outcome) {
  const ProcessResult& process = outcome.process;
  const auto compare = [&](std::string_view stream, const std::string& file, const Output& actual) {
    const Output expected = file.empty() ? Output() : readOutput(file);
    return findDifference(stream, {"expected", expected}, {outcome.engine, actual});
  };
  std::optional<Difference> difference;
  if (subject.compared.out && !subject.stdoutFile.empty())
    difference = compare("stdout", subject.stdoutFile, process.out);
  if (subject.compared.err && !difference && subject.hasExpectedOutput())
    difference = compare("stderr", subject.stderrFile, process.err);
  if (subject.compared.status && !subject.allowsStatus(process.code)) {
    return {Verdict::Wrong, fmt::format("status {}: {}", process.code, gistOf(process.err.start())),
            fmt::format("{}, not {}", whatHappened(outcome), subject.statuses.front()),
            stderrExcerpt(outcome), difference};
  }
  if (!difference) return {};
  return {Verdict::Wrong, difference->stream, describe(*difference), "", difference};
}

std::vector<OutcomeGroup> groupOutcomes(
    Outcomes outcomes, const std::function<bool(const Outcome&, const Outcome&)>& areAlike) {
  std::vector<OutcomeGroup> groups;
  for (const Outcome& outcome : outcomes) {
    const auto group = std::ranges::find_if(
        groups, [&](const OutcomeGroup& each) { return areAlike(*each.front(), outcome); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&outcome);
  }
  return groups;
}

}  // namespace sprout::difftest
