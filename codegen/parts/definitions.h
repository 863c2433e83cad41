#pragma once

// The functions and globals of an LLVM module, each with digests of all that decides its machine
// code. Equal digests are taken for equal code, so whatever is not known here is an InternalError.

#include <string>
#include <vector>

#include "codegen/llvm/module.h"
#include "codegen/parts/part_options.h"
#include "frontend/base/support/digest.h"
#include "frontend/base/support/graph.h"
#include "frontend/base/support/hash_map.h"

namespace llvm {
class GlobalObject;
}

namespace sprout::codegen {

struct Definition {
  llvm::GlobalObject* object;
  std::string name;
  Digest header;   // What its users see of it, apart from the name.
  Digest code;     // That and its contents, in which a reference is a position in `references`.
  Digest aliases;  // The alias classes of its instructions, which `code` leaves out.
  std::size_t size = 0;  // In instructions or words.
};

struct Definitions {
  Definitions(const Module& module, const PartOptions& options);

  // After the alias classes of a function have changed.
  void rereadAliases(std::uint32_t function);

  std::vector<Definition> all;
  Graph references;  // What each refers to, in the order of first use.
  // For each object, the definition that stands for it. Declarations have none.
  HashMap<const llvm::GlobalObject*, std::uint32_t> positions;
};

}  // namespace sprout::codegen
