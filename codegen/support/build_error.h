#pragma once

#include <stdexcept>

namespace sprout::codegen {

// A cause outside the toolchain, such as an unknown processor or a C library that is missing.
// A fault in the backend itself is an InternalError.
class BuildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sprout::codegen
