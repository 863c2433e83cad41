#include "driver/system/shared_libraries.h"

#include <filesystem>

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

#include "host/error.h"

namespace sprout::driver {
namespace {

std::string locateLibrary(const std::string& name, std::span<const std::string> folders) {
  std::string file = "lib" + name + ".so";
  for (const std::string& folder : folders) {
    const std::filesystem::path path =
        std::filesystem::absolute(std::filesystem::path(folder) / file).lexically_normal();
    if (std::error_code unreadable; std::filesystem::exists(path, unreadable)) return path;
  }
  return file;
}

}  // namespace

SharedLibraries::SharedLibraries(std::span<const std::string> names,
                                 std::span<const std::string> folders) {
  for (const std::string& name : names) {
    if (name == "c" || name == "m") continue;
    void* handle = dlopen(locateLibrary(name, folders).c_str(), RTLD_NOW | RTLD_GLOBAL);
    if (handle == nullptr) host::fail("cannot load the library `{}`: {}", name, dlerror());
    link_map* loaded = nullptr;
    dlinfo(handle, RTLD_DI_LINKMAP, &loaded);
    handles_.push_back(handle);
    paths_.emplace_back(loaded->l_name);
  }
}

void* SharedLibraries::find(const std::string& symbol) const {
  if (symbol.find('\0') != std::string::npos) return nullptr;
  if (const auto found = defined_.find(symbol); found != defined_.end()) return found->second;
  for (void* handle : handles_) {
    if (void* address = dlsym(handle, symbol.c_str())) return address;
  }
  // The maths library brings the C library with it.
  return dlsym(dlopen(LIBM_SO, RTLD_NOW), symbol.c_str());
}

}  // namespace sprout::driver
