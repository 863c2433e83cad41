#include "driver/system/crash.h"

#include <csignal>
#include <utility>

#include <unistd.h>

#include "driver/system/failure.h"
#include "host/files/streams.h"

namespace sprout::driver {
namespace {

constexpr std::pair<int, std::string_view> kCrashes[] = {
    {SIGSEGV, "a segmentation fault"}, {SIGBUS, "a bus error"}, {SIGILL, "an illegal instruction"},
    {SIGFPE, "an arithmetic fault"},   {SIGTRAP, "a trap"},     {SIGABRT, "an abort"},
};

void onCrash(int signal) {
  for (const auto& [number, name] : kCrashes) {
    if (number == signal) reportOwnFault(name);
  }
  _exit(kFaultStatus);
}

}  // namespace

void reportOwnFault(std::string_view what) {
  host::writeStderr("internal error: ");
  host::writeStderr(what);
  host::writeStderr(
      "\nThis is a fault in sprout, not in your program. Please report it on the project's issue\n"
      "tracker, with the command, the program and the output of `sprout --version`.\n");
}

void catchCrashes() {
  struct sigaction action{};
  action.sa_handler = onCrash;
  action.sa_flags = SA_ONSTACK;
  for (const auto& crash : kCrashes) sigaction(crash.first, &action, nullptr);
}

}  // namespace sprout::driver
