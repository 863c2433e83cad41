#include "host/process/worker_pool.h"

#include <array>
#include <csignal>
#include <list>
#include <system_error>

#include <sys/wait.h>
#include <unistd.h>

#include "frontend/base/support/internal_error.h"
#include "host/process/fork.h"
#include "host/process/interrupt.h"

namespace sprout::host {
namespace {

constexpr int kEndedWithError = 2;
constexpr double kSecondsBetweenChecks = 0.05;

struct Worker {
  // Why it failed, ended by a zero byte. It is in memory because a full disk may be the reason.
  SharedMemory<std::array<char, 1 << 13>> message;
  pid_t process = 0;

  int run(const std::function<void()>& work) const {
    const auto leave = [&](int status, std::string_view text) {
      text.copy(message->data(), message->size() - 1);
      return status;
    };
    catchInterrupts();
    try {
      work();
      return 0;
    } catch (const Interrupted&) {
      return leave(1, "It was interrupted.");
    } catch (const Error& error) {
      return leave(kEndedWithError, error.what());
    } catch (const std::system_error& error) {
      return leave(kEndedWithError, error.what());
    } catch (const std::exception& error) {
      return leave(1, error.what());
    }
  }

  bool hasEnded() const {
    siginfo_t info{};
    return waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }
};

class WorkerPool {
 public:
  WorkerPool() = default;
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool() { stop(); }

  bool empty() const { return workers_.empty(); }

  void start(const std::function<void()>& work) {
    std::list<Worker> added(1);
    Worker& worker = added.front();
    worker.process = startFork([&] { return worker.run(work); }, Lifetime::InterruptedWithParent);
    workers_.splice(workers_.end(), added);
  }

  // Forgets the workers that have ended well, and throws for one that has not.
  void reap() {
    for (auto worker = workers_.begin(); worker != workers_.end();) {
      if (!worker->hasEnded()) {
        ++worker;
        continue;
      }
      const ProcessResult result = waitForChild(worker->process);
      const std::string message = worker->message->data();
      worker = workers_.erase(worker);
      if (result.succeeded() || wasInterrupted()) continue;
      if (result.exitedWith(kEndedWithError)) throw Error(message);
      internalError("a worker {}. {}", describeEnding(result), message);
    }
  }

  void stop() {
    for (const Worker& worker : workers_) kill(worker.process, SIGTERM);
    for (const Worker& worker : workers_) TEMP_FAILURE_RETRY(waitpid(worker.process, nullptr, 0));
    workers_.clear();
  }

 private:
  std::list<Worker> workers_;
};

}  // namespace

void runWorkers(unsigned count, const std::function<void()>& work,
                const std::function<void()>& watch) {
  WorkerPool pool;
  for (unsigned i = 0; i < count; ++i) pool.start(work);
  while (!pool.empty()) {
    pauseFor(kSecondsBetweenChecks);
    if (wasInterrupted()) pool.stop();
    pool.reap();
    watch();
  }
}

}  // namespace sprout::host
