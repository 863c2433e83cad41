#pragma once

// A signature may quote an engine's message, to tell one crash from another. These functions take
// out of a message what varies between two runs, or between a program and its reduced form.

#include <string>
#include <string_view>

namespace sprout::difftest {

// The first line, without paths, file names, quoted names and words that hold a digit.
std::string gistOf(std::string_view message);

// The same for a compiler's output, from its first `error` on.
std::string gistOfFirstError(std::string_view output);

// The user chose what a `crash` pattern captures, so that loses only temporary paths, addresses and
// the name of the case's file.
std::string gistOfCapture(std::string_view capture, const std::string& file);

}  // namespace sprout::difftest
