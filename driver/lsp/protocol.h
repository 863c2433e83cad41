#pragma once

// Between the frontend's values and the protocol's, whose positions count UTF-16 units from 0.

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "driver/lsp/query/completion.h"
#include "driver/lsp/query/mentions.h"
#include "driver/lsp/query/outline.h"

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

// A position past the end of its line or of the text means that end.
std::size_t byteOffset(std::string_view text, const Json& position);

Json toRange(Span span, const SourceMap& sources);
Json toTextEdit(const Edit& edit, const SourceMap& sources);
Json toCompletionItem(const query::Completion& completion);
Json toDocumentSymbols(const std::vector<query::OutlineEntry>& entries, const SourceMap& sources);
// Without its labels in other places, which need URIs.
Json toDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources);

}  // namespace sprout::driver::lsp
