#pragma once

// How many cores the tools and parallel calls use. It needs only the C library, as the runtime
// does.

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstring>

#include <sched.h>

namespace sprout {

inline constexpr unsigned kNoQuota = UINT_MAX;

// Version 2 of control groups has "QUOTA PERIOD" in one file, and version 1 has a file for each.
// No quota is written as "max" or -1.
inline unsigned processorQuotaIn(const char* root, const char* mount, const char* group) {
  long quota = 0;
  long period = 0;
  const auto read = [&](const char* name, long* first, long* second) {
    std::array<char, PATH_MAX> path{};
    std::snprintf(path.data(), path.size(), "%s%s%s/%s", root, mount, group, name);
    if (std::FILE* file = std::fopen(path.data(), "re")) {
      std::fscanf(file, "%ld %ld", first, second);
      std::fclose(file);
    }
  };
  read("cpu.max", &quota, &period);
  read("cpu.cfs_quota_us", &quota, &quota);
  read("cpu.cfs_period_us", &period, &period);
  return quota > 0 && period > 0 ? (quota + period - 1) / period : kNoQuota;
}

// The tightest CPU quota on this process's control groups, in cores, rounded up. It reads /proc and
// /sys below `root`.
inline unsigned processorQuota(const char* root = "") {
  std::array<char, PATH_MAX> line{};
  std::snprintf(line.data(), line.size(), "%s/proc/self/cgroup", root);
  std::FILE* groups = std::fopen(line.data(), "re");
  if (groups == nullptr) return kNoQuota;
  unsigned tightest = kNoQuota;
  // Each line is ID:CONTROLLERS:PATH, and version 2 lists no controllers.
  while (char* group = std::fgets(line.data(), line.size(), groups)) {
    strsep(&group, ":");
    char* controllers = strsep(&group, ":");
    if (group == nullptr) continue;
    const char* mount = *controllers == '\0' ? "/sys/fs/cgroup" : nullptr;
    while (const char* controller = strsep(&controllers, ",")) {
      if (std::strcmp(controller, "cpu") == 0) mount = "/sys/fs/cgroup/cpu";
    }
    if (mount == nullptr) continue;
    // A group is also bound by those above it, and a container may see its own group as the top.
    for (char* end = strchrnul(group, '\n'); end != nullptr; end = std::strrchr(group, '/')) {
      *end = '\0';
      tightest = std::min(tightest, processorQuotaIn(root, mount, group));
    }
  }
  std::fclose(groups);
  return tightest;
}

// The cores that this process may use, and no more than its container's CPU quota.
inline unsigned availableCores() {
  cpu_set_t allowed;
  // The call fails only if there are more cores than the set can hold.
  const unsigned cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  return std::min(cores, processorQuota());
}

}  // namespace sprout
