#include "driver/repl/transactions.h"

#include <csignal>
#include <cstdlib>

#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/system/failure.h"
#include "frontend/base/support/internal_error.h"
#include "host/files/streams.h"
#include "host/process/channel.h"
#include "host/process/fork.h"

namespace sprout::driver {
namespace {

constexpr int kHeapGrowth = 16 << 20;

// If the other end has gone, the next `receive` tells.
void sendBytes(int channel, const void* bytes, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    const ssize_t sent = TEMP_FAILURE_RETRY(
        send(channel, static_cast<const char*>(bytes) + done, count - done, MSG_NOSIGNAL));
    if (sent < 0) return;
    done += sent;
  }
}

// False if the other end has gone.
bool receiveBytes(int channel, void* bytes, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    const ssize_t received =
        TEMP_FAILURE_RETRY(read(channel, static_cast<char*>(bytes) + done, count - done));
    if (received <= 0) return false;
    done += received;
  }
  return true;
}

template <class Value>
void sendValue(int channel, Value value) {
  sendBytes(channel, &value, sizeof value);
}

template <class Value>
std::optional<Value> receiveValue(int channel) {
  Value value{};
  return receiveBytes(channel, &value, sizeof value) ? std::optional(value) : std::nullopt;
}

class Worker {
 public:
  Worker(int channel, const RenderOptions& style, const Transactions::Evaluator& evaluate)
      : channel_(channel), style_(style), evaluate_(evaluate) {}

  // Answers each entry with the id of the process that holds the session afterwards.
  int serve() {
    std::signal(SIGINT, SIG_IGN);
    for (unsigned number = 1; const auto size = receiveValue<std::size_t>(channel_); ++number) {
      std::string entry(*size, '\0');
      if (!receiveBytes(channel_, entry.data(), *size)) break;
      // An endless entry must not outlive the reader.
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != reader_) break;
      runReportingFailures(style_, [&] { return attempt(entry, number); });
      sendValue(channel_, getpid());
    }
    return kSuccess;
  }

 private:
  // Returns in the worker after a success, and otherwise in the snapshot.
  int attempt(const std::string& entry, unsigned number) {
    const FileDescriptor worker(syscall(SYS_pidfd_open, getpid(), 0));
    if (!worker.isOpen()) host::failWithErrno("cannot watch a process");
    const pid_t snapshot = host::forkProcess(host::Lifetime::OutlivesParent);
    if (snapshot == 0) {
      pollfd ended{worker.number(), POLLIN};
      TEMP_FAILURE_RETRY(poll(&ended, 1, -1));
      return kBadInput;
    }
    std::signal(SIGINT, SIG_DFL);
    const int status = runReportingFailures(style_, [&] { return evaluate(entry, number); });
    if (status != kSuccess) _exit(kPanicStatus);
    std::signal(SIGINT, SIG_IGN);
    kill(snapshot, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(snapshot, nullptr, 0));
    return kSuccess;
  }

  int evaluate(const std::string& entry, unsigned number) {
    try {
      return evaluate_(entry, number) ? kSuccess : kBadInput;
    } catch (const host::StdoutError& error) {
      _exit(reportError(error, style_));
    }
  }

  const pid_t reader_ = getppid();
  int channel_;
  const RenderOptions& style_;
  const Transactions::Evaluator& evaluate_;
};

// The session's exit status, if the way in which a worker has ended is the end of the session.
std::optional<int> statusOfSession(const host::ProcessResult& worker) {
  if (worker.ending == host::Ending::Exited) {
    const bool hasFailed =
        worker.code == kPanicStatus || worker.code == kFatalStatus || worker.code == kFaultStatus;
    return hasFailed ? std::nullopt : std::optional(worker.code);
  }
  if (worker.code == SIGPIPE || worker.code == SIGXFSZ) {
    raise(worker.code);
    return kBadInput;
  }
  host::writeStderr(worker.code == SIGINT
                        ? "\ninterrupted\n"
                        : fmt::format("the entry {}\n", host::describeEnding(worker)));
  return std::nullopt;
}

}  // namespace

Transactions::Transactions(const RenderOptions& style, const Evaluator& evaluate) {
  // A snapshot outlives its parent, and then becomes our child.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // Each snapshot that takes over and grows the heap adds a mapping, unless there is room already.
  mallopt(M_TOP_PAD, kHeapGrowth);
  std::array<FileDescriptor, 2> ends = host::makeSocketPair();
  worker_ = host::startFork([&] {
    ends[0].close();
    return Worker(ends[1].number(), style, evaluate).serve();
  });
  channel_ = std::move(ends[0]);
}

Transactions::~Transactions() {
  channel_.close();
  TEMP_FAILURE_RETRY(waitpid(worker_, nullptr, 0));
}

std::optional<int> Transactions::submit(const std::string& entry) {
  sendValue(channel_.number(), entry.size());
  sendBytes(channel_.number(), entry.data(), entry.size());
  const std::optional<pid_t> worker = receiveValue<pid_t>(channel_.number());
  if (!worker) internalError("the process that held the session has gone");
  hasSucceeded_ = *worker == worker_;
  if (hasSucceeded_) return std::nullopt;
  return statusOfSession(host::waitForChild(std::exchange(worker_, *worker)));
}

}  // namespace sprout::driver
