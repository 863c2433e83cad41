#include "driver/system/execute.h"

#include <vector>

#include <sys/mman.h>
#include <unistd.h>

#include "frontend/base/support/file_descriptor.h"
#include "host/error.h"

namespace sprout::driver {

void executeImage(std::string_view image, const std::string& name,
                  std::span<const std::string> arguments) {
  std::vector<const char*> words{name.c_str()};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);
  const FileDescriptor file(memfd_create("sprout", MFD_CLOEXEC));
  if (file.isOpen() && file.write(image))
    fexecve(file.number(), const_cast<char**>(words.data()), environ);
  host::failWithErrno(fmt::format("cannot start `{}`", name));
}

}  // namespace sprout::driver
