#pragma once

#include "difftest/cases/case.h"

namespace sprout::difftest {

// Takes the sorted paths in one folder of cases. Refuses a file of expected output that nothing
// would be checked against, such as the one left behind when a case was renamed.
void refuseStrayFiles(const Words& paths, const Language& language);

}  // namespace sprout::difftest
