#pragma once

#include "codegen/values/values.h"

namespace sprout::codegen {

// Carries out an IntrinsicCall whose operands have been evaluated, borrowed or reached.
Value applyIntrinsic(Emitter& e, const ir::Expr& expr, std::span<const Value> operands);

}  // namespace sprout::codegen
