#include "difftest/bisect/versions.h"

#include <set>

#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

// The middle of the longest stretch between two tried positions. Nothing if all have been tried.
std::optional<std::size_t> middleOfLongestGap(const std::set<std::size_t>& tried) {
  std::optional<std::size_t> middle;
  std::size_t longest = 1;
  std::size_t previous = *tried.begin();
  for (const std::size_t position : tried) {
    if (position - previous > longest) {
      longest = position - previous;
      middle = previous + longest / 2;
    }
    previous = position;
  }
  return middle;
}

}  // namespace

bool bisectVersions(const BisectionPlan& plan, const Words& versions, Console& console) {
  for (const std::string& version : versions) {
    if (!exists(version) && findProgram(version).empty()) refuse("{}: no such toolchain", version);
  }
  Bisection bisection(plan, console);
  const auto announce = [&](std::size_t position, const std::string& progress) {
    console.print(fmt::format("trying {} ({})\n", versions[position], progress));
    return Toolchain{versions[position]};
  };
  if (!bisection.examineOldEnd(announce(0, "the old end")) ||
      !bisection.examineNewEnd(announce(versions.size() - 1, "the new end")))
    return false;

  // The first is like the old end and the last like the new end. Those between were skipped.
  std::set<std::size_t> tried = {0, versions.size() - 1};
  while (const std::optional<std::size_t> next = middleOfLongestGap(tried)) {
    const std::size_t left = *tried.rbegin() - *tried.begin() + 1 - tried.size();
    const Resembles side = bisection.examine(announce(*next, counted(left, "version") + " left"));
    const auto position = tried.insert(*next).first;
    if (side == Resembles::OldEnd) tried.erase(tried.begin(), position);
    if (side == Resembles::NewEnd) tried.erase(std::next(position), tried.end());
  }
  tried.erase(tried.begin());
  if (tried.size() == 1) {
    console.print(fmt::format("\n{} by {}\n{}", bisection.change(), versions[*tried.begin()],
                              bisection.describeFailure()));
    return true;
  }
  console.print(
      fmt::format("\nskipped versions leave a range; the case was {} in one of these {}:\n",
                  bisection.change(), tried.size()));
  for (const std::size_t position : tried) console.print(fmt::format("  {}\n", versions[position]));
  return false;
}

}  // namespace sprout::difftest
