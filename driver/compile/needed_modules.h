#pragma once

// Reading the signatures of the standard library is most of the time that a small program takes to
// start. So a module may say in its first line that it is needed only by programs that name it:
//
//   // On demand: Name…   by one of these words
//   // On demand.         by the name of one of its functions, public constants or public traits
//
// The module's own name counts too, and so do words in comments and strings: loading more than is
// needed changes nothing. Such a module is in turn a program that names others. A program that
// needs a module without naming it gets an error, and is checked again with the whole library.

#include <span>
#include <string_view>
#include <vector>

#include "frontend/base/source/module_files.h"

namespace sprout::driver {

// Those of `library` that the program with this root file may need, in the same order.
std::vector<StandardFile> neededModules(std::span<const StandardFile> library,
                                        std::string_view root);

}  // namespace sprout::driver
