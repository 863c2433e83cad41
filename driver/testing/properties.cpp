#include "driver/testing/properties.h"

#include <cstdlib>
#include <iterator>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "host/process/process.h"
#include "host/process/stopwatch.h"

namespace sprout::driver {
namespace {

constexpr int kPropertyCases = 100;
constexpr double kSecondsOfShrinking = 20;

void giveOrders(std::string_view action, const std::string& cases) {
  setenv("SPROUT_CASES", fmt::format("{} {}", action, cases).c_str(), 1);
}

std::string seededCases(std::uint64_t seed, int first, int count) {
  return fmt::format("seeded {} {} {}", seed, first, count);
}

// The last zero keeps the list from being empty.
std::string chosenCase(Choices choices) {
  choices.push_back(0);
  return fmt::format("chosen {}", fmt::join(choices, " "));
}

struct CaseDescription {
  Choices choices;
  std::string arguments;  // As a tuple.
};

CaseDescription describeCase(const TestJob& job, const std::string& which) {
  giveOrders("describe", which);
  std::istringstream lines(host::runForked(job.interpreter, {.seconds = job.seconds}).out.start());
  std::string numbers;
  CaseDescription description;
  getline(lines, numbers);
  getline(lines, description.arguments, '\0');
  std::istringstream stream(numbers);
  description.choices.assign(std::istream_iterator<std::uint64_t>(stream), {});
  return description;
}

}  // namespace

Choices shrinkChoices(Choices choices, const std::function<bool(const Choices&)>& fails) {
  const auto adopt = [&](Choices candidate) {
    if (!fails(candidate)) return false;
    choices = std::move(candidate);
    return true;
  };
  const auto tryWithout = [&](std::size_t at, std::size_t count) {
    Choices candidate = choices;
    candidate.erase(candidate.begin() + at, candidate.begin() + at + count);
    return adopt(std::move(candidate));
  };
  const auto tryValue = [&](std::size_t at, std::uint64_t value) {
    Choices candidate = choices;
    candidate[at] = value;
    return adopt(std::move(candidate));
  };
  for (Choices before; std::exchange(before, choices) != choices;) {
    for (const std::size_t count : {64, 16, 8, 7, 6, 5, 4, 3, 2, 1}) {
      for (std::size_t at = 0; at + count <= choices.size();) at += tryWithout(at, count) ? 0 : 1;
    }
    for (std::size_t at = 0; at < choices.size(); ++at) {
      if (choices[at] == 0 || tryValue(at, 0)) continue;
      for (std::uint64_t passes = 0; passes + 1 < choices[at];) {
        const std::uint64_t middle = passes + (choices[at] - passes) / 2;
        if (!tryValue(at, middle)) passes = middle;
      }
    }
  }
  return choices;
}

std::optional<std::string> runProperty(const TestJob& job,
                                       const std::vector<std::string>& parameters,
                                       std::uint64_t seed) {
  const auto run = [&](const std::string& cases) {
    giveOrders("run", cases);
    return runTest(job);
  };
  const std::optional<std::string> failure = run(seededCases(seed, 0, kPropertyCases));
  if (!failure) return std::nullopt;
  int number = 0;
  std::optional<std::string> own;
  while (number < kPropertyCases && !(own = run(seededCases(seed, number, 1)))) ++number;
  if (!own)
    return fmt::format("{}It fails with --seed {}, but on no case alone.\n", *failure, seed);

  // Most failures show in native code alone, which starts much sooner.
  const auto failsNatively = [&] {
    return !host::runForked(job.native, {.seconds = job.seconds}).exitedWith(job.passingStatus);
  };
  const host::Stopwatch stopwatch;
  const bool isNative = failsNatively();
  const CaseDescription found = describeCase(job, seededCases(seed, number, 1));
  const Choices least = shrinkChoices(found.choices, [&](const Choices& choices) {
    if (stopwatch.seconds() > kSecondsOfShrinking) return false;
    giveOrders("run", chosenCase(choices));
    return isNative ? failsNatively() : runTest(job).has_value();
  });
  const std::optional<std::string> shrunk = least != found.choices ? run(chosenCase(least)) : own;
  return fmt::format("{}It fails on case {} of --seed {}, which shrinks to:\n({}{}) = {}",
                     shrunk.value_or(*own), number + 1, seed, fmt::join(parameters, ", "),
                     parameters.size() == 1 ? "," : "",
                     (shrunk ? describeCase(job, chosenCase(least)) : found).arguments);
}

}  // namespace sprout::driver
