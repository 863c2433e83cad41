#pragma once

#include <cstddef>
#include <functional>

namespace sprout::host {

// Calls `work` for each index below `count`, on up to `jobs` threads. After an exception no more
// calls begin, and it is thrown again once the others have ended.
void parallelFor(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

}  // namespace sprout::host
