#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace sprout::codegen {

struct MonoProgram;
struct MonoFunction;

// One of Sprout's own steps, run on every function in turn, callees before their callers.
struct Pass {
  enum class Kind : std::uint8_t {
    Optimisation,  // Counted by the bisect limit, which may skip it.
    Required,
  };

  std::string_view name;
  std::function<void(MonoProgram&, MonoFunction&)> run;
  Kind kind = Kind::Optimisation;
  // Analyses the whole program before the first `run`. Optional.
  std::function<void(MonoProgram&)> prepare;
  bool keepsCalls = false;  // It leaves alone whom a function calls.
};

// The steps of `-O<level>`, in order.
std::vector<Pass> standardPasses(unsigned level);

}  // namespace sprout::codegen
