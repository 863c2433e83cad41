#pragma once

// Each part of a program switches some features off and stresses others. Programs that all mix
// everything evenly never dwell on one thing for long enough to break it.

#include <array>
#include <cstdint>
#include <initializer_list>

#include "difftest/generate/model/random.h"

namespace sprout::difftest::generate {

enum class Feature : std::uint8_t {
  Core,  // Always on.
  Functions,
  Arithmetic,
  NarrowIntegers,
  Floats,
  Strings,
  Arrays,
  Structs,
  Enums,
  Options,
  RecursiveTypes,
  Generics,
  Traits,
  WrittenImpls,
  Closures,
  Recursion,
  Patterns,
  Lending,
  Loops,
  Jumps,
  SideEffects,
  Constants,
  Modules,
  Ownership,
  WideTypes,
  // The rest are on less often: they make a program slow to compile, or end it early.
  Formats,
  Library,
  Cells,
  Parallel,
  Collections,
  Json,
  Extremes,
  Panics,
  Count,
};

class Features {
 public:
  explicit Features(Random& random) {
    for (std::size_t i = 1; i < emphasis_.size(); ++i) {
      if (random.percent(chanceOf(static_cast<Feature>(i)))) emphasis_[i] = random.oneOf({1, 1, 3});
    }
  }

  static Features only(std::initializer_list<Feature> chosen) {
    Features features;
    for (const Feature feature : chosen) features.emphasise(feature, 1);
    return features;
  }

  void emphasise(Feature feature, int emphasis) {
    emphasis_[static_cast<std::size_t>(feature)] = emphasis;
  }
  // What the weights of the feature's productions are multiplied by; 0 if it is off.
  int emphasis(Feature feature) const { return emphasis_[static_cast<std::size_t>(feature)]; }

 private:
  Features() = default;

  static int chanceOf(Feature feature) {
    switch (feature) {
      case Feature::Functions:
      case Feature::Arrays:
      case Feature::Generics: return 80;
      case Feature::WideTypes:
      case Feature::Modules:
      case Feature::Formats:
      case Feature::Library:
      case Feature::Extremes: return 25;
      case Feature::Cells:
      case Feature::Parallel: return 15;
      case Feature::Panics: return 8;
      case Feature::Collections: return 6;
      case Feature::Json: return 2;
      default: return 55;
    }
  }

  std::array<int, static_cast<std::size_t>(Feature::Count)> emphasis_{1};
};

}  // namespace sprout::difftest::generate
