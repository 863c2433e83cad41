#pragma once

// The Sprout text in sources/, which goes into generated programs item by item.
//
// A function that follows a line `// Calls: N` is a *general property*: it holds for any arguments,
// and is worth about N calls. In the types of its parameters, a number type is written in place of
// `I` (any integer), `Z` (a signed one), `F` (a float) and `N` (any of those). The type parameters
// `P` (plain data) and `O` (which may hold floats) stay generic. The argument of `prop_holds` must
// change nothing that later lines read, as the reducer may drop the call.
//
// Any other item is a helper, which a program gets if it names it.

#include <string_view>
#include <vector>

#include "difftest/generate/model/code.h"

namespace sprout::difftest::generate {

struct SourceItem {
  std::string name;  // Of an impl: that of its type.
  Code text;         // Without comments or indentation.
  int calls = 0;     // Of a property.
};

const std::vector<SourceItem>& generalProperties();
bool hasHelper(std::string_view name);
// Puts in front of the program the helpers that it names, and those that they name.
Code withHelpers(const Code& program);

}  // namespace sprout::difftest::generate
