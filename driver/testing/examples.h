#pragma once

#include <string>
#include <vector>

#include "driver/cli/invocation.h"
#include "frontend/sema/resolve/items.h"

namespace sprout::driver {

// An example in a `///` comment, as a program whose code has the lines and columns of the real
// file.
struct ExampleProgram {
  std::string name;
  CrateSource source;
};

// Those in the crate that was checked last, which is `library`.
std::vector<ExampleProgram> examplesOf(const sema::Items& items, const Crate& library);

}  // namespace sprout::driver
