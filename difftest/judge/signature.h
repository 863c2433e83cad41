#pragma once

// A signature may end in details that tell one failure from another: an exit status, the gist of a
// message, the numbers in a crash report. A wrong program can put garbage there, and only a second
// attempt shows that. The signature of such a failure is an *outline*, which leaves the varying
// detail out and stands for any value of it:
//
//   mismatch: O2 in status, 47 against 0
//   mismatch: O2 in status

#include <optional>
#include <string>

namespace sprout::difftest {

// The fullest signature that stands for both. Nothing if they differ in more than a detail.
std::optional<std::string> commonSignature(const std::string& left, const std::string& right);

// Whether `found` is the signature `wanted`, or has it as an outline.
bool fitsSignature(const std::string& found, const std::string& wanted);

}  // namespace sprout::difftest
