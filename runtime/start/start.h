#pragma once

#include <cstdint>
#include <span>

#include "runtime/process/failure.h"

namespace sprout::runtime {

// Runs `main` and returns its exit status.
using Entry = std::int64_t (*)(void* context);

// Runs a program on a guarded stack, flushes stdout, makes the leak check and returns the status to
// exit with. `argv[0]` is not one of the program's arguments. Both callbacks get `context`.
// Nothing may be allocated before this call, which reads the heap's mode from the environment.
extern "C" int sprout_start(int argc, const char* const* argv, Entry entry, Locator locate,
                            void* context);

// From now on a panic makes `sprout_start` return its status, where it would end the process. What
// the program had allocated is neither freed nor counted as a leak of the next.
void survivePanics();

// Of the running program, without its name.
std::span<const char* const> programArguments();

}  // namespace sprout::runtime
