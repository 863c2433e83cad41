#pragma once

#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"
#include "frontend/passes/instances/collector.h"

namespace sprout {

// A program that has passed every check, with what an engine needs to start it.
struct CheckedProgram {
  ir::Program& program;
  ir::Layouts& layouts;
  ir::FunctionId entry;  // `fn() -> i64`, the exit status.
  ir::InstanceTable instances;
};

}  // namespace sprout
