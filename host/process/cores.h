#pragma once

#include <optional>
#include <string>

namespace sprout::host {

// How many processes can usefully run at once: the cores that this one may use, and no more than
// its container's CPU quota.
unsigned availableCores();

// The tightest CPU quota on this process's control groups, in cores, rounded up. It reads /proc and
// /sys below `root`.
std::optional<unsigned> processorQuota(const std::string& root = "");

}  // namespace sprout::host
