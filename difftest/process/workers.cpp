#include "difftest/process/workers.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <new>
#include <vector>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "difftest/process/interrupt.h"
#include "difftest/process/process.h"
#include "difftest/support/error.h"
#include "frontend/base/support/internal_error.h"

namespace sprout::difftest {
namespace {

constexpr int kWorkerRefused = 2;
constexpr double kSecondsBetweenLooks = 0.05;

// Returns the worker's exit status, having left any complaint in the file.
int serve(const std::function<void()>& work, pid_t leader, const std::string& complaintFile) {
  catchInterrupts();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != leader) return 1;
  try {
    work();
    return 0;
  } catch (const Interrupted&) {
    writeFile(complaintFile, "it was interrupted");
  } catch (const Refusal& refusal) {
    writeFile(complaintFile, refusal.what());
    return kWorkerRefused;
  } catch (const std::exception& error) {
    writeFile(complaintFile, error.what());
  }
  return 1;
}

class Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() { dismiss(); }

  bool empty() const { return workers_.empty(); }

  void hire(const std::function<void()>& work) {
    const pid_t leader = getpid();
    std::fflush(nullptr);
    const pid_t worker = fork();
    if (worker < 0) refuse("cannot start a worker: {}", std::strerror(errno));
    if (worker > 0) {
      workers_.push_back(worker);
      return;
    }
    // Nothing may unwind past here: the destructors above this frame are the leader's.
    [&]() noexcept { _exit(serve(work, leader, complaintFile(getpid()))); }();
  }

  // Forgets the workers that have ended well, and throws for one that has not.
  void review() {
    for (std::size_t i = workers_.size(); i-- > 0;) {
      const pid_t worker = workers_[i];
      int status = 0;
      if (waitpid(worker, &status, WNOHANG) != worker) continue;
      workers_.erase(workers_.begin() + i);
      if (status == 0 || wasInterrupted()) continue;
      ProcessResult ending;
      ending.setEnding(status);
      const std::string complaint =
          exists(complaintFile(worker)) ? readFile(complaintFile(worker)) : "";
      if (ending.exitedWith(kWorkerRefused)) refuse("{}", complaint);
      internalError("a worker {}. {}", describeEnding(ending), complaint);
    }
  }

  void dismiss() {
    for (const pid_t worker : workers_) kill(worker, SIGTERM);
    for (const pid_t worker : workers_) waitpid(worker, nullptr, 0);
    workers_.clear();
  }

 private:
  std::string complaintFile(pid_t worker) const { return complaints_ / std::to_string(worker); }

  TemporaryFolder complaints_;
  std::vector<pid_t> workers_;
};

}  // namespace

SharedCounter::SharedCounter() {
  void* memory =
      mmap(nullptr, sizeof *next_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  next_ = new (memory) std::atomic<std::uint64_t>(0);
}

SharedCounter::~SharedCounter() { munmap(next_, sizeof *next_); }

void runWorkers(unsigned count, const std::function<void()>& work,
                const std::function<void()>& watch) {
  Crew crew;
  for (unsigned i = 0; i < count; ++i) crew.hire(work);
  while (!crew.empty()) {
    pauseFor(kSecondsBetweenLooks);
    if (wasInterrupted()) crew.dismiss();
    crew.review();
    watch();
  }
}

}  // namespace sprout::difftest
