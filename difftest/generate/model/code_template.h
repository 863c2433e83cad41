#pragma once

// A template is code with typed holes. Operators, the library and the program's own functions are
// all templates, so one routine fits them to a wanted type and fills them in.

#include <string>
#include <string_view>
#include <vector>

#include "difftest/generate/model/budget.h"
#include "difftest/generate/model/code.h"
#include "difftest/generate/model/features.h"
#include "difftest/generate/model/types.h"

namespace sprout::difftest::generate {

enum class HoleKind : char {
  Value = 'v',
  Operand = 'o',
  Receiver = 'r',
  Limited = 'l',
  Fresh = 'f',
  Callee = 'c',
  Small = 's',
  Divisor = 'd',
  Edge = 'e',
  Place = 'm',
  TypeName = 't',
};

struct Hole {
  HoleKind kind;
  Type type;
  Code after;
};

struct Template {
  Feature feature = Feature::Core;
  int weight = 1;
  Type result;
  Code start;
  std::vector<Hole> holes;
  Cost cost;
  bool multiplies = false;  // The result may be several times as long as any operand.
  bool isClosed = false;    // Its type parameters are those in scope, and no variables.

  Template& text(std::string_view code) {
    (holes.empty() ? start : holes.back().after) += code;
    return *this;
  }
  Template& hole(HoleKind kind, Type type) {
    holes.push_back({kind, std::move(type), {}});
    return *this;
  }
};

}  // namespace sprout::difftest::generate
