#pragma once

#include <string>

namespace sprout::difftest {

// The same program without comments or the gaps that cuts leave. Its directives stay.
std::string tidied(const std::string& source);

}  // namespace sprout::difftest
