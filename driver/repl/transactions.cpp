#include "driver/repl/transactions.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/system/failure.h"
#include "driver/system/fork.h"
#include "frontend/base/support/internal_error.h"
#include "host/files/streams.h"
#include "runtime/process/failure.h"

namespace sprout::driver {
namespace {

// The holder's answer to an entry, unless that is an exit status.
constexpr int kCarryOn = -1;

std::array<FileDescriptor, 2> makeChannel() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    host::fail("cannot start the session: {}", std::strerror(errno));
  }
  return {FileDescriptor(ends[0]), FileDescriptor(ends[1])};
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
std::optional<Value> receive(int channel) {
  Value value{};
  return receiveBytes(channel, &value, sizeof value) ? std::optional(value) : std::nullopt;
}

template <class Value>
void transmit(int channel, Value value) {
  writeAll(channel, {reinterpret_cast<const char*>(&value), sizeof value});
}

class Holder {
 public:
  Holder(int reader, const RenderOptions& style, const Transactions::Evaluator& evaluate)
      : reader_(reader), style_(style), evaluate_(evaluate) {}

  int serve() {
    std::signal(SIGINT, SIG_IGN);
    for (unsigned number = 1; const auto size = receive<std::size_t>(reader_); ++number) {
      std::string entry(*size, '\0');
      if (!receiveBytes(reader_, entry.data(), *size)) break;
      transmit(reader_, attempt(entry, number));
    }
    return kSuccess;
  }

 private:
  // Returns in whichever process holds the session afterwards.
  int attempt(const std::string& entry, unsigned number) {
    auto [ours, theirs] = makeChannel();
    const pid_t trial = fork();
    (trial == 0 ? ours : theirs).close();
    if (trial == 0) return runTrial(entry, number, theirs.number());
    if (trial > 0) return awaitTrial(trial, ours.number());
    reportError(host::Error(fmt::format("cannot start a process: {}", std::strerror(errno))),
                style_);
    return kCarryOn;
  }

  int runTrial(const std::string& entry, unsigned number, int verdict) {
    std::signal(SIGINT, SIG_DFL);
    const bool lasts = runReportingFailures(style_, [&] {
                         return evaluate_(entry, number) ? kSuccess : kBadInput;
                       }) == kSuccess;
    std::signal(SIGINT, SIG_IGN);
    transmit(verdict, lasts);
    if (!lasts) _exit(kSuccess);
    return kCarryOn;
  }

  int awaitTrial(pid_t trial, int verdict) const {
    // An endless entry must not outlive the reader.
    std::array<pollfd, 2> watched = {{{verdict, POLLIN}, {reader_, POLLRDHUP}}};
    TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), -1));
    if (watched[0].revents == 0) {
      kill(trial, SIGKILL);
      _exit(kSuccess);
    }
    const std::optional<bool> lasts = receive<bool>(verdict);
    if (lasts == true) _exit(kSuccess);
    const int status = waitForFork(trial);
    if (status < 0)
      host::writeStderr(status == -SIGINT
                            ? "\ninterrupted\n"
                            : fmt::format("killed by a signal: {}\n", strsignal(-status)));
    const bool hasFailed =
        status < 0 || status == kPanicStatus || status == kFatalStatus || status == kFaultStatus;
    return lasts.has_value() || hasFailed ? kCarryOn : status;
  }

  int reader_;
  const RenderOptions& style_;
  const Transactions::Evaluator& evaluate_;
};

FileDescriptor startHolder(const RenderOptions& style, const Transactions::Evaluator& evaluate) {
  // Each later holder outlives its parent, and becomes our child.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGPIPE, SIG_IGN);
  std::array<FileDescriptor, 2> ends = makeChannel();
  startFork(style, [&] {
    ends[0].close();
    return Holder(ends[1].number(), style, evaluate).serve();
  });
  return std::move(ends[0]);
}

}  // namespace

Transactions::Transactions(const RenderOptions& style, const Evaluator& evaluate)
    : holder_(startHolder(style, evaluate)) {}

std::optional<int> Transactions::submit(const std::string& entry) {
  transmit(holder_.number(), entry.size());
  holder_.write(entry);
  const std::optional<int> answer = receive<int>(holder_.number());
  if (!answer) internalError("the process that held the session has gone");
  while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
  return *answer == kCarryOn ? std::nullopt : answer;
}

}  // namespace sprout::driver
