#pragma once

// Finds every instance and type that the roots can reach, depth first and in source order, and
// gives every command the same outcome on the limits.

#include <optional>
#include <span>
#include <vector>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/support/hash_map.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

inline constexpr std::uint32_t kDefaultDepthLimit = 64;
inline constexpr std::size_t kMaxInstances = 1'000'000;

using InstanceId = Id<struct InstanceTag>;

struct InstanceTable {
  // Functions with bodies, closures too, in the order found: the roots come first.
  IdVector<InstanceId, Instance> instances;
  // From a callee as a Call or Closure names it, with its types filled in, to what it runs. Runtime
  // functions are absent.
  HashMap<Instance, InstanceId> callees;
  // The C functions that they call.
  std::vector<FunctionId> foreignFunctions;
  // Every type of a node, pattern or local of those bodies, and every type inside those.
  std::vector<TypeId> types;
  HashSet<TypeId> typeSet;
};

// Gives nothing if it has reported that a limit is exceeded.
std::optional<InstanceTable> collectInstances(Program& program, Layouts& layouts,
                                              std::span<const FunctionId> roots,
                                              std::uint32_t depthLimit, Diagnostics& diagnostics);

}  // namespace sprout::ir
