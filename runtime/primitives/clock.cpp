#include "runtime/primitives/clock.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <ctime>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {
namespace {

double secondsOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

}  // namespace

double sprout_seconds() { return secondsOn(CLOCK_MONOTONIC); }
double sprout_unix_seconds() { return secondsOn(CLOCK_REALTIME); }

void sprout_sleep_for(double seconds) {
  constexpr double kForEver = 1e15;
  seconds = std::min(seconds, kForEver);
  const auto whole = static_cast<time_t>(seconds);
  timespec left{whole, static_cast<long>((seconds - static_cast<double>(whole)) * 1e9)};
  while (nanosleep(&left, &left) != 0 && errno == EINTR) {
  }
}

// Not `gmtime`, which counts leap seconds in some time zones.
Array* sprout_date_of(std::int64_t unixSeconds) {
  namespace chrono = std::chrono;
  const chrono::sys_seconds moment{chrono::seconds(unixSeconds)};
  const auto day = chrono::floor<chrono::days>(moment);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss time(moment - day);
  Array* fields = emptyArray();
  for (const std::int64_t field : std::initializer_list<std::int64_t>{
           static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
           static_cast<unsigned>(date.day()), time.hours().count(), time.minutes().count(),
           time.seconds().count()})
    push(fields, field);
  return fields;
}

std::int64_t sprout_days_before_month(std::int64_t year, std::int64_t month) {
  const auto first = std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / 1;
  return std::chrono::sys_days(first).time_since_epoch().count();
}

}  // namespace sprout::runtime
