#pragma once

#include <string>

namespace sprout::driver::lsp {

// A URI that is not a file's, such as an unsaved buffer's, serves as its own path.
std::string pathOfUri(const std::string& uri);
std::string uriOfPath(const std::string& path);

}  // namespace sprout::driver::lsp
