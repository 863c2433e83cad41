#pragma once

#include <string>
#include <vector>

#include "driver/lsp/query/entity.h"

namespace sprout::driver::lsp::query {

struct Completion {
  std::string name;
  EntityKind kind;
  std::string signature;
};

// All that could stand where the cursor is, `cursor` bytes into the file, sorted by name. The part
// of a name that is already typed does not narrow the list: editors do that.
std::vector<Completion> complete(const Project& project, const std::string& path,
                                 std::size_t cursor);

}  // namespace sprout::driver::lsp::query
