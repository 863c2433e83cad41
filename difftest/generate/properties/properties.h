#pragma once

// A fault in the frontend, the runtime or the library misleads both engines alike, so only code
// that checks itself can show it. Each function here adds a property (model/property_names.h) and
// gives the statements that call it.

#include "difftest/generate/model/generator.h"
#include "difftest/generate/model/property_names.h"
#include "difftest/generate/properties/sources.h"

namespace sprout::difftest::generate {

Code require(std::string_view test);
// One without parameters.
Code addProperty(Generator& g, std::string_view stem, std::string_view body);

Code generalProperty(Generator& g, const SourceItem& property);
Code anyGeneralProperty(Generator& g);
// One that costs little to compile to native code.
Code shortGeneralProperty(Generator& g);

// Two ways to write one thing must do the same.
Code evaluationOrderProperty(Generator& g);
Code loopSourceProperty(Generator& g);

// Known-answer tests: the generator works out what the result must be.
Code showProperty(Generator& g);
Code jsonProperty(Generator& g);
Code orderProperty(Generator& g);
Code formatProperty(Generator& g);
Code arithmeticProperty(Generator& g);
Code castProperty(Generator& g);
Code matchProperty(Generator& g);
Code nameProperty(Generator& g);
Code variantNumberProperty(Generator& g);
Code constantPatternProperty(Generator& g);

}  // namespace sprout::difftest::generate
