#include "difftest/bisect/commits.h"

#include <algorithm>
#include <map>

#include "difftest/engines/config.h"
#include "difftest/judge/run_case.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

// One wrong answer sends a bisection astray, so each commit is tried many times: as often as fits
// in a few seconds, which is little beside a build.
constexpr int kFewestRuns = 2;
constexpr int kMostRuns = 8;
constexpr double kSecondsForRuns = 5;

struct FlakyCase {
  std::string how;
};

struct Probe {
  std::optional<std::string> buildFailure;
  Judgement judgement;

  bool isGood() const { return passes(judgement.verdict); }
};

Judgement judgeRepeatedly(const Case& subject, const EngineSet& engineSet) {
  const Stopwatch watch;
  const Judgement first = runCase(subject, engineSet).judgement;
  if (first.verdict == Verdict::Flaky) throw FlakyCase{first.reason};
  for (int runs = 1; runs < kFewestRuns || (runs < kMostRuns && watch.seconds() < kSecondsForRuns);
       ++runs) {
    const Verdict verdict = runOnce(subject, engineSet).judgement.verdict;
    if (verdict != first.verdict) {
      throw FlakyCase{
          fmt::format("one run gives `{}`, another `{}`", nameOf(first.verdict), nameOf(verdict))};
    }
  }
  return first;
}

class CommitBisection {
 public:
  CommitBisection(const CommitSearch& search, Case subject, const Repository& origin,
                  Console& console)
      : search_(search),
        subject_(std::move(subject)),
        checkout_(origin, search.recipe),
        console_(console) {}

  bool run(const std::string& good, const std::string& bad) {
    try {
      confirmEnd(bad, false);
      confirmEnd(good, true);
      return announce(narrow(good, bad), bad);
    } catch (const FlakyCase& flaky) {
      console_.print(fmt::format(
          "the case is flaky at {}: {}\nno commit can be blamed until it fails reliably\n",
          clone().headline(current_), flaky.how));
      return false;
    }
  }

 private:
  const Repository& clone() const { return checkout_.clone(); }

  const Probe& probe(const std::string& commit) {
    current_ = commit;
    const std::string headline = clone().headline(commit);
    console_.showProgress("building " + headline.substr(0, headline.find(' ')));
    Probe result{checkout_.build(commit)};
    if (!result.buildFailure) {
      EngineChoice choice = search_.engineSet;
      choice.sprout = checkout_.productPath();
      result.judgement = judgeRepeatedly(subject_, loadEngines(choice));
    }
    console_.print(fmt::format(
        "{:<14} {}\n", result.buildFailure ? "does not build" : nameOf(result.judgement.verdict),
        headline));
    return probes_[commit] = result;
  }

  void confirmEnd(const std::string& commit, bool mustPass) {
    const Probe& end = probe(commit);
    if (end.buildFailure)
      refuse("the {} end does not build: {}", mustPass ? "good" : "bad", *end.buildFailure);
    if (mustPass && !end.isGood())
      refuse("the case already fails at the good end: {}", end.judgement.reason);
    if (!mustPass && end.isGood())
      refuse("the case passes at the bad end; changes that are not committed do not count");
  }

  // Lets git choose commits until only the first bad one and those that do not build are left.
  // Returns them, newest first.
  Words narrow(const std::string& good, const std::string& bad) {
    Words step = {"git", "bisect", "start", "--no-checkout", bad, good, "--"};
    while (true) {
      // Git's status and words at the end vary with its version and language; its references do
      // not.
      const ProcessResult result = clone().run(step);
      const std::string listing = clone().git(
          {"rev-list", "--topo-order", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*"});
      const std::vector<std::string_view> lines = linesOf(listing);
      Words suspects(lines.begin(), lines.end());
      if (std::ranges::all_of(suspects,
                              [&](const std::string& commit) { return probes_.contains(commit); }))
        return suspects;
      if (!result.succeeded()) refuse("`{}` failed: {}", shellQuoted(step), result.err.start());
      const std::string commit = clone().resolve("BISECT_HEAD");
      const Probe& found = probe(commit);
      const char* word = found.isGood() ? "good" : "bad";
      step = {"git", "bisect", found.buildFailure ? "skip" : word, commit};
    }
  }

  bool announce(const Words& suspects, const std::string& bad) const {
    if (suspects.size() > 1) {
      console_.print(fmt::format(
          "\ncommits that do not build leave a range; the fault came with one of these {}:\n",
          suspects.size()));
      for (const std::string& commit : suspects) {
        console_.print(
            fmt::format("  {}\n", clone().git({"show", "--no-patch", "--format=%H %s", commit})));
      }
      return false;
    }
    const std::string& culprit = suspects.front();
    console_.print(
        clone()
            .git({"show", "--no-patch", "--format=first bad commit: %H%n  %s%n  %an, %as", culprit})
            .insert(0, "\n") +
        "\n");
    const std::string files =
        clone().git({"diff-tree", "-r", "--name-status", "--no-commit-id", culprit + "^", culprit});
    for (const std::string_view file : linesOf(files))
      console_.print(fmt::format("    {}\n", file));
    const Judgement& there = probes_.at(culprit).judgement;
    console_.print(fmt::format("{}: {}\n", nameOf(there.verdict), there.reason));
    if (const Judgement& atEnd = probes_.at(bad).judgement; atEnd.signature != there.signature) {
      console_.print(
          fmt::format("at the bad end it fails in another way, so a second fault may follow: {}\n",
                      atEnd.reason));
    }
    return true;
  }

  const CommitSearch& search_;
  Case subject_;
  ScratchCheckout checkout_;
  Console& console_;
  std::map<std::string, Probe> probes_;
  std::string current_;
};

}  // namespace

bool bisectCommits(const CommitSearch& search, Console& console) {
  const std::string& config = search.engineSet.config;
  Case subject =
      loadCase(search.casePath, config.empty() ? Language() : loadConfig(config).language);
  subject.knownFailure.reset();

  if (!isFolder(search.repository)) refuse("{}: no such folder", search.repository);
  const Repository origin(search.repository);
  origin.git({"rev-parse", "--git-dir"});
  const std::string bad = origin.resolve(search.bad);
  const std::string named = origin.resolve(search.good);
  const std::string good = origin.git({"merge-base", named, bad});
  if (good == bad)
    refuse("the good end, {}, must be older than the bad end, {}", search.good, search.bad);
  if (good != named)
    console.print(
        fmt::format("{} is on another branch; starting where the two part\n", search.good));
  return CommitBisection(search, std::move(subject), origin, console).run(good, bad);
}

}  // namespace sprout::difftest
