#pragma once

// The clocks and the calendar.

#include <cstdint>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

extern "C" {

double sprout_seconds();
double sprout_unix_seconds();
// The time is not negative.
void sprout_sleep_for(double seconds);

// The year, month, day, hour, minute and second in UTC. Empty if the year is too large for C.
Array* sprout_date_of(std::int64_t unixSeconds);
// The reverse, for fields that fit in 32 bits. One that is out of its range carries into the next.
std::int64_t sprout_unix_seconds_of(const Array* fields);
}

}  // namespace sprout::runtime
