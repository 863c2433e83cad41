#pragma once

#include <functional>
#include <span>

#include "frontend/ir/builder.h"

namespace sprout::sema {

// Gives the body of the trait's member at a position, from its parameters.
using MemberWriter = std::function<ir::Expr*(std::size_t member, ir::Builder& build,
                                             std::span<const ir::LocalId> parameters)>;

// An impl for one type without parameters, for the hidden traits whose members depend on more than
// a generic body could tell.
ir::ImplId makeExactImpl(ir::Program& program, ir::KnownTrait trait, ir::TypeId self,
                         const MemberWriter& write);

}  // namespace sprout::sema
