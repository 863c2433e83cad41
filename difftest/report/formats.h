#pragma once

// A report as a file. Whatever bytes a program wrote, each form is valid and shows them as text.

#include <string>

#include "difftest/report/report.h"

namespace sprout::difftest {

std::string toJson(const Report& report);
// Reads what any release has written. Keys may be added to a version, but never changed or
// required.
Report loadReport(const std::string& path);

std::string toJunit(const Report& report);

// One page that needs no script and no other file.
std::string toHtml(const Report& report);

}  // namespace sprout::difftest
