#pragma once

#include "codegen/mono/program.h"

namespace sprout::codegen {

void inlineCallees(MonoProgram& mono, MonoFunction& function);

}  // namespace sprout::codegen
