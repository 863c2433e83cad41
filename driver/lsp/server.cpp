// The protocol's life cycle. Messages are handled one at a time, and diagnostics are brought up to
// date once no further change is waiting, so fast typing costs one check.

#include "driver/lsp/server.h"

#include <set>

#include "driver/lsp/features.h"
#include "driver/lsp/line_index.h"
#include "driver/lsp/transport.h"
#include "driver/lsp/uri.h"
#include "driver/system/crash.h"
#include "driver/system/failure.h"
#include "frontend/sema/library/library_file.h"
#include "host/files/streams.h"

namespace sprout::driver::lsp {
namespace {

class Server {
 public:
  explicit Server(Invocation settings) : workspace_(std::move(settings)) {}

  int run() {
    while (const std::optional<std::string> body = transport_.receive()) {
      const Json message = Json::parse(*body, nullptr, false);
      const bool isCall =
          message.is_object() && message.contains("method") && message["method"].is_string();
      if (isCall && message["method"] == "exit") break;
      if (isCall) {
        handle(message);
      } else {
        reject(message);
      }
      if (!transport_.hasInput()) publishDiagnostics();
    }
    publishDiagnostics();
    return stage_ == Stage::ShutDown ? 0 : 1;
  }

 private:
  enum class Stage : std::uint8_t { Starting, Running, ShutDown };

  static void send(Json message) {
    message["jsonrpc"] = "2.0";
    Transport::send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  static void sendError(const Json& id, const RequestError& error) {
    send({{"id", id}, {"error", {{"code", error.code}, {"message", error.message}}}});
  }

  static void showError(std::string_view message) {
    send({{"method", "window/showMessage"}, {"params", {{"type", 1}, {"message", message}}}});
  }

  static void reject(const Json& message) {
    if (message.is_discarded()) return sendError(nullptr, {RequestError::ParseError, "not JSON"});
    if (message.contains("result") || message.contains("error")) return;
    sendError(message.contains("id") ? message["id"] : Json(),
              {RequestError::InvalidRequest, "a request needs a method"});
  }

  // Whatever goes wrong, the session goes on for as long as the editor can be reached.
  void handle(const Json& message) {
    static const Json kNoParams = Json::object();
    const std::string& method = message["method"];
    const Json& params = message.contains("params") ? message["params"] : kNoParams;
    const bool isRequest = message.contains("id");
    const auto fail = [&](const RequestError& error) {
      if (isRequest) sendError(message["id"], error);
    };
    try {
      if (isRequest) {
        publishDiagnostics();
        send({{"id", message["id"]}, {"result", respond(method, params)}});
      } else if (stage_ == Stage::Running) {
        handleNotification(method, params);
      }
    } catch (const RequestError& error) {
      fail(error);
    } catch (const Json::exception& error) {
      fail({RequestError::InvalidParams, error.what()});
    } catch (const host::StdoutError&) {
      throw;
    } catch (const host::Error& error) {
      fail({RequestError::RequestFailed, describeError(error)});
    } catch (const BadLibrary& error) {
      fail({RequestError::RequestFailed, error.what()});
    } catch (const std::exception& error) {
      reportOwnFault(error.what());
      fail({RequestError::Internal, error.what()});
    }
  }

  Json respond(const std::string& method, const Json& params) {
    if (stage_ == Stage::Starting) {
      if (method != "initialize")
        throw RequestError{RequestError::NotInitialized, "send `initialize` first"};
      stage_ = Stage::Running;
      client_ = ClientCapabilities(params);
      if (params.contains("rootUri") && params["rootUri"].is_string())
        workspace_.setFolder(pathOfUri(params["rootUri"]));
      return {{"capabilities", serverCapabilities(client_)}, {"serverInfo", {{"name", "sprout"}}}};
    }
    if (stage_ == Stage::ShutDown || method == "initialize") {
      throw RequestError{RequestError::InvalidRequest,
                         fmt::format("it is too late for `{}`", method)};
    }
    if (method == "shutdown") {
      stage_ = Stage::ShutDown;
      return nullptr;
    }
    if (std::optional<Json> result = answer(workspace_, client_, method, params))
      return std::move(*result);
    throw RequestError{RequestError::MethodNotFound, fmt::format("unknown method `{}`", method)};
  }

  void handleNotification(const std::string& method, const Json& params) {
    if (method == "textDocument/didOpen") {
      workspace_.open(params.at("textDocument").at("uri"), params.at("textDocument").at("text"));
    } else if (method == "textDocument/didChange") {
      change(pathOfUri(params.at("textDocument").at("uri")), params.at("contentChanges"));
    } else if (method == "textDocument/didClose") {
      workspace_.close(pathOfUri(params.at("textDocument").at("uri")));
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_.forgetDisk();
    } else {
      return;
    }
    isStale_ = true;
  }

  void change(const std::string& path, const Json& changes) {
    std::string* text = workspace_.edit(path);
    if (text == nullptr) return;
    for (const Json& each : changes) {
      const std::string& newText = each.at("text").get_ref<const std::string&>();
      if (!each.contains("range") || each["range"].is_null()) {
        *text = newText;
        continue;
      }
      const LineIndex lines(*text);
      const std::size_t begin = lines.offsetOf(each["range"].at("start"));
      const std::size_t end = lines.offsetOf(each["range"].at("end"));
      text->replace(begin, std::max(begin, end) - begin, newText);
    }
  }

  void publishDiagnostics() {
    if (!std::exchange(isStale_, false)) return;
    std::map<std::string, Json> byUri;
    try {
      byUri = currentDiagnostics(workspace_, client_);
    } catch (const host::Error& error) {
      return showError(describeError(error));
    } catch (const BadLibrary& error) {
      return showError(error.what());
    } catch (const std::exception& error) {
      return reportOwnFault(error.what());
    }
    for (const std::string& uri : std::exchange(withDiagnostics_, {}))
      byUri.try_emplace(uri, Json::array());
    for (const auto& [uri, diagnostics] : byUri) {
      if (!diagnostics.empty()) withDiagnostics_.insert(uri);
      send({{"method", "textDocument/publishDiagnostics"},
            {"params", {{"uri", uri}, {"diagnostics", diagnostics}}}});
    }
  }

  Transport transport_;
  Workspace workspace_;
  ClientCapabilities client_;
  Stage stage_ = Stage::Starting;
  bool isStale_ = false;
  std::set<std::string> withDiagnostics_;  // The URIs in which the editor shows some.
};

}  // namespace

int serve(Invocation settings) { return Server(std::move(settings)).run(); }

}  // namespace sprout::driver::lsp
