#pragma once

// The tests of one root file, or the examples of a library, compiled for both engines.

#include <string>
#include <vector>

#include "driver/compile/compilation.h"
#include "driver/testing/test_runner.h"
#include "frontend/sema/resolve/items.h"

namespace sprout::driver {

struct NamedTest : sema::Test {
  std::string name;
  std::size_t position = 0;  // Among those that the suite runs.
};

class TestSuite {
 public:
  // `exampleNames` are those of the crates just before the root, each of which is one test.
  TestSuite(const Invocation& invocation, std::string namePrefix, Words exampleNames = {});

  // Selects the tests with the filter in their names. False if there were errors.
  bool compile(const std::string& filter);

  const std::vector<NamedTest>& tests() const { return tests_; }
  Compilation& compilation() { return compilation_; }
  // Returns what to show of a failure. Throws a host::Error if the machine keeps it from a verdict.
  std::optional<std::string> run(const NamedTest& test);

 private:
  std::vector<NamedTest> allTests(sema::Items& items) const;

  Invocation invocation_;
  std::string namePrefix_;
  Words exampleNames_;
  Compilation compilation_;
  std::vector<NamedTest> tests_;
  std::string executable_;
};

}  // namespace sprout::driver
