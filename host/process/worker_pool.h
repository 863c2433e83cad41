#pragma once

// Workers that are processes, for work that forks or that keeps a compiler warm. Use them only
// while this process has a single thread.

#include <atomic>
#include <cstdint>
#include <functional>

#include "host/process/shared_memory.h"

namespace sprout::host {

// A counter that this process shares with those that it forks later.
class SharedCounter {
 public:
  std::uint64_t take() { return (*next_)++; }
  std::uint64_t taken() const { return *next_; }

 private:
  SharedMemory<std::atomic<std::uint64_t>> next_;
};

// Runs `work` in `count` forked processes, and calls `watch` here now and then, last after they
// have ended. They are interrupted when this process is interrupted or dies, and when one of them
// fails; its failure is then thrown here. An interrupt is not thrown.
void runWorkers(unsigned count, const std::function<void()>& work,
                const std::function<void()>& watch);

}  // namespace sprout::host
