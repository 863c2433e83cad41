#include "driver/cache/cache.h"
#include "driver/cli/verbs.h"
#include "driver/project/project.h"
#include "host/projects.h"

namespace sprout::driver {

int cleanVerb(const Invocation& /*invocation*/) {
  namespace fs = std::filesystem;
  // The folder itself stays, as it may be a link or a mount.
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(cacheFolder(), absent))
    fs::remove_all(entry);
  if (const auto project = findProjectFolder()) fs::remove_all(*project / host::kTargetFolder);
  return kSuccess;
}

}  // namespace sprout::driver
