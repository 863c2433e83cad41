#pragma once

#include <string>

#include "difftest/cli/options.h"
#include "difftest/report/console.h"
#include "difftest/report/report.h"

namespace sprout::difftest {

// Prints the last line, and returns the exit status.
int conclude(const Report& report, Console& console);

}  // namespace sprout::difftest
