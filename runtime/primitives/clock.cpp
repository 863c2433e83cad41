#include "runtime/primitives/clock.h"

#include <algorithm>
#include <cerrno>
#include <ctime>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {
namespace {

constexpr int kFirstYearOfC = 1900;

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

Array* sprout_date_of(std::int64_t unixSeconds) {
  Array* fields = emptyArray();
  tm date{};
  if (gmtime_r(&unixSeconds, &date) == nullptr) return fields;
  push(fields, std::int64_t{date.tm_year} + kFirstYearOfC);
  for (const int field : {date.tm_mon + 1, date.tm_mday, date.tm_hour, date.tm_min, date.tm_sec})
    push<std::int64_t>(fields, field);
  return fields;
}

std::int64_t sprout_unix_seconds_of(const Array* fields) {
  const auto field = [&](int position, int first) {
    return static_cast<int>(spanOf<std::int64_t>(fields)[position] - first);
  };
  tm date{.tm_sec = field(5, 0),
          .tm_min = field(4, 0),
          .tm_hour = field(3, 0),
          .tm_mday = field(2, 0),
          .tm_mon = field(1, 1),
          .tm_year = field(0, kFirstYearOfC)};
  return timegm(&date);
}

}  // namespace sprout::runtime
