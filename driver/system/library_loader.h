#pragma once

// Loads a program's shared libraries into this process, for the interpreter.
//
// They must bind as they would in an executable: in the order of the link plan, ahead of the C
// library, and with symbols that only a later library defines. `dlopen` on each gives none of
// that. So we write a library that is nothing but a list of dependencies, the same list that the
// executable has, and load that with RTLD_DEEPBIND.

#include <string>

#include "codegen/link/c_libraries.h"

namespace sprout::driver {

// Runs the libraries' constructors. They stay loaded. Throws a host::Error.
void loadLibraries(const codegen::LinkPlan& plan);

// The address of a function that `CLibraries::use` has found in `library`, once that is loaded.
void* findFunction(const codegen::LibraryFile& library, const std::string& name);

}  // namespace sprout::driver
