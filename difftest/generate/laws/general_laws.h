#pragma once

// Functions that check what must hold for any arguments, and are called with tables of samples. A
// fault in the frontend, the runtime or the library misleads both engines alike; a law can see it.
//
// Each is Sprout text. A parameter's type may hold the capitals of recipe.h: a number type is
// written in their place, and `P` stays a type parameter. The argument of `law_holds` must change
// nothing that later lines read, as the reducer may drop the call.

#include <span>
#include <string_view>

namespace sprout::difftest::generate {

using LawTexts = std::span<const std::string_view>;

LawTexts languageLaws();
LawTexts numberLaws();
LawTexts textLaws();
LawTexts arrayLaws();
LawTexts collectionLaws();
// These make hundreds of values from a small argument, to reach what is done only for long input.
LawTexts bulkLaws();

}  // namespace sprout::difftest::generate
