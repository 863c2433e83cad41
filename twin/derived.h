#pragma once

#include "twin/context.h"

namespace sprout::twin {

// The call of the prelude's `derive!` that gives a struct or enum its derived traits.
Code writeDerivedTraits(Context& context, ir::DataId id, const syntax::Generics& written);

// The same for each length of tuple that the program may have and the prelude leaves out.
Lines writeDerivedTuples(const ir::Program& program);

}  // namespace sprout::twin
