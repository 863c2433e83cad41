#pragma once

// A C++ function as a running program, for death tests.

#include <cstdlib>
#include <span>

#include <unistd.h>

#include "runtime/start/start.h"

namespace sprout::runtime {

using Main = decltype(Engine::enter);

// Site N is line N of `a.spr`. Most of the running calls are of `walk`.
inline Engine engineFor(Main main) {
  return {.enter = main,
          .locate = [](void*, Site site) { return Position{"a.spr", site, 2}; },
          .listCalls = [](void*, std::span<const char*> names) -> std::size_t {
            std::size_t count = 0;
            for (const char* name : {"helper", "walk", "main", "walk"}) names[count++] = name;
            return count;
          }};
}

// A death test sees only stderr, so stdout goes there too.
[[noreturn]] inline void runAndExit(Main main, const char* variable = "_", const char* value = "") {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  setenv(variable, value, 1);
  const char* arguments[] = {"first"};
  std::exit(runProgram(engineFor(main), arguments));
}

}  // namespace sprout::runtime
