#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace sprout::driver::lsp {

using Json = nlohmann::json;

// The answer to a request that cannot be met.
struct RequestError {
  enum Code : int {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    NotInitialized = -32002,
    RequestFailed = -32803,
  };

  Code code;
  std::string message;
};

// The later additions to the protocol that an editor has said it understands. It gets no others.
struct ClientCapabilities {
  ClientCapabilities() = default;
  // Takes the parameters of `initialize`.
  explicit ClientCapabilities(const Json& params);

  bool prefersMarkdown = false;
  bool codeActions = false;
  bool nestedSymbols = false;
  bool relatedInformation = false;
  bool laterSymbolKinds = false;
  bool laterCompletionKinds = false;
};

}  // namespace sprout::driver::lsp
