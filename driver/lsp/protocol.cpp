#include "driver/lsp/protocol.h"

namespace sprout::driver::lsp {

ClientCapabilities::ClientCapabilities(const Json& params) {
  const auto find = [&](const std::string& path) {
    const Json::json_pointer pointer("/capabilities/textDocument/" + path);
    return params.contains(pointer) ? params[pointer] : Json();
  };
  prefersMarkdown = find("hover/contentFormat/0") == "markdown";
  codeActions = find("codeAction/codeActionLiteralSupport").is_object();
  nestedSymbols = find("documentSymbol/hierarchicalDocumentSymbolSupport") == true;
  relatedInformation = find("publishDiagnostics/relatedInformation") == true;
  // An editor that lists its kinds promises to cope with those that are not on the list.
  laterSymbolKinds = find("documentSymbol/symbolKind/valueSet").is_array();
  laterCompletionKinds = find("completion/completionItemKind/valueSet").is_array();
}

}  // namespace sprout::driver::lsp
