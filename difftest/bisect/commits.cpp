#include "difftest/bisect/commits.h"

#include <algorithm>
#include <set>

#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

constexpr std::string_view kShallowAdvice =
    "this is a shallow clone, so run `git fetch --unshallow` first";

class CommitSearch {
 public:
  CommitSearch(const BisectionPlan& plan, const Repository& origin, const BuildRecipe& recipe,
               Console& console)
      : plan_(plan),
        origin_(origin),
        bisection_(plan, console),
        checkout_(origin, recipe),
        console_(console) {
    if (plan.slower) oldCheckout_.emplace(origin, recipe);
  }

  bool run(const std::string& oldEnd, const std::string& newEnd) {
    const std::size_t count = linesOf(clone().git({"rev-list", newEnd, "--not", oldEnd})).size();
    const std::string left = counted(count - 1, "commit") + " left between the ends";
    const ScratchCheckout& oldCheckout = oldCheckout_ ? *oldCheckout_ : checkout_;
    if (!bisection_.examineOldEnd(build(oldCheckout, oldEnd, "the old end; " + left)) ||
        !bisection_.examineNewEnd(build(checkout_, newEnd, "the new end; " + left)))
      return false;
    const Words suspects = narrow(oldEnd, newEnd);
    if (std::ranges::any_of(suspects, [&](const auto& each) { return origin_.isCutOffAt(each); }))
      refuse("the change lies at or before the oldest commit here; {}", kShallowAdvice);
    if (suspects.size() == 1) {
      announce(suspects.front());
    } else {
      listSuspects(suspects);
    }
    return suspects.size() == 1;
  }

 private:
  const Repository& clone() const { return checkout_.repository(); }

  Toolchain build(const ScratchCheckout& checkout, const std::string& commit,
                  const std::string& progress) {
    console_.print(fmt::format("building {} ({})\n", clone().headline(commit), progress));
    tried_.insert(commit);
    return {checkout.productPath(), checkout.build(commit)};
  }

  // Lets git choose commits until only the first that is like the new end and skipped ones are
  // left. Returns them, newest first. To git, the new end is always the bad one.
  Words narrow(const std::string& oldEnd, const std::string& newEnd) {
    Words step = {"git", "bisect", "start", "--no-checkout", newEnd, oldEnd, "--"};
    while (true) {
      // Git's status and words at the end vary with its version and language. Its references do
      // not.
      const ProcessResult result = clone().run(step);
      const std::string listing = clone().git(
          {"rev-list", "--topo-order", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*"});
      const std::vector<std::string_view> lines = linesOf(listing);
      Words suspects(lines.begin(), lines.end());
      const std::size_t left = std::ranges::count_if(
          suspects, [&](const std::string& commit) { return !tried_.contains(commit); });
      if (left == 0) return suspects;
      if (!result.succeeded()) refuse("`{}` failed: {}", shellQuoted(step), result.err.start());
      const std::string commit = clone().find("BISECT_HEAD").value();
      const Resembles side =
          bisection_.examine(build(checkout_, commit, counted(left, "commit") + " left"));
      const char* word = side == Resembles::OldEnd ? "good" : "bad";
      step = {"git", "bisect", side == Resembles::Neither ? "skip" : word, commit};
    }
  }

  std::string show(const std::string& commit, const std::string& format) const {
    return clone().git({"show", "--no-patch", "--format=" + format, commit});
  }

  void listSuspects(const Words& suspects) const {
    console_.print(
        fmt::format("\nskipped commits leave a range; the case was {} in one of these {}:\n",
                    bisection_.change(), suspects.size()));
    for (const std::string& commit : suspects)
      console_.print(fmt::format("  {}\n", show(commit, "%H %s")));
  }

  void announce(const std::string& commit) const {
    console_.print(fmt::format("\n{} by {}\n{}: {}\n", bisection_.change(),
                               clone().headline(commit),
                               plan_.wantsRegression ? "first bad commit" : "commit",
                               show(commit, "%H%n  %s%n  %an, %as")));
    const std::string parents = show(commit, "%P");
    if (parents.empty()) {
      console_.print("  This is a root commit, so there is no parent to compare it with.\n");
    } else {
      if (parents.find(' ') != std::string::npos)
        console_.print("  This is a merge. Each parent behaves as the old end does.\n");
      const std::string files =
          clone().git({"diff-tree", "-r", "--name-status", commit + "^", commit});
      for (const std::string_view file : linesOf(files))
        console_.print(fmt::format("    {}\n", file));
    }
    console_.print(bisection_.describeFailure());
  }

  const BisectionPlan& plan_;
  const Repository& origin_;
  Bisection bisection_;
  ScratchCheckout checkout_;
  std::optional<ScratchCheckout> oldCheckout_;  // With --slower, the old end is timed throughout.
  Console& console_;
  std::set<std::string> tried_;
};

}  // namespace

bool bisectCommits(const BisectionPlan& plan, const CommitRange& range, Console& console) {
  if (!isFolder(range.repository)) refuse("{}: no such folder", range.repository);
  const Repository origin(range.repository);
  const std::string advice = origin.isShallow() ? fmt::format("; {}", kShallowAdvice) : "";
  const auto resolve = [&](const std::string& revision) {
    const std::optional<std::string> commit = origin.find(revision);
    if (!commit) refuse("`{}` names no commit in {}{}", revision, range.repository, advice);
    return *commit;
  };
  const std::string newEnd = resolve(range.newEnd);
  const std::string named = resolve(range.oldEnd);
  const ProcessResult base = origin.run({"git", "merge-base", named, newEnd});
  if (!base.succeeded())
    refuse("{} and {} have no history in common{}", range.oldEnd, range.newEnd, advice);
  const std::string oldEnd(trimmed(base.out.start()));
  if (oldEnd == newEnd) {
    refuse("{} must be older than {}; to find a fix, give the failing commit as --old",
           range.oldEnd, range.newEnd);
  }
  if (oldEnd != named)
    console.print(
        fmt::format("{} is on another branch; starting where the two fork\n", range.oldEnd));
  return CommitSearch(plan, origin, range.recipe, console).run(oldEnd, newEnd);
}

}  // namespace sprout::difftest
