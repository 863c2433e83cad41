#pragma once

#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

// Carries out the attributes of an item that `meaning` has just been declared for, and reports
// those that do not belong. Those of syntax::kListOfAttributes are for users; the others are for
// the standard library.
void applyAttributes(Items& items, const syntax::Item& item, ir::ModuleId module,
                     const Meaning& meaning);

}  // namespace sprout::sema
