#pragma once

// Functions that check what must hold for any arguments, and are called with tables of samples. A
// fault in the frontend, the runtime or the library misleads both engines alike; a property can see
// it.
//
// Each is Sprout text. A parameter's type may hold the capitals of template_tables.h: a number type
// is written in their place, and `P` stays a type parameter. The argument of `prop_holds` must
// change nothing that later lines read, as the reducer may drop the call.

#include <span>
#include <string_view>

namespace sprout::difftest::generate {

using PropertyTexts = std::span<const std::string_view>;

PropertyTexts languageProperties();
PropertyTexts numberProperties();
PropertyTexts textProperties();
PropertyTexts arrayProperties();
PropertyTexts collectionProperties();
// These make hundreds of values from a small argument, to reach what is done only for long input.
PropertyTexts bulkProperties();

}  // namespace sprout::difftest::generate
