#pragma once

#include "frontend/sema/library/metadata_reader.h"

namespace sprout::sema {

// Enters what has been read into the name tables, the member index and the trait solver, and hands
// the bodies over. Throws some std::exception if the definitions are inconsistent.
void installLibrary(Libraries& libraries, const ReadMetadata& read, const std::string& name);

}  // namespace sprout::sema
