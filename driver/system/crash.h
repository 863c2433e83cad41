#pragma once

#include <string_view>

namespace sprout::driver {

// Says on stderr that `sprout` itself is at fault, and how to report that. Safe in a signal
// handler.
void reportOwnFault(std::string_view what);

// From now on a crash is reported that way, and ends the process with kFaultStatus.
void catchCrashes();

}  // namespace sprout::driver
