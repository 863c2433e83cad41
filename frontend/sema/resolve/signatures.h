#pragma once

#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// Works out the fields, bounds, impl headers and signatures of newly declared items.
void resolveSignatures(Items& items, Declared& declared);

// Checks resolved items against the rules on recursive types and on impls.
// `earlier` are impls from elsewhere that theirs must not overlap.
void checkDefinitions(Items& items, const Declared& declared, std::vector<ir::ImplId> earlier = {});

}  // namespace sprout::sema
