#pragma once

// A C++ function as a running program, for death tests.

#include <cstdlib>
#include <span>

#include <unistd.h>

#include "runtime/start/start.h"

namespace sprout::runtime {

using Main = decltype(Engine::enter);

// Site N is line N of `a.spr`. Most of the running calls are in `walk`, whose sites are even.
inline Engine engineFor(Main main) {
  return {.enter = main,
          .locate =
              [](void*, Site site) {
                return Position{"a.spr", site, 2, site % 2 == 0 ? "walk" : "helper"};
              },
          .listCalls = [](void*, std::span<Site> sites) -> std::size_t {
            std::size_t count = 0;
            for (const Site site : {1, 2, 4}) sites[count++] = site;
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
