#pragma once

// The start and the end of a program, on either engine.

#include <cstdint>
#include <span>

#include "runtime/process/engine.h"

namespace sprout::runtime {

// Runs a program on a guarded stack, flushes stdout, makes the leak check and returns the status to
// exit with. Nothing may be allocated before this call, which reads the heap's mode from the
// environment. `arguments` lack the program's name.
int runProgram(const Engine& engine, std::span<const char* const> arguments);

// The same for the `main` of an executable. It brings its table of sites.
extern "C" int sprout_start(int argc, const char* const* argv, std::int64_t (*enter)(void*),
                            const SiteRecord* sites, std::int64_t siteCount);

// Whether generated code may use AVX2. `sprout_start` sets it.
extern "C" std::uint64_t sprout_has_avx2;

// Ends the process as returning from C's `main` would, but without the leak check.
[[noreturn]] void exitProgram(int status);

// From now on a panic makes `runProgram` return its status, where it would end the process. What
// the program had allocated is neither freed nor counted as a leak of the next. The process is then
// a host for many programs, so `exitProgram` does not run its exit handlers.
void survivePanics();

// Set once the program has opened a `File`. It reports each that cannot be written, and then gives
// false.
inline bool (*closeOpenFiles)() = nullptr;

std::span<const char* const> programArguments();

}  // namespace sprout::runtime
