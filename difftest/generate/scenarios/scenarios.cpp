#include "difftest/generate/scenarios/scenarios.h"

#include <span>

#include "difftest/generate/properties/properties.h"

namespace sprout::difftest::generate {
namespace {

constexpr Production<Code> kStressScenarios[] = {
    {Feature::Core, 24, ownershipStress},
    {Feature::Core, 9, treeRewrite},
    {Feature::Core, 10, operatorSweep},
    {Feature::Core, 6, callShapes},
    {Feature::Core, 4, associatedTypes},
    {Feature::Core, 2, traitArguments},
    {Feature::Core, 7, partStress},
    {Feature::Core, 2, mapEntries},
    {Feature::Core, 4, dynValues},
    {Feature::Core, 5, iteratorChains},
    {Feature::Core, 3, largeCount},
    {Feature::Core, 3, longLoop},
    {Feature::Core, 3, [](Generator& g) { return gridKernel(g, Overrun::No); }},
    {Feature::Core, 4, [](Generator& g) { return checkedSweep(g, Overrun::No); }},
    {Feature::Core, 3, [](Generator& g) { return shortBranches(g, Overrun::No); }},
    {Feature::Core, 5, [](Generator& g) { return parallelCalls(g, Overrun::No); }},
    {Feature::Core, 1, wideMatch},
    {Feature::Core, 2, deepValue},
};

// These properties also give the backend work that random statements do not.
constexpr Production<Code> kScenarios[] = {
    {Feature::Core, 61, stressScenario},
    {Feature::Core, 12, shortGeneralProperty},
    {Feature::Core, 8, evaluationOrderProperty},
    {Feature::Core, 10, matchProperty},
    {Feature::Core, 4, arithmeticProperty},
    {Feature::Core, 2, castProperty},
    {Feature::Core, 4, showProperty},
    {Feature::Core, 4, orderProperty},
    {Feature::Core, 1, formatProperty},
    {Feature::Core, 1, variantNumberProperty},
    {Feature::Core, 2, constantPatternProperty},
};

constexpr Production<Code> kProperties[] = {
    {Feature::Core, 40, anyGeneralProperty},
    {Feature::Core, 12, evaluationOrderProperty},
    {Feature::Core, 5, loopSourceProperty},
    {Feature::Core, 3, nameProperty},
    {Feature::Core, 6, matchProperty},
    {Feature::Core, 14, arithmeticProperty},
    {Feature::Core, 3, castProperty},
    {Feature::Core, 6, showProperty},
    {Feature::Core, 6, orderProperty},
    {Feature::Core, 7, formatProperty},
    {Feature::Core, 3, jsonProperty},
    {Feature::Core, 2, variantNumberProperty},
    {Feature::Core, 2, constantPatternProperty},
};

Code several(Generator& g, std::span<const Production<Code>> productions, int size) {
  const int end = g.items.lines() + size;
  Code lines;
  do {
    g.random.beginSection();
    const auto function = g.enterFunction({.runsOnce = true});
    lines += produce(g, productions);
  } while (g.items.lines() + lineCount(lines) < end);
  return lines;
}

}  // namespace

Code scenarios(Generator& g, int size) { return several(g, kScenarios, size); }
Code propertiesOnly(Generator& g, int size) { return several(g, kProperties, size); }
Code stressScenario(Generator& g) { return produce(g, kStressScenarios); }

}  // namespace sprout::difftest::generate
