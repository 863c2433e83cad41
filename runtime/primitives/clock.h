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

// Both need a year within 32,767 of 0. The first gives the year, month, day, hour, minute and
// second in UTC, and the second counts from the start of 1970.
Array* sprout_date_of(std::int64_t unixSeconds);
std::int64_t sprout_days_before_month(std::int64_t year, std::int64_t month);
}

}  // namespace sprout::runtime
