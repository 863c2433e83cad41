#pragma once

// A scenario aims at what random statements would seldom come upon. It adds items, and gives
// statements that use them and need no variables.

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {

// Several, which take about `size` lines together with their items.
// `part` differs from one call to the next, so that the general properties come in turn.
Code scenarios(Generator& g, int size, std::uint64_t part);

Code ownershipStress(Generator& g);
Code treeRewrite(Generator& g);
Code moveOnlyStatements(Generator& g);
Code operatorSweep(Generator& g);
enum class Overrun : bool { No, Yes };  // Whether it may, with a boundary test's `past`.
Code gridKernel(Generator& g, Overrun overrun);

}  // namespace sprout::difftest::generate
