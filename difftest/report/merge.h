#pragma once

#include "difftest/report/report.h"

namespace sprout::difftest {

// Joins the JSON reports at these paths into that of the whole run. Refuses unless they are the
// shards of one run, each exactly once. Findings of the same bug become one.
Report mergeReports(const Words& paths);

}  // namespace sprout::difftest
