#include "difftest/judge/judge.h"

#include <algorithm>
#include <cctype>
#include <functional>

#include <fmt/core.h>

#include "difftest/judge/markers.h"
#include "runtime/abi/abi.h"

namespace sprout::difftest {
namespace {

constexpr int kRejectedStatus = 1;

using Outcomes = std::span<const Outcome>;
using OutcomeTest = std::function<bool(const Outcome&)>;

std::string enginesWhere(Outcomes outcomes, const OutcomeTest& test) {
  Words names;
  for (const Outcome& outcome : outcomes) {
    if (test(outcome)) names.push_back(outcome.engine);
  }
  return joined(names, ", ");
}

std::string whatHappened(const Outcome& outcome) {
  return fmt::format("{}{} {}", outcome.stage == Stage::Build ? "the build for " : "",
                     outcome.engine, describeEnding(outcome.process));
}

std::string lastWords(const Outcome& outcome) {
  constexpr std::size_t kLimit = 1500;
  const Output& err = outcome.process.err;
  return err.size() <= kLimit ? err.start()
                              : err.read(0, kLimit / 2) + "\n…\n" + err.last(kLimit / 2);
}

// A message without what varies from program to program: numbers, and names in backquotes.
std::string gistOf(std::string_view message) {
  std::string gist;
  bool quoted = false;
  for (const unsigned char character :
       message.substr(0, std::min<std::size_t>(message.find('\n'), 200))) {
    if (character == '`') quoted = !quoted;
    if (!quoted && std::isdigit(character) == 0) gist += character;
  }
  return gist;
}

// The gist of a compiler's first complaint, without the place that it starts with.
std::string gistOfComplaint(const Outcome& outcome) {
  const std::string& text = outcome.process.err.start();
  const std::size_t start = text.find("error");
  return gistOf(std::string_view(text).substr(start == std::string::npos ? 0 : start));
}

// The verdict that an outcome earns by itself, whatever the other engines did.
Verdict faultOf(const Case& subject, const Outcome& outcome) {
  const ProcessResult& process = outcome.process;
  if (process.ending == Ending::TimedOut || process.ending == Ending::Flooded)
    return Verdict::Timeout;
  if (process.ending != Ending::Exited) return Verdict::Crash;
  if (outcome.stage == Stage::Run && subject.allowsStatus(process.code)) return Verdict::Pass;
  if (process.code == kFaultStatus) return Verdict::Crash;
  const auto said = [&](std::string_view words) {
    return process.err.last(1000).find(words) != std::string::npos;
  };
  if (process.code == kLeakStatus && said(kLeakReport)) return Verdict::Leak;
  const bool exhausted = said(kStackOverflowReport) || said(kOutOfMemoryReport);
  return process.code == kFatalStatus && exhausted ? Verdict::Inconclusive : Verdict::Pass;
}

std::optional<Judgement> judgeFaults(const Case& subject, Outcomes outcomes) {
  for (const Verdict verdict :
       {Verdict::Crash, Verdict::Timeout, Verdict::Leak, Verdict::Inconclusive}) {
    const auto shows = [&](const Outcome& outcome) { return faultOf(subject, outcome) == verdict; };
    const auto first = std::ranges::find_if(outcomes, shows);
    if (first == outcomes.end()) continue;
    std::string signature = enginesWhere(outcomes, shows);
    if (verdict == Verdict::Crash) {
      signature += ": " + describeEnding(first->process);
      if (first->process.ending == Ending::Exited) signature += ": " + gistOfComplaint(*first);
    }
    return Judgement{verdict, signature, whatHappened(*first), lastWords(*first)};
  }
  return std::nullopt;
}

// An engine that has no build step can show that it refuses a program only by how it ends.
bool seemsToReject(const Outcome& outcome) {
  if (outcome.stage != Stage::Run) return !outcome.process.succeeded();
  return outcome.process.exitedWith(kRejectedStatus) && outcome.process.out.empty();
}

std::optional<Judgement> judgeAcceptance(Outcomes outcomes) {
  const auto rejecting = std::ranges::find_if(outcomes, [](const Outcome& outcome) {
    return outcome.stage != Stage::Run && seemsToReject(outcome);
  });
  if (rejecting == outcomes.end()) return std::nullopt;
  const std::string rejecters = enginesWhere(outcomes, seemsToReject);
  const std::string accepters = enginesWhere(outcomes, std::not_fn(seemsToReject));
  const std::string signature =
      fmt::format("rejected by {}: {}", rejecters, gistOfComplaint(*rejecting));
  if (accepters.empty()) {
    return Judgement{Verdict::Wrong, signature, "every engine rejects the program",
                     lastWords(*rejecting)};
  }
  return Judgement{Verdict::Mismatch, signature,
                   fmt::format("rejected by {}, but accepted by {}", rejecters, accepters),
                   lastWords(*rejecting)};
}

std::optional<Judgement> judgeMarkers(const Case& subject, const Outcome& outcome,
                                      DiagnosticLevel kind) {
  const Words complaints =
      compareWithMarkers(diagnosticsIn(outcome.process.err, kind), subject, kind);
  if (complaints.empty()) return std::nullopt;
  const std::string plural = kind == DiagnosticLevel::Error ? "errors" : "warnings";
  return Judgement{Verdict::Wrong, plural,
                   fmt::format("the {} of {} are not the marked ones", plural, outcome.engine),
                   joined(complaints, "\n")};
}

// Sprout's commands must word their errors alike; strangers need only agree on the lines.
bool rejectAlike(const Outcome& left, const Outcome& right) {
  if (!left.process.endedLike(right.process)) return false;
  const auto errorsOf = [&](const Outcome& outcome) {
    std::vector<LineDiagnostic> errors = diagnosticsIn(outcome.process.err, DiagnosticLevel::Error);
    if (left.isSprout && right.isSprout) return errors;
    for (LineDiagnostic& error : errors) error.text.clear();
    errors.erase(std::unique(errors.begin(), errors.end()), errors.end());
    return errors;
  };
  return errorsOf(left) == errorsOf(right);
}

Judgement judgeRejection(const Case& subject, Outcomes outcomes) {
  const Outcome& reference = outcomes.front();
  const auto differs = [&](const Outcome& outcome) { return !rejectAlike(reference, outcome); };
  if (const auto other = std::ranges::find_if(outcomes, differs); other != outcomes.end()) {
    return {
        Verdict::Mismatch, "errors of " + enginesWhere(outcomes, differs),
        fmt::format("{} and {} do not reject the program alike", reference.engine, other->engine),
        "",
        findDifference("stderr", {reference.engine, reference.process.err},
                       {other->engine, other->process.err})};
  }
  if (!reference.process.exitedWith(kRejectedStatus)) {
    return {Verdict::Wrong, "not rejected",
            "the program must be rejected, but " + whatHappened(reference), lastWords(reference)};
  }
  for (const Outcome& outcome : outcomes) {
    if (auto amiss = judgeMarkers(subject, outcome, DiagnosticLevel::Error)) return *amiss;
  }
  return {};
}

Judgement judgeExpectation(const Case& subject, const Outcome& outcome) {
  const ProcessResult& process = outcome.process;
  const auto compare = [&](std::string_view stream, const std::string& file, const Output& actual) {
    const Output expected = file.empty() ? Output() : readOutput(file);
    return findDifference(stream, {"expected", expected}, {outcome.engine, actual});
  };
  std::optional<Difference> difference;
  if (!subject.stdoutFile.empty()) difference = compare("stdout", subject.stdoutFile, process.out);
  if (!difference && !(subject.stdoutFile.empty() && subject.stderrFile.empty())) {
    difference = compare("stderr", subject.stderrFile, process.err);
  }
  if (!subject.allowsStatus(process.code)) {
    return {Verdict::Wrong, fmt::format("status {}: {}", process.code, gistOf(process.err.start())),
            fmt::format("{}, not {}", whatHappened(outcome), subject.statuses.front()),
            lastWords(outcome), difference};
  }
  if (!difference) return {};
  return {Verdict::Wrong, difference->stream, describe(*difference), "", difference};
}

Judgement judgeRuns(const Case& subject, Outcomes outcomes) {
  const Outcome& reference = outcomes.front();
  const auto differs = [&](const Outcome& outcome) { return !sameOutcome(reference, outcome); };
  const auto other = std::ranges::find_if(outcomes, differs);
  if (other == outcomes.end()) return judgeExpectation(subject, reference);

  Judgement mismatch = contrast(reference, *other);
  mismatch.verdict = Verdict::Mismatch;
  mismatch.signature = fmt::format("{} in {}", enginesWhere(outcomes, differs), mismatch.signature);
  if (!subject.stdoutFile.empty()) {
    const std::string right = enginesWhere(outcomes, [&](const Outcome& outcome) {
      return passes(judgeExpectation(subject, outcome).verdict);
    });
    mismatch.detail += "as expected: " + (right.empty() ? "no engine" : right);
  }
  return mismatch;
}

Judgement weigh(const Case& subject, Outcomes outcomes) {
  if (auto fault = judgeFaults(subject, outcomes)) return *fault;
  const bool checked = outcomes.front().stage == Stage::Check;
  Judgement judgement;
  if (subject.hasMarker(DiagnosticLevel::Error)) {
    judgement = judgeRejection(subject, outcomes);
  } else if (auto rejection = judgeAcceptance(outcomes)) {
    return *rejection;
  } else {
    judgement = judgeRuns(subject, outcomes.subspan(checked ? 1 : 0));
  }
  if (passes(judgement.verdict) && checked && subject.hasMarker(DiagnosticLevel::Warning)) {
    if (auto amiss = judgeMarkers(subject, outcomes.front(), DiagnosticLevel::Warning))
      return *amiss;
  }
  return judgement;
}

}  // namespace

Judgement judge(const Case& subject, Outcomes outcomes) {
  Judgement judgement = weigh(subject, outcomes);
  if (!passes(judgement.verdict)) {
    judgement.signature = fmt::format("{}: {}", nameOf(judgement.verdict), judgement.signature);
  }
  return judgement;
}

bool sameOutcome(const Outcome& left, const Outcome& right) {
  if (left.stage != right.stage || !left.process.endedLike(right.process)) return false;
  // A failed build may name its temporary files.
  return left.stage == Stage::Build ||
         (left.process.out == right.process.out && left.process.err == right.process.err);
}

Judgement contrast(const Outcome& left, const Outcome& right) {
  const ProcessResult& ours = left.process;
  const ProcessResult& theirs = right.process;
  Judgement found;
  found.difference = findDifference("stdout", {left.engine, ours.out}, {right.engine, theirs.out});
  if (!found.difference) {
    found.difference =
        findDifference("stderr", {left.engine, ours.err}, {right.engine, theirs.err});
  }
  if (found.difference && ours.endedLike(theirs)) {
    found.signature = found.difference->stream;
    found.reason = describe(*found.difference);
    return found;
  }
  found.signature = fmt::format("status, {} against {}", theirs.code, ours.code);
  found.reason = fmt::format("{}, but {}", whatHappened(left), whatHappened(right));
  if (found.difference && found.difference->stream == "stdout") {
    found.detail = lastWords(theirs.err.empty() ? left : right);
  }
  return found;
}

}  // namespace sprout::difftest
