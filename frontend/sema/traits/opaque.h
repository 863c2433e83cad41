#pragma once

// The result types that `impl Trait` hides. A body is checked with them hidden, and lowered with
// them revealed, so no later phase knows them.

#include <functional>

#include "frontend/ir/types.h"

namespace sprout::sema {

// Replaces each Opaque type, from the inside out, and leaves the rest as written.
class OpaqueMapper {
 public:
  using Replacement = std::function<ir::TypeId(ir::TypeId opaque)>;

  OpaqueMapper(const ir::TypeTable& types, Replacement replacement)
      : types_(types), replacement_(std::move(replacement)) {}

  ir::TypeId operator()(ir::TypeId type);

 private:
  const ir::TypeTable& types_;
  Replacement replacement_;
  HashMap<ir::TypeId, ir::TypeId> mapped_;
};

}  // namespace sprout::sema
