#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sprout::driver {

// The libraries of `-l`, then the maths and C libraries. Every command loads them, so that all give
// one verdict on a missing symbol. They stay loaded.
class SharedLibraries {
 public:
  // Looks in `folders` first, then where the system does. Throws a host::Error.
  SharedLibraries(std::span<const std::string> names, std::span<const std::string> folders);

  // Adds a function of this process, which is found before those of the libraries.
  void define(std::string_view symbol, void* address) { defined_.emplace(symbol, address); }
  // Null if none of them has the symbol.
  void* find(const std::string& symbol) const;
  // The absolute paths of those that were named.
  const std::vector<std::string>& paths() const { return paths_; }

 private:
  std::map<std::string, void*> defined_;
  std::vector<void*> handles_;
  std::vector<std::string> paths_;
};

}  // namespace sprout::driver
