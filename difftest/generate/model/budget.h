#pragma once

// What keeps one function short, in its text and in its running time.

#include <algorithm>

#include "difftest/generate/model/scoped.h"

namespace sprout::difftest::generate {

// The most times that a statement may run, where a loop over data counts as kWalkLength.
inline constexpr int kMaxRepeats = 12;
inline constexpr int kWalkLength = 4;

// What one run of a piece of code may cost. Callers use it to keep the whole program short.
struct Cost {
  int steps = 0;
  int repeats = 1;     // The most that any part of it runs.
  bool walks = false;  // Holds a loop whose length depends on data.
};

class Budget {
 public:
  // These may be overdrawn, to finish what was begun.
  int linesLeft() const { return linesLeft_; }
  void allow(int lines) { linesLeft_ = lines; }
  void useLines(int lines) { linesLeft_ -= lines; }

  const Cost& cost() const { return cost_; }
  // Notes that code of that cost runs `repeats` times.
  void charge(const Cost& cost, int repeats) {
    cost_.steps += repeats * cost.steps;
    cost_.repeats = std::max(cost_.repeats, repeats * cost.repeats);
    cost_.walks |= cost.walks;
  }
  // For code that does not run where it stands.
  Scoped<Cost> uncharged() { return {cost_, {}}; }

  // Code that runs once may multiply a length and keep the whole result, but only a few times.
  bool takeMultiplication() { return multiplicationsLeft_-- > 0; }

 private:
  int linesLeft_ = 0;
  Cost cost_;
  int multiplicationsLeft_ = 5;
};

}  // namespace sprout::difftest::generate
