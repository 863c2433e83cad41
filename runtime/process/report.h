#pragma once

// How the runtime itself writes to stderr and gives up.

#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string_view>

#include "runtime/process/failure.h"

namespace sprout::runtime {

class Decimal {
 public:
  template <class Integer>
  explicit Decimal(Integer value)
      : length_(std::to_chars(digits_, std::end(digits_), value).ptr - digits_) {}

  operator std::string_view() const { return {digits_, length_}; }

 private:
  char digits_[20];
  std::size_t length_;
};

using Pieces = std::initializer_list<std::string_view>;

// These tell of a failure. Each flushes stdout first, and ends the line.
void report(Pieces line);
[[noreturn]] void exitWith(int status, Pieces line);
[[noreturn, gnu::cold]] void panic(Site site, Pieces message);

// What follows a panic's message.
[[noreturn]] void endPanickedProgram();

}  // namespace sprout::runtime
