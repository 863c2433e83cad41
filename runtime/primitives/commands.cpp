#include "runtime/primitives/commands.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/primitives/c_text.h"
#include "runtime/primitives/descriptors.h"
#include "runtime/process/output.h"
#include "runtime/process/turns.h"

namespace sprout::runtime {
namespace {

// As shells report a signal.
constexpr int kStatusBeforeSignals = 128;

// A list of C strings that ends in null, for as long as the texts stay as they are.
class CTextList {
 public:
  explicit CTextList(const Array* texts) {
    for (Text* text : spanOf<Text*>(texts)) push(pointers_, elementsOf<char>(text));
    push<char*>(pointers_, nullptr);
  }
  CTextList(const CTextList&) = delete;
  CTextList& operator=(const CTextList&) = delete;
  ~CTextList() { releasePlain(pointers_); }

  char** get() const { return elementsOf<char*>(pointers_); }

 private:
  Array* pointers_ = emptyArray();
};

void closeEnd(int& end) {
  if (end >= 0) close(std::exchange(end, -1));
}

class ChildProcess {
 public:
  ChildProcess() { posix_spawn_file_actions_init(&actions_); }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() {
    posix_spawn_file_actions_destroy(&actions_);
    for (pollfd& end : ours_) closeEnd(end.fd);
    for (int& end : theirs_) closeEnd(end);
  }

  // The functions that give a number give an error.
  int connect(int stream) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return errno;
    const bool isInput = stream == STDIN_FILENO;
    ours_[stream] = {.fd = ends[isInput ? 1 : 0],
                     .events = static_cast<short>(isInput ? POLLOUT : POLLIN)};
    theirs_[stream] = ends[isInput ? 0 : 1];
    fcntl(ours_[stream].fd, F_SETFL, O_NONBLOCK);
    return posix_spawn_file_actions_adddup2(&actions_, theirs_[stream], stream);
  }

  int enter(const char* folder) { return posix_spawn_file_actions_addchdir_np(&actions_, folder); }

  int start(const CTextList& words, const CTextList& environment) {
    // While SIGCHLD is ignored, the system keeps no status to wait for.
    struct sigaction current{};
    if (sigaction(SIGCHLD, nullptr, &current) == 0 && current.sa_handler == SIG_IGN)
      std::signal(SIGCHLD, SIG_DFL);
    const int error =
        posix_spawnp(&id_, words.get()[0], &actions_, nullptr, words.get(), environment.get());
    for (int& end : theirs_) closeEnd(end);
    return error;
  }

  // Serves whichever pipe is ready, so that the child never waits for us while we wait for it.
  void exchange(std::string_view input, std::array<Text*, 2>& outputs) {
    while (ours_[0].fd >= 0 || ours_[1].fd >= 0 || ours_[2].fd >= 0) {
      if (poll(ours_.data(), ours_.size(), -1) < 0) continue;
      if (ours_[0].revents != 0) feed(input);
      for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        if (ours_[stream].revents != 0 && appendSome(ours_[stream].fd, outputs[stream - 1]) <= 0)
          closeEnd(ours_[stream].fd);
      }
    }
  }

  // Gives the status, or minus an error.
  int wait() const {
    int status = 0;
    while (waitpid(id_, &status, 0) < 0) {
      if (errno != EINTR) return -errno;
    }
    return WIFSIGNALED(status) ? kStatusBeforeSignals + WTERMSIG(status) : WEXITSTATUS(status);
  }

 private:
  // A child need not read all of its input.
  void feed(std::string_view& input) {
    const ssize_t written =
        withoutPipeSignal([&] { return write(ours_[0].fd, input.data(), input.size()); });
    if (written > 0) input.remove_prefix(written);
    if (input.empty() || (written < 0 && errno != EAGAIN && errno != EINTR)) closeEnd(ours_[0].fd);
  }

  posix_spawn_file_actions_t actions_{};
  // By the child's descriptor.
  std::array<pollfd, 3> ours_{{{.fd = -1}, {.fd = -1}, {.fd = -1}}};
  std::array<int, 3> theirs_{-1, -1, -1};
  pid_t id_ = 0;
};

}  // namespace

Array* sprout_run_command(const Array* words, const Array* environment, const Text* folder,
                          const Array* input, bool captures, std::int64_t* status) {
  awaitTurn();
  flushOutput();
  ChildProcess child;
  int error = input->length != 0 ? child.connect(STDIN_FILENO) : 0;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (error == 0 && captures) error = child.connect(stream);
  }
  if (error == 0 && folder->length != 0) error = child.enter(CText(folder).get());
  if (error == 0) error = child.start(CTextList(words), CTextList(environment));

  const std::string_view text = input->length != 0 ? view(spanOf<Text*>(input)[0]) : "";
  std::array outputs{emptyArray(), emptyArray()};
  if (error == 0) child.exchange(text, outputs);
  *status = error == 0 ? child.wait() : -error;
  Array* result = emptyArray();
  for (Text* output : outputs) push(result, output);
  return result;
}

}  // namespace sprout::runtime
