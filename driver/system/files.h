#pragma once

// Unless it says otherwise, a function here throws a Failure that names the path and the cause.

#include <span>
#include <string>
#include <string_view>

#include <sys/types.h>

#include "frontend/base/source/module_files.h"

namespace sprout::driver {

// Never throws. Stops one byte past the limit on a source file, which the parser then reports.
FileContents tryReadSource(const std::string& path);
std::string readSource(const std::string& path);

// Whether both exist and are one file, by whatever names.
bool isSameFile(const std::string& first, const std::string& second);

inline constexpr mode_t kTextPermissions = 0666;
inline constexpr mode_t kProgramPermissions = 0777;
// The permissions that the umask leaves of `wanted`.
mode_t newFilePermissions(mode_t wanted);

// In one step, so that a failure or an interruption leaves what was there. A symbolic link is
// followed, and a device or a pipe is simply written to.
void replaceFile(const std::string& path, std::string_view bytes, mode_t permissions);
// The same for an existing file that its owner may write; it keeps its permissions.
void rewriteFile(const std::string& path, std::string_view bytes);

void writeStdout(std::string_view bytes);
// Never throws, and is safe in a signal handler.
void writeStderr(std::string_view bytes);

// Replaces this process with the executable in `image`, which never touches a disk.
[[noreturn]] void executeImage(std::string_view image, const std::string& name,
                               std::span<const std::string> arguments);

}  // namespace sprout::driver
