#pragma once

#include "frontend/base/support/id.h"

namespace sprout::ir {

using TypeId = Id<struct TypeTag>;

using ModuleId = Id<struct ModuleTag>;
using DataId = Id<struct DataTag>;
using FunctionId = Id<struct FunctionTag>;
using ConstantId = Id<struct ConstantTag>;
using TraitId = Id<struct TraitTag>;
using ImplId = Id<struct ImplTag>;
using AssociatedTypeId = Id<struct AssociatedTypeTag>;
using EnvironmentId = Id<struct EnvironmentTag>;

// These two count from 0 in each body.
using LocalId = Id<struct LocalTag>;
using LabelId = Id<struct LabelTag>;

}  // namespace sprout::ir
