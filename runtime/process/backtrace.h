#pragma once

// What the running calls tell of a failure.

#include "runtime/abi/abi.h"

namespace sprout::runtime {

// Writes a line to stderr for the site of a panic, and one for each call that has led to it.
void writeBacktrace(Site site);

// The function to blame for a stack overflow. Null if there is none.
const char* findRecursiveFunction();

}  // namespace sprout::runtime
