#pragma once

// Most array types are never cut up, so their elements always follow their header. Knowing that
// saves a load at each access.

#include "codegen/mono/program.h"

namespace sprout::codegen {

class PartTypes {
 public:
  explicit PartTypes(MonoProgram& mono);

  // Whether an array of this type may be a part or have parts, or have given up its first elements.
  bool contains(ir::TypeId array) const;

 private:
  void add(ir::TypeId array);
  void addRests(const ir::Pattern& pattern);

  const ir::TypeTable& types_;
  HashSet<ir::TypeId> found_;
  bool holdsAll_ = false;
};

}  // namespace sprout::codegen
