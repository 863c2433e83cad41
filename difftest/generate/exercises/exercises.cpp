#include "difftest/generate/exercises/exercises.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::uint64_t kLawsBetweenParts = 29;

constexpr Production<Code> kExercises[] = {
    {Feature::Core, 22, drill},
    {Feature::Core, 8, [](Generator& g) { return generalLaw(g, g.random.next()); }},
    {Feature::Core, 8, evaluationOrderLaw},
    {Feature::Core, 8, rebuild},
    {Feature::Core, 6, arithmeticLaw},
    {Feature::Core, 3, castLaw},
    {Feature::Core, 10, matchLaw},
    {Feature::Core, 5, showLaw},
    {Feature::Core, 5, orderLaw},
    {Feature::Core, 2, formatLaw},
    {Feature::Core, 1, jsonLaw},
    {Feature::Core, 10, operatorSweep},
    {Feature::Core, 3, [](Generator& g) { return gridKernel(g, Overrun::No); }},
    {Feature::Core, 1, wideMatch},
    {Feature::Core, 2, deepValue},
};

}  // namespace

Code exercises(Generator& g, int size) {
  const int end = g.itemLines + size;
  // In turn, as chance would leave some law out for hundreds of programs.
  Code lines = generalLaw(g, g.seed + kLawsBetweenParts * g.parts++);
  while (g.itemLines + lineCount(lines) < end) {
    g.frame = {.runsOnce = true};
    g.multiplicationsLeft = kMultiplicationsOfAPart;
    lines += produce(g, kExercises);
  }
  return lines;
}

}  // namespace sprout::difftest::generate
