#pragma once

// Generated programs may panic, but not inside a law. Where a fault that all engines share makes a
// law do so, only the panic's position tells.

#include <string>

#include "difftest/support/process.h"

namespace sprout::difftest {

// `run` is one of the warm panel.
bool panickedInLaw(const std::string& source, const ProcessResult& run);

}  // namespace sprout::difftest
