#pragma once

// Divides a module into parts that LLVM can compile side by side, and that an edit mostly leaves
// alone.
//
// What has only one user stays with it, so LLVM can treat it as it would in the whole. That gives
// *clusters*, and the hash of a cluster's first name chooses its part. A part also gets copies of
// the small functions and constants that it uses, to inline.

#include <map>

#include "codegen/parts/definitions.h"

namespace sprout::codegen {

struct ModulePart {
  enum class Role : std::uint8_t { Private, Exported, Copy };
  struct Member {
    std::uint32_t definition;
    Role role;
  };

  std::map<std::string_view, Member> members;  // By name.
  bool isOptimised = false;
  std::size_t size = 0;

  // Of all that decides its machine code, apart from the target and the level.
  Digest digest(const Definitions& definitions) const;
};

// Covers what `main` reaches. `partSize` is the size to aim at, in instructions.
std::vector<ModulePart> planParts(const Definitions& definitions, std::size_t partSize,
                                  bool optimises);

}  // namespace sprout::codegen
