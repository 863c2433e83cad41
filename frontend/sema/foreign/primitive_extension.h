#pragma once

// Extension types: primitives that a domain adds without changing the compiler. Their values are
// bytes that only C functions make and read.

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sprout {

struct PrimitiveExtension {
  std::string name;
  std::optional<std::uint64_t> size;   // Unset: the value is a pointer-sized handle.
  std::optional<std::uint64_t> align;  // Unset: 8 for a handle, else 1.
  bool isCopy = true;
  bool allowZst = false;
  std::string onDrop;  // The C function `void (void *)` that ends a value; empty for none.
};

// Its message names the entry and the cause.
class BadPrimitive : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Reads the JSON of a `--primitives` file. Throws BadPrimitive.
std::vector<PrimitiveExtension> parsePrimitives(std::string_view json);

}  // namespace sprout
