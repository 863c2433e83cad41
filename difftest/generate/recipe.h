#pragma once

// A recipe is code with typed holes. Operators, the library and the program's own functions are
// all recipes, so one routine fits them to a wanted type and fills them in.
//
// In the tables, a hole is `$`, a letter and a type in brackets:
//   $v(T)  any value                   $s(I)  an integer from 0 to 7
//   $o(T)  an operand of an operator   $d(I)  a divisor that cannot make a division fail
//   $r(T)  a receiver or left operand  $e(I)  an integer at an edge of its type
//   $l(T)  a value of limited size     $m(T)  a place that may be changed
//   $c(T)  a function to call          $t(T)  the type's name
//   $f(T)  a value made anew
// A capital is a type variable. T, U and V are any type; the others have bounds:
//   S Show   E Eq   O Ord   K Hash   J Json   A Add   B Mul   G Neg   P plain data
//   N, M a number   I, X an integer   Z a signed integer   F a float   C of a fixed size

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "difftest/generate/code.h"
#include "difftest/generate/features.h"
#include "difftest/generate/types.h"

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

// What one run of a piece of code may cost. Callers use it to keep the whole program short.
struct Effort {
  int steps = 0;
  int repeats = 1;     // The most that any part of it runs.
  bool walks = false;  // Holds a loop whose length depends on data.
};

struct Recipe {
  Feature feature = Feature::Core;
  int weight = 1;
  Type result;
  Code start;
  std::vector<Hole> holes;
  Effort effort;
  bool multiplies = false;  // The result may be several times as long as any operand.
  bool isClosed = false;    // Its type parameters are those in scope, and no variables.

  Recipe& text(std::string_view code) {
    (holes.empty() ? start : holes.back().after) += code;
    return *this;
  }
  Recipe& hole(HoleKind kind, Type type) {
    holes.push_back({kind, std::move(type), {}});
    return *this;
  }
};

// A `*` before the result marks a recipe that multiplies.
struct RecipeRow {
  int weight;
  std::string_view result;
  std::string_view code;
};

using Recipes = std::vector<Recipe>;
void addRecipes(Recipes& recipes, Feature feature, std::initializer_list<RecipeRow> rows);

// Values and statements.
void addOperatorRecipes(Recipes& recipes);
void addLibraryRecipes(Recipes& recipes);
// What may follow `for x in`; the result is the type of `x`.
const Recipes& loopSources();
// Statements that are likely to panic.
const Recipes& panicRecipes();

// An item that programs get if their text holds the trigger. It may use those after it.
struct Helper {
  std::string_view trigger;
  std::string_view source;
};
std::span<const Helper> commonHelpers();

}  // namespace sprout::difftest::generate
