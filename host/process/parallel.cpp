#include "host/process/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include "host/error.h"

namespace sprout::host {

void parallelFor(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto takeWork = [&] {
    try {
      for (std::size_t index = next++; index < count && !failed; index = next++) work(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> others;
    try {
      while (others.size() + 1 < std::min<std::size_t>(jobs, count)) others.emplace_back(takeWork);
    } catch (const std::system_error& error) {
      failed = true;
      fail("cannot start {} threads: {}", jobs, error.what());
    }
    takeWork();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sprout::host
