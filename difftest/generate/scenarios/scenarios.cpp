#include "difftest/generate/scenarios/scenarios.h"

#include "difftest/generate/properties/properties.h"

namespace sprout::difftest::generate {
namespace {

constexpr Production<Code> kScenarios[] = {
    {Feature::Core, 22, ownershipStress},
    {Feature::Core, 8, [](Generator& g) { return generalProperty(g, g.random.next()); }},
    {Feature::Core, 8, evaluationOrderProperty},
    {Feature::Core, 8, treeRewrite},
    {Feature::Core, 6, arithmeticProperty},
    {Feature::Core, 3, castProperty},
    {Feature::Core, 10, matchProperty},
    {Feature::Core, 5, showProperty},
    {Feature::Core, 5, orderProperty},
    {Feature::Core, 2, formatProperty},
    {Feature::Core, 1, jsonProperty},
    {Feature::Core, 10, operatorSweep},
    {Feature::Core, 3, [](Generator& g) { return gridKernel(g, Overrun::No); }},
    {Feature::Core, 1, wideMatch},
    {Feature::Core, 2, deepValue},
};

}  // namespace

Code scenarios(Generator& g, int size, std::uint64_t part) {
  const int end = g.items.lines() + size;
  // In turn, as chance would leave some property out for hundreds of programs.
  Code lines = generalProperty(g, part);
  while (g.items.lines() + lineCount(lines) < end) {
    const auto function = g.enterFunction({.runsOnce = true});
    lines += produce(g, kScenarios);
  }
  return lines;
}

}  // namespace sprout::difftest::generate
