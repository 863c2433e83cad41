#include "host/process/spawn.h"

#include <csignal>
#include <cstdlib>
#include <sstream>

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "host/error.h"
#include "host/process/signals.h"

namespace sprout::host {
namespace {

using Strings = std::vector<std::string>;

std::string_view variableName(std::string_view entry) { return entry.substr(0, entry.find('=')); }

std::vector<char*> changedEnvironment(const Strings& changes) {
  std::vector<char*> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.push_back(*entry);
  for (const std::string& change : changes) {
    const std::string_view name = variableName(change);
    std::erase_if(entries, [&](const char* entry) { return variableName(entry) == name; });
    if (name != change) entries.push_back(const_cast<char*>(change.c_str()));
  }
  entries.push_back(nullptr);
  return entries;
}

// `execvp` would hand a file that is no program to the shell, and so run an empty executable.
Strings placesToLookFor(const std::string& program) {
  if (program.find('/') != std::string::npos) return {program};
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/bin:/usr/bin");
  Strings places;
  for (std::string folder; getline(folders, folder, ':');)
    places.push_back((folder.empty() ? "." : folder) + "/" + program);
  return places;
}

// Everything that the child needs, made beforehand: after `vfork` it must not allocate.
struct Launch {
  explicit Launch(const Command& given)
      : command(given),
        places(placesToLookFor(given.arguments.front())),
        environment(changedEnvironment(given.environment)) {
    for (const std::string& word : given.arguments)
      arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);
  }

  // Returns only if it fails, with the errno.
  int execute(const ChildSetup& setup) const {
    setup.group.enterNewGroup();
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // In case the watchdog is killed together with us.
    if (!command.folder.empty() && chdir(command.folder.c_str()) != 0) return errno;
    if (!setup.connect(command.input.empty() ? "/dev/null" : command.input.c_str())) return errno;
    int error = ENOENT;
    for (const std::string& place : places) {
      execve(place.c_str(), arguments.data(), environment.data());
      if (errno != ENOENT && errno != ENOTDIR) error = errno;
    }
    return error;
  }

  const Command& command;
  Strings places;
  std::vector<char*> arguments;
  std::vector<char*> environment;
};

}  // namespace

bool ChildSetup::connect(const char* input) const {
  restoreDefaultSignals();
  if (dup2(out.writer.number(), STDOUT_FILENO) < 0 || dup2(err.writer.number(), STDERR_FILENO) < 0)
    return false;
  close(STDIN_FILENO);
  return open(input, O_RDONLY) == STDIN_FILENO;
}

// `posix_spawn` cannot list the child with the watchdog before the program runs.
Spawned spawn(const Command& command, const ChildSetup& setup) {
  const Launch launch(command);
  allowWaitingForChildren();
  // Our handlers must not run in the child while it shares our memory.
  sigset_t everySignal;
  sigset_t before;
  sigfillset(&everySignal);
  pthread_sigmask(SIG_SETMASK, &everySignal, &before);
  volatile int error = 0;
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child == 0) {
    error = launch.execute(setup);
    _exit(EXIT_FAILURE);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (child < 0) failWithErrno("cannot start a process");
  return {child, error};
}

}  // namespace sprout::host
