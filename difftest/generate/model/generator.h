#pragma once

// The generator asks for code of a given type, and makes functions, types and impls at the moment
// that it wants them, so nearly all of a program runs.
//
// Its state is of two sorts. The style and the context flow down: code is written under them, and
// can change them only for the code inside it, through `with`. The items, the scope and the budget
// flow on: each piece of code leaves them changed for the next.
//
// Programs end because an item can be used only once it is complete, and because each loop or
// recursion has a counter or walks a value. They stay small because whatever multiplies a length
// runs only a few times (Context::repeats) or has its result cut short.

#include "difftest/generate/model/budget.h"
#include "difftest/generate/model/features.h"
#include "difftest/generate/model/items.h"
#include "difftest/generate/model/random.h"
#include "difftest/generate/model/scope.h"

namespace sprout::difftest::generate {

// Holds across functions.
struct Style {
  Features features;
  int expressionDepth = 0;
  bool avoidsEdges = false;  // Of integer types, in samples.
};

// Where in its function the code stands.
struct Context {
  Types generics;
  Type result;                    // Unset where `return` may not stand.
  std::size_t firstWritable = 0;  // The variables before it are the captures of a closure.
  int depth = 0;                  // How much deeper expressions may nest.
  int nesting = 0;                // Of blocks and of the functions that asked for this one.
  int repeats = 1;                // How often the code may run.
  bool isWalking = false;         // Inside a loop over data, or code that such a loop may call.
  bool runsOnce = false;
  bool notesOperands = false;     // They print themselves, which shows their order.
  Type focusType;                 // If set, most values are of this type or hold it.
  bool mayCrossBoundary = false;  // Indices and divisors may depend on a boundary test's `past`.
};

class Generator {
  struct OuterFunction {
    Scoped<Context> context;
    Scoped<Scope> scope;
    Scoped<Budget> budget;
  };

 public:
  explicit Generator(Random& random)
      : random(random), style_{Features(random), random.oneOf({1, 2, 2, 2, 3})} {}

  const Style& style() const { return style_; }
  const Context& context() const { return context_; }

  // Each of these holds for as long as its result lives.
  template <class Value>
  Scoped<Value> with(Value Style::* field, std::type_identity_t<Value> value) {
    return {style_.*field, std::move(value)};
  }
  template <class Value>
  Scoped<Value> with(Value Context::* field, std::type_identity_t<Value> value) {
    return {context_.*field, std::move(value)};
  }
  [[nodiscard]] OuterFunction enterFunction(Context context) {
    return {{context_, std::move(context)}, {scope, {}}, {budget, {}}};
  }

  bool uses(Feature feature) const { return style_.features.emphasis(feature) > 0; }
  bool sometimes(Feature feature, int chance) { return uses(feature) && random.percent(chance); }
  // Items that are still being written will need their share too.
  bool hasRoomForItem(int lines) const { return items.linesLeft() - 5 * context_.nesting >= lines; }
  // Notes that code of that cost runs here.
  void charge(const Cost& cost) { budget.charge(cost, context_.repeats); }

  Random& random;
  Items items;
  Scope scope;
  Budget budget;

 private:
  Style style_;
  Context context_;
};

}  // namespace sprout::difftest::generate
