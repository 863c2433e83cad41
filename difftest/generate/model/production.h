#pragma once

// A production is one way to write something, with a weight. It gives empty code if it does not
// apply, and another is then drawn.

#include "difftest/generate/model/generator.h"

namespace sprout::difftest::generate {

template <class Result, class... Arguments>
struct Production {
  Feature feature;
  int weight;
  Result (*make)(Generator&, Arguments...);
};

// One of the rows, by weight and the emphasis of its feature.
template <class Rows>
auto& draw(Generator& g, const Rows& rows) {
  const auto weightOf = [&](const auto& row) {
    return row.weight * g.style().features.emphasis(row.feature);
  };
  int total = 0;
  for (const auto& row : rows) total += weightOf(row);
  int ticket = g.random.between(1, total);
  auto row = std::begin(rows);
  while ((ticket -= weightOf(*row)) > 0) ++row;
  return *row;
}

// Draws until a production applies. One of them must always do so.
template <class Rows, class... Arguments>
Code produce(Generator& g, const Rows& productions, const Arguments&... arguments) {
  Code code;
  while (code.empty()) code = draw(g, productions).make(g, arguments...);
  return code;
}

}  // namespace sprout::difftest::generate
