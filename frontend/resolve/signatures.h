#pragma once

#include "frontend/resolve/items.h"

namespace sprout::sema {

// Works out the fields, bounds, impl headers and signatures of newly declared items.
void resolveSignatures(Items& items, Declared& declared);

// Holds resolved items to the rules on recursive types and on impls.
void checkDefinitions(Items& items, const Declared& declared);

}  // namespace sprout::sema
