#pragma once

// What the compiler, the runtime and the tools that judge their results must agree on. It includes
// nothing of ours, so every layer may include it.

#include <cstdint>
#include <string_view>

namespace sprout {

// A counted word (ir/layout/layout.h) is an address from here up, and just a number below.
inline constexpr std::uint64_t kFirstAddress = 65536;

// Exit statuses.
inline constexpr int kFaultStatus = 70;  // A fault in the toolchain itself.
inline constexpr int kPanicStatus = 101;
inline constexpr int kFatalStatus = 102;  // Out of stack or memory, or output that was lost.
inline constexpr int kLeakStatus = 103;

// The messages of the built-in panics, which are the same when a constant is evaluated.
inline constexpr std::string_view kOverflowMessage = "integer overflow";
inline constexpr std::string_view kDivisionByZeroMessage = "division by zero";
inline constexpr std::string_view kShiftMessage = "shift out of range";
inline constexpr std::string_view kNegativeLengthMessage = "negative length";
// Follows the index or the range, and is followed by the length.
inline constexpr std::string_view kOutOfBoundsMessage = " out of bounds for length ";

}  // namespace sprout
