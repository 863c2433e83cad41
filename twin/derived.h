#pragma once

#include "twin/context.h"

namespace sprout::twin {

// The call of the prelude's `derive!` that gives a struct or enum its derived traits.
Code writeDerivedTraits(Context& context, ir::DataId id);

}  // namespace sprout::twin
