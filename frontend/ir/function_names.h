#pragma once

// How a running program's messages name its functions.

#include <string>
#include <vector>

#include "frontend/ir/program.h"

namespace sprout::ir {

// Such as `area`, `shapes::area` or `Circle::area`. A closure has the name of the function around
// it.
std::string functionName(const Program& program, FunctionId id);

// Finds the user's function that a position is in.
class FunctionIndex {
 public:
  explicit FunctionIndex(const Program& program);

  struct Entry {
    FunctionId id;
    SourceOffset start;  // Of its name.
    std::string name;
  };
  // The offset must be in a file. Before the first function, the entry is empty.
  const Entry& at(SourceOffset offset) const;

 private:
  const Program& program_;
  std::vector<Entry> entries_{1};
};

}  // namespace sprout::ir
