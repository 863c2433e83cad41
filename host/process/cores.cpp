#include "host/process/cores.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

#include <sched.h>

namespace sprout::host {
namespace {

// Version 2 of control groups has "QUOTA PERIOD" in one file, and version 1 has a file for each.
// No quota is written as "max" or -1.
std::optional<unsigned> quotaIn(const std::string& folder) {
  double quota = 0;
  double period = 0;
  std::ifstream(folder + "/cpu.max") >> quota >> period;
  std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
  std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<unsigned>(std::ceil(quota / period));
}

}  // namespace

std::optional<unsigned> processorQuota(const std::string& root) {
  std::optional<unsigned> tightest;
  std::ifstream groups(root + "/proc/self/cgroup");
  // Each line is ID:CONTROLLERS:PATH, and version 2 lists no controllers.
  for (std::string id, controllers, path;
       getline(groups, id, ':') && getline(groups, controllers, ':') && getline(groups, path);) {
    const bool limitsProcessor = ("," + controllers + ",").find(",cpu,") != std::string::npos;
    if (!controllers.empty() && !limitsProcessor) continue;
    const std::string mount = root + (limitsProcessor ? "/sys/fs/cgroup/cpu" : "/sys/fs/cgroup");
    // A group is also bound by those above it, and a container may see its own group as the top.
    for (path += '/'; path.starts_with('/');) {
      path.resize(path.rfind('/'));
      if (const auto quota = quotaIn(mount + path))
        tightest = std::min(*quota, tightest.value_or(*quota));
    }
  }
  return tightest;
}

unsigned availableCores() {
  cpu_set_t allowed;
  const unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? CPU_COUNT(&allowed)
                             : std::thread::hardware_concurrency();
  return std::min(cores, processorQuota().value_or(cores));
}

}  // namespace sprout::host
