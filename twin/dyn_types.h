#pragma once

// A trait of the twin is `Copy`, so Rust has no `dyn` of it. Instead, each trait that is used as
// `dyn` gets a second trait with the methods of its table, and a struct round a `&'static dyn` of
// that. The struct has the first trait, and stands for Sprout's type.

#include "twin/context.h"

namespace sprout::twin {

Code dynStructName(ir::TraitId trait);

// Those definitions, to stand in `module`. There are none if the trait is not used as `dyn`.
Lines writeDynTypes(Context& context, ir::TraitId trait, ir::ModuleId module);

}  // namespace sprout::twin
