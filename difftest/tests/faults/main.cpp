// One executable is both `sprout` and `difftest`, by the name that it is started under.

#include "difftest/cli/verbs.h"
#include "difftest/tests/faults/fault.h"
#include "driver/command.h"

int main(int argc, char** argv) {
  if (std::string_view(argv[0]).ends_with("sprout")) return sprout::driver::runCommand(argc, argv);
  if (argc > 1 && std::string_view(argv[1]) == "survey") {
    return sprout::faults::runSurvey({argv + 2, argv + argc});
  }
  return sprout::difftest::runDifftest({argv + 1, argv + argc});
}
