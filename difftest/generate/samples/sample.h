#pragma once

// Values whose meaning the generator works out by itself: how they are written, shown and ordered.
// Properties that know their answer are built from these, and check what both engines take from the
// frontend, the runtime and the library.

#include <compare>
#include <string>
#include <vector>

#include "difftest/generate/samples/literals.h"

namespace sprout::difftest::generate {

// Of a type that has kKnown.
struct Sample {
  Type type;
  Integer number = 0;  // An integer, a bool, a character's code or a variant's position.
  double real = 0;
  std::vector<Sample> parts;  // Fields, elements or characters.
};
using Samples = std::vector<Sample>;

// sample.cpp
Sample chooseSample(Generator& g, const Type& type, int depth = 3);
// Many differ from another in one place only, which random values almost never do.
Samples chooseSamples(Generator& g, const Type& type, int count);
// As `cmp` has it.
std::weak_ordering compare(const Sample& a, const Sample& b);
// Adds the sample and all that it holds, but for the characters of a String.
void collectSamples(const Sample& sample, Samples& all);

// sample_text.cpp
Code sourceOf(const Sample& sample);
// With literals in any of their spellings. Hidden, they keep the value from being a constant.
enum class Leaves : bool { Visible, Hidden };
Code spellingOf(Generator& g, const Sample& sample, Leaves leaves);
// Its texts and arrays lie on the heap, where a wrong count does harm. The texts grow by a dot.
Code builtAtRunTime(const Sample& sample);
Code byteString(const Samples& bytes);
// A literal that has its type without any context.
Code typedScalar(const Sample& sample);
// What `{}`, `{:?}` and `std::json::encode` write.
std::string displayed(const Sample& sample);
std::string shown(const Sample& sample);
std::string encoded(const Sample& sample);

}  // namespace sprout::difftest::generate
