#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace sprout::interp {

enum class Mode : std::uint8_t {
  Fast,
  // General nodes only, no inlining, and a copy wherever the IR would move: it checks the rest.
  Plain,
};

// Gives the address of a C function.
using SymbolFinder = std::function<void*(const std::string& symbol)>;

}  // namespace sprout::interp
