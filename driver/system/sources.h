#pragma once

// Reading stops one byte past the limit on a source file, which the parser then reports.

#include <string>

#include "frontend/base/source/module_files.h"

namespace sprout::driver {

// Throws a host::Error that names the path and the cause.
std::string readSource(const std::string& path);
// The same as a FileReader, which never throws.
FileContents tryReadSource(const std::string& path);

}  // namespace sprout::driver
