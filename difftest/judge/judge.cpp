#include "difftest/judge/judge.h"

#include <algorithm>

#include <fmt/core.h>

#include "difftest/judge/gist.h"
#include "difftest/judge/markers.h"
#include "difftest/support/files.h"
#include "runtime/abi/abi.h"

namespace sprout::difftest {
namespace {

constexpr int kRejectedStatus = 1;

Words enginesWhere(Outcomes outcomes, const std::function<bool(const Outcome&)>& test) {
  Words names;
  for (const Outcome& outcome : outcomes) {
    if (test(outcome)) names.push_back(outcome.engine);
  }
  return names;
}

std::string listed(const Words& engines) { return joined(engines, ", "); }

// The verdict that an outcome earns by itself, whatever the other engines did.
Verdict faultOf(const Case& subject, const Outcome& outcome) {
  const ProcessResult& process = outcome.process;
  if (outcome.crashCapture) return Verdict::Crash;
  if (process.ending == Ending::TimedOut || process.ending == Ending::Flooded)
    return Verdict::Timeout;
  if (process.ending != Ending::Exited) return Verdict::Crash;
  if (!subject.isSprout || (outcome.stage == Stage::Run && subject.allowsStatus(process.code)))
    return Verdict::Pass;
  if (process.code == kFaultStatus) return Verdict::Crash;
  const auto said = [&](std::string_view words) {
    return process.err.last(1 << 12).find(words) != std::string::npos;
  };
  if (process.code == kLeakStatus && said(kLeakReport)) return Verdict::Leak;
  const bool exhausted = said(kStackOverflowReport) || said(kOutOfMemoryReport);
  return process.code == kFatalStatus && exhausted ? Verdict::Inconclusive : Verdict::Pass;
}

std::string kindOfCrash(const Case& subject, const Outcome& outcome) {
  std::string kind = describeEnding(outcome.process);
  if (outcome.crashCapture) {
    const std::string capture = gistOfCapture(*outcome.crashCapture, subject.file);
    return capture.empty() ? "matches a `crash` pattern" : capture;
  }
  if (outcome.process.ending != Ending::Exited) return kind;
  return kind + ": " + gistOfFirstError(outcome.process.err.start());
}

std::optional<Judgement> judgeFaults(const Case& subject, Outcomes outcomes) {
  for (const Verdict verdict :
       {Verdict::Crash, Verdict::Timeout, Verdict::Leak, Verdict::Inconclusive}) {
    const auto shows = [&](const Outcome& outcome) { return faultOf(subject, outcome) == verdict; };
    const auto first = std::ranges::find_if(outcomes, shows);
    if (first == outcomes.end()) continue;
    Judgement fault{verdict, listed(enginesWhere(outcomes, shows)), whatHappened(*first),
                    stderrExcerpt(*first)};
    if (verdict == Verdict::Crash) fault.signature += ": " + kindOfCrash(subject, *first);
    if (first->crashCapture) fault.reason += ", and its stderr matches a `crash` pattern";
    return fault;
  }
  return std::nullopt;
}

bool hasStatusOfRejection(const Case& subject, const Outcome& outcome) {
  return subject.isSprout ? outcome.process.exitedWith(kRejectedStatus)
                          : !outcome.process.succeeded();
}

std::optional<Judgement> judgeAcceptance(const Case& subject, Outcomes outcomes) {
  // An engine that has no build step can show that it rejects a program only by how it ends.
  const auto rejects = [&](const Outcome& outcome) {
    if (outcome.stage != Stage::Run) return !outcome.process.succeeded();
    return !outcome.buildLog && hasStatusOfRejection(subject, outcome) &&
           outcome.process.out.empty();
  };
  const auto rejecting = std::ranges::find_if(outcomes, [&](const Outcome& outcome) {
    return outcome.stage != Stage::Run && rejects(outcome);
  });
  if (rejecting == outcomes.end()) return std::nullopt;
  const Words rejecters = enginesWhere(outcomes, rejects);
  const Words accepters = enginesWhere(outcomes, std::not_fn(rejects));
  const std::string complaint = gistOfFirstError(rejecting->process.err.start());
  Judgement found{Verdict::Wrong, fmt::format("rejected by {}: {}", listed(rejecters), complaint),
                  "every engine rejects the program", stderrExcerpt(*rejecting)};
  if (accepters.empty()) return found;
  found.verdict = Verdict::Mismatch;
  found.reason =
      fmt::format("rejected by {}, but accepted by {}", listed(rejecters), listed(accepters));
  const bool mostReject = rejecters.size() == accepters.size()
                              ? rejects(outcomes.front())
                              : rejecters.size() > accepters.size();
  if (mostReject && !subject.hasExpectedOutput())
    found.signature = fmt::format("accepted by {} despite: {}", listed(accepters), complaint);
  return found;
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

// Sprout's commands must word their errors alike. Other engines need only agree on the lines.
bool rejectAlike(const Case& subject, const Outcome& left, const Outcome& right) {
  if (subject.isSprout ? !left.process.endedLike(right.process)
                       : left.process.succeeded() != right.process.succeeded())
    return false;
  const auto errorsOf = [&](const Outcome& outcome) {
    std::vector<LineDiagnostic> errors = diagnosticsIn(outcome.process.err, DiagnosticLevel::Error);
    if (left.isSprout && right.isSprout) return errors;
    for (LineDiagnostic& error : errors) error.text.clear();
    errors.erase(std::unique(errors.begin(), errors.end()), errors.end());
    return errors;
  };
  return errorsOf(left) == errorsOf(right);
}

Judgement compareWithErrorMarkers(const Case& subject, const Outcome& outcome) {
  if (!hasStatusOfRejection(subject, outcome)) {
    return {Verdict::Wrong, "not rejected",
            "the program must be rejected, but " + whatHappened(outcome), stderrExcerpt(outcome)};
  }
  return judgeMarkers(subject, outcome, DiagnosticLevel::Error).value_or(Judgement());
}

std::optional<Judgement> compareWithErrorText(const Case& subject, const Outcome& checked) {
  const Output expected = readOutput(subject.stderrFile);
  const std::optional<Difference> difference =
      findDifference("stderr", {"expected", expected}, {checked.engine, checked.process.err});
  if (!difference) return std::nullopt;
  return Judgement{Verdict::Wrong, difference->stream, describe(*difference), "", difference};
}

// The outcomes of one case in groups, with the one that is most likely right in front.
class Ranking {
 public:
  Ranking(const Case& subject, Outcomes outcomes)
      : subject_(subject),
        outcomes_(outcomes),
        mustBeRejected_(subject.hasMarker(DiagnosticLevel::Error)) {
    const auto areAlike = [&](const Outcome& left, const Outcome& right) {
      return mustBeRejected_ ? rejectAlike(subject, left, right)
                             : sameOutcome(left, right, subject.compared);
    };
    for (OutcomeGroup& members : groupOutcomes(outcomes, areAlike)) {
      const Outcome& first = *members.front();
      const bool isComparable = faultOf(subject, first) == Verdict::Pass &&
                                (mustBeRejected_ || first.stage == Stage::Run);
      Group& group = groups_.emplace_back(Group{std::move(members), isComparable});
      if (!isComparable) continue;
      group.againstExpected = mustBeRejected_ ? compareWithErrorMarkers(subject, first)
                                              : compareWithExpected(subject, first);
      group.isAsExpected = subject.hasExpectedOutput() && passes(group.againstExpected.verdict);
    }
    const auto best = std::ranges::max_element(groups_, {}, [](const Group& group) {
      return std::tuple(group.isAsExpected, group.isComparable, group.members.size());
    });
    std::rotate(groups_.begin(), best, best + 1);
  }

  // For a case in which no engine has crashed, and none has refused a program that should run.
  Judgement judgement() const {
    if (groups_.size() == 1) return groups_.front().againstExpected;
    const bool someMissExpected =
        subject_.hasExpectedOutput() && !std::ranges::all_of(groups_, &Group::isAsExpected);
    const auto isAtFault = [&](const Group& group) {
      return someMissExpected ? !group.isAsExpected : &group != &groups_.front();
    };
    const Words atFault = enginesWhere(outcomes_, [&](const Outcome& outcome) {
      return std::ranges::any_of(groups_, [&](const Group& group) {
        return isAtFault(group) && std::ranges::count(group.members, &outcome) != 0;
      });
    });
    Judgement found =
        contrastWithBest(*std::find_if(groups_.begin() + 1, groups_.end(), isAtFault));
    found.verdict = Verdict::Mismatch;
    found.signature = mustBeRejected_ ? "errors of " + listed(atFault)
                                      : fmt::format("{} in {}", listed(atFault), found.signature);
    return found;
  }

  std::vector<ResultGroup> describeGroups() const {
    std::vector<ResultGroup> described;
    if (groups_.size() == 1) return described;
    for (const Group& group : groups_) {
      ResultGroup& result = described.emplace_back(ResultGroup{
          .ending = describeOutcome(*group.members.front()), .isAsExpected = group.isAsExpected});
      for (const Outcome* member : group.members) result.engines.push_back(member->engine);
      const bool isBest = &group == &groups_.front();
      if (!group.isComparable) continue;
      result.difference = (isBest ? group.againstExpected : contrastWithBest(group)).difference;
      if (!result.difference) continue;
      if (!isBest) result.difference->left.name = listed(described.front().engines);
      result.difference->right.name = listed(result.engines);
    }
    return described;
  }

 private:
  struct Group {
    OutcomeGroup members;
    bool isComparable;  // It got far enough for its output to mean something.
    bool isAsExpected = false;
    Judgement againstExpected;
  };

  Judgement contrastWithBest(const Group& group) const {
    const Outcome& best = *groups_.front().members.front();
    const Outcome& other = *group.members.front();
    if (!mustBeRejected_) return contrast(best, other, subject_.compared);
    return {.reason =
                fmt::format("{} and {} do not reject the program alike", best.engine, other.engine),
            .difference = findDifference("stderr", {best.engine, best.process.err},
                                         {other.engine, other.process.err})};
  }

  const Case& subject_;
  Outcomes outcomes_;
  bool mustBeRejected_;
  std::vector<Group> groups_;
};

}  // namespace

Judgement judge(const Case& subject, Outcomes outcomes) {
  const bool wasChecked = outcomes.front().stage == Stage::Check && outcomes.size() > 1;
  const bool mustBeRejected = subject.hasMarker(DiagnosticLevel::Error);
  const bool checksText = wasChecked && subject.expectsErrorText();
  const bool checkerStandsApart = checksText || (wasChecked && !mustBeRejected);
  const Ranking ranking(subject, outcomes.subspan(checkerStandsApart ? 1 : 0));

  std::optional<Judgement> found = judgeFaults(subject, outcomes);
  if (!found && !mustBeRejected) found = judgeAcceptance(subject, outcomes);
  if (!found) found = ranking.judgement();
  if (passes(found->verdict) && checksText) {
    found = compareWithErrorText(subject, outcomes.front());
  } else if (passes(found->verdict) && wasChecked && subject.hasMarker(DiagnosticLevel::Warning)) {
    found = judgeMarkers(subject, outcomes.front(), DiagnosticLevel::Warning);
  }
  if (!found || passes(found->verdict)) return {};
  found->signature = fmt::format("{}: {}", nameOf(found->verdict), trimmed(found->signature));
  found->groups = ranking.describeGroups();
  return *found;
}

}  // namespace sprout::difftest
