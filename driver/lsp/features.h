#pragma once

// The server's answers about the code.

#include <map>
#include <optional>
#include <string>

#include "driver/lsp/protocol.h"
#include "driver/lsp/workspace.h"

namespace sprout::driver::lsp {

Json capabilities();

// Nothing for an unknown method. Throws RequestError, or a JSON error for wrong parameters.
std::optional<Json> answer(Workspace& workspace, const std::string& method, const Json& params);

// By URI, for every file of every open program.
std::map<std::string, Json> currentDiagnostics(Workspace& workspace);

}  // namespace sprout::driver::lsp
