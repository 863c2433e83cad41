#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/sema/resolve/items.h"

namespace sprout::driver::doc {

// Every site has it, and no other tool's does.
inline constexpr const char* kSearchFile = "sprout-search.js";

struct DocumentedPackage {
  ir::ModuleId root;
  std::string version;
};

// The files of a site, by name. The first package is its own.
std::map<std::string, std::string> writeSite(sema::Items& items,
                                             const std::vector<DocumentedPackage>& packages);

}  // namespace sprout::driver::doc
