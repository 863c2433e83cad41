#include <fmt/core.h>

#include "difftest/cli/verbs.h"
#include "difftest/generate/generate.h"
#include "difftest/support/error.h"
#include "host/files/streams.h"

namespace sprout::difftest {

int genVerb(Options& options) {
  std::optional<std::uint64_t> seed;
  unsigned lines = kDefaultProgramLines;
  options.value("seed", "S", seed, "the same seed gives the same program on any machine");
  options.value("lines", "N", lines, fmt::format("about how long (default {})", lines));
  bool interop = false;
  options.flag("interop", interop,
               "as `fuzz --interop` does; that writes the primitives.json it needs");
  const Words operands = options.parse();
  if (!operands.empty()) refuse("`gen` takes no `{}`; see --help", operands.front());
  if (!seed) refuse("say which program to print, with --seed S");
  if (lines > kMaxProgramLines) refuse("--lines may be at most {}", kMaxProgramLines);
  host::writeStdout(generateProgram(*seed, static_cast<int>(lines),
                                    interop ? Dialect::Interop : Dialect::Standalone));
  return kAllPassed;
}

}  // namespace sprout::difftest
