#pragma once

// A scenario aims at what random statements would seldom come upon. It adds items, and gives
// statements that use them and need no variables.

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {

// Each gives several, which take about `size` lines together with their items.
Code scenarios(Generator& g, int size);
Code propertiesOnly(Generator& g, int size);
// One that is no property.
Code stressScenario(Generator& g);

Code ownershipStress(Generator& g);
Code treeRewrite(Generator& g);
Code associatedTypes(Generator& g);
Code traitArguments(Generator& g);
Code moveOnlyStatements(Generator& g);
Code callShapes(Generator& g);
Code mapEntries(Generator& g);
Code dynValues(Generator& g);
Code iteratorChains(Generator& g);
Code partStress(Generator& g);
Code largeCount(Generator& g);
Code longLoop(Generator& g);
Code operatorSweep(Generator& g);
enum class Overrun : bool { No, Yes };  // Whether it may, with a boundary test's `past`.
Code gridKernel(Generator& g, Overrun overrun);
Code checkedSweep(Generator& g, Overrun overrun);
Code shortBranches(Generator& g, Overrun overrun);
Code parallelCalls(Generator& g, Overrun overrun);

}  // namespace sprout::difftest::generate
