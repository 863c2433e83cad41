#pragma once

#include "codegen/parts/definitions.h"

namespace sprout::codegen {

// Lets one definition stand for all those with the same code, such as the instances of a function
// at types of one layout. Nothing refers to the others afterwards. Each definition then has a name
// that an unrelated edit leaves as it is.
void mergeDuplicates(Definitions& definitions);

}  // namespace sprout::codegen
