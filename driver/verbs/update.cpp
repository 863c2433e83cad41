#include "driver/cli/verbs.h"
#include "driver/project/project.h"

namespace sprout::driver {

int updateVerb(const Invocation& invocation) {
  const auto folder = findProjectFolder();
  if (!folder) throw host::UsageError("there is no sprout.toml in this folder or one above");
  findPackages(*folder, {.updated = invocation.paths.empty() ? "" : invocation.paths.front()});
  return kSuccess;
}

}  // namespace sprout::driver
