#include "host/files/temporary_folder.h"

#include <cstdlib>
#include <tuple>

#include "host/error.h"

namespace sprout::host {

namespace fs = std::filesystem;

std::error_code removeEvenIfProtected(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (error != std::errc::permission_denied || !fs::is_directory(fs::symlink_status(path, error)))
    return error;
  fs::permissions(path, fs::perms::owner_all, error);
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error))
    std::ignore = removeEvenIfProtected(entry);
  fs::remove(path, error);
  return error;
}

TemporaryFolder::TemporaryFolder(const std::string& parent, std::string_view prefix)
    : path_(fs::path(parent) / prefix) {
  path_ += kRandomPart;
  if (mkdtemp(path_.data()) == nullptr)
    failWithErrno("cannot make a temporary folder in " + parent);
  path_ = fs::canonical(path_);
}

TemporaryFolder::~TemporaryFolder() { std::ignore = removeEvenIfProtected(path_); }

}  // namespace sprout::host
