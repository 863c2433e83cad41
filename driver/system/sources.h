#pragma once

// Reading stops one byte past the limit on a source file, which the parser then reports.

#include <string>

#include "frontend/base/source/module_files.h"
#include "frontend/base/support/digest.h"

namespace sprout::driver {

// Throws a host::Error that names the path and the cause.
std::string readSource(const std::string& path);
// The same as a FileReader, which never throws.
FileContents tryReadSource(const std::string& path);

using sprout::digestOf;
// It differs from that of any text if there is none.
Digest digestOf(const FileContents& contents);

// A script is often installed as a symbolic link, and its modules stay beside the real file.
Crate withModulesBesideScript(Crate crate, std::string_view text);

}  // namespace sprout::driver
