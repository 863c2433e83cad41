#pragma once

#include <string>
#include <string_view>

namespace sprout::host {

// Any bytes as UTF-8 that is safe in a terminal, in JSON and in XML: invalid bytes and control
// characters other than "\n" and "\t" become `\xNN`. Applying it again changes nothing.
std::string visible(std::string_view bytes);

}  // namespace sprout::host
