#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace sprout::host {

// A program may have taken away the permissions that removing its files needs.
std::error_code removeEvenIfProtected(const std::filesystem::path& path);

// A new folder, removed with all that it holds.
class TemporaryFolder {
 public:
  static constexpr std::string_view kRandomPart = "XXXXXX";

  // Its name is `prefix` and a random part.
  TemporaryFolder(const std::string& parent, std::string_view prefix);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const {
    return std::filesystem::path(path_) / name;
  }

 private:
  std::string path_;
};

}  // namespace sprout::host
