#pragma once

// A full disk makes a build fail, and a `noexec` mount keeps a program from starting. Neither says
// anything about the case, so these checks turn them into an error instead of a verdict.

#include <string>

#include "difftest/support/process.h"

namespace sprout::difftest {

enum class ProcessRole : bool { Build, Program };

// Call it after a process that used a folder under $TMPDIR.
void refuseIfMachineFailed(const ProcessResult& process, ProcessRole role);

// Call it before relying on a program or script that is written under $TMPDIR.
void requireExecutableTemporaryFiles();

}  // namespace sprout::difftest
