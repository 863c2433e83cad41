#pragma once

#include "difftest/tests/sandbox.h"

namespace sprout::driver {

using difftest::Ran;

// Runs the real `sprout` command from a shell, as a user would.
class Command : public difftest::Sandbox {
 protected:
  // Returns stdout.
  std::string succeeds(const std::string& script) const {
    const Ran ran = shell(script);
    EXPECT_EQ(ran.status, 0) << script << '\n' << ran.err;
    return ran.out;
  }
  // Returns stderr.
  std::string fails(int status, const std::string& script) const {
    const Ran ran = shell(script);
    EXPECT_EQ(ran.status, status) << script << '\n' << ran.err;
    EXPECT_EQ(ran.out, "") << script;
    return ran.err;
  }
};

}  // namespace sprout::driver
