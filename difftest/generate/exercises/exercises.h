#pragma once

// An exercise aims at what free code would seldom come upon. It adds items, and gives statements
// that use them and need no variables.

#include "difftest/generate/generator.h"

namespace sprout::difftest::generate {

// Several, which take about `size` lines together with their items.
Code exercises(Generator& g, int size);

Code drill(Generator& g);
Code rebuild(Generator& g);
Code operatorSweep(Generator& g);
enum class Overrun : bool { No, Yes };  // Whether it may, with a risk's `past`.
Code gridKernel(Generator& g, Overrun overrun);

}  // namespace sprout::difftest::generate
