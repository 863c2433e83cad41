#pragma once

// The files of git dependencies. Each commit has a folder in the cache, with a digest of its files,
// so that a damaged one is fetched again.

#include <filesystem>
#include <string>

#include "driver/project/manifest.h"

namespace sprout::driver {

struct Checkout {
  std::string commit;
  std::filesystem::path folder;
};

struct CheckoutRequest {
  const Dependency& dependency;
  std::string commit;                 // Empty for the one that the source now names.
  std::filesystem::path topFolder;    // A relative URL counts from here.
  std::filesystem::path spareFolder;  // Serves if the cache cannot be written.
};

// Neither path may hold a link. An empty folder has every path within it.
bool isWithin(const std::filesystem::path& folder, const std::filesystem::path& path);

// Runs git only if the commit is unknown or its files are missing. Throws an ErrorInFile.
Checkout checkOut(const CheckoutRequest& request);

}  // namespace sprout::driver
