#pragma once

// The server's answers about the code.

#include <map>
#include <optional>
#include <string>

#include "driver/lsp/protocol.h"
#include "driver/lsp/workspace.h"

namespace sprout::driver::lsp {

Json serverCapabilities(const ClientCapabilities& client);

// Nothing for an unknown method. Throws RequestError, or a JSON error for wrong parameters.
std::optional<Json> answer(Workspace& workspace, const ClientCapabilities& client,
                           const std::string& method, const Json& params);

// By URI, for every file of every open program. A module that several programs share gets the
// diagnostics of them all, each once.
std::map<std::string, Json> currentDiagnostics(Workspace& workspace,
                                               const ClientCapabilities& client);

}  // namespace sprout::driver::lsp
