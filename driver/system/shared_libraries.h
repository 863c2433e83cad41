#pragma once

#include <span>
#include <string>
#include <vector>

namespace sprout::driver {

// The libraries of `-l`, then the maths and C libraries. Every command loads them, so that all give
// one verdict on a missing symbol. They stay loaded.
class SharedLibraries {
 public:
  // Looks in `folders` first, then where the system does. Throws a Failure.
  SharedLibraries(std::span<const std::string> names, std::span<const std::string> folders);

  // Null if none of them has the symbol.
  void* find(const std::string& symbol) const;
  // The absolute paths of those that were named.
  const std::vector<std::string>& paths() const { return paths_; }

 private:
  std::vector<void*> handles_;
  std::vector<std::string> paths_;
};

}  // namespace sprout::driver
