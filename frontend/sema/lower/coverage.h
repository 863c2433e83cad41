#pragma once

#include "frontend/sema/analysis/constant_evaluator.h"
#include "frontend/sema/check/typing.h"

namespace sprout::sema {

// Reports the patterns of a body that leave a value out, and warns of arms that none reaches. It
// works on a body with other errors too.
void checkCoverage(Items& items, const Typing& typing, const ConstantLookup& constantValue);

}  // namespace sprout::sema
