#pragma once

// The names from host/process that all of difftest uses.

#include "host/process/interrupt.h"
#include "host/process/process.h"
#include "host/process/stopwatch.h"
#include "runtime/abi/cores.h"

namespace sprout::difftest {

using host::Command;
using host::describeEnding;
using host::Divergence;
using host::Ending;
using host::Interrupted;
using host::Limits;
using host::Output;
using host::ProcessResult;
using host::runProcess;
using host::Stopwatch;
using host::throwIfInterrupted;
using host::wasInterrupted;

}  // namespace sprout::difftest
