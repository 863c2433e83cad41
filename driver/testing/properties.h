#pragma once

// Runs a test with parameters, and shrinks a failure. runtime/std/property.spr is the other side.

#include <cstdint>
#include <string>
#include <vector>

#include "driver/testing/test_runner.h"

namespace sprout::driver {

using Choices = std::vector<std::uint64_t>;

// Makes the sequence shorter and its numbers smaller, for as long as it still `fails`.
Choices shrinkChoices(Choices choices, const std::function<bool(const Choices&)>& fails);

// Like runTest.
std::optional<std::string> runProperty(const TestJob& job,
                                       const std::vector<std::string>& parameters,
                                       std::uint64_t seed);

}  // namespace sprout::driver
