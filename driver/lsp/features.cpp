#include "driver/lsp/features.h"

#include <algorithm>

#include "driver/lsp/uri.h"
#include "frontend/syntax/format/formatter.h"

namespace sprout::driver::lsp {
namespace {

// More would only slow the editor down.
constexpr std::size_t kMostDiagnosticsInFile = 1000;

// A program, with the means to speak of its places.
class Places {
 public:
  Places(const Workspace& workspace, Program& program)
      : program_(program), sources_(program.analysis.program().sources), workspace_(workspace) {}

  // A library is in no file that an editor could open.
  bool canShow(Span span) const { return program_.analysis.fileOf(span) != nullptr; }
  std::string uriOf(FileId file) const { return workspace_.uriOf(sources_.file(file).path); }
  std::string uriOf(Span span) const { return uriOf(sources_.fileAt(span.begin)); }
  Json location(Span span) const {
    return {{"uri", uriOf(span)}, {"range", toRange(span, sources_)}};
  }

  Json workspaceEdit(const std::vector<Edit>& edits) const {
    Json changes = Json::object();
    for (const Edit& edit : edits) changes[uriOf(edit.span)].push_back(toTextEdit(edit, sources_));
    return {{"changes", changes}};
  }

  Json diagnostic(const Diagnostic& diagnostic) const {
    Json result = toDiagnostic(diagnostic, sources_);
    for (const auto& [span, text] : diagnostic.labels) {
      if (span == diagnostic.span || !canShow(span)) continue;
      result["relatedInformation"].push_back({{"location", location(span)}, {"message", text}});
    }
    return result;
  }

 protected:
  Program& program_;
  const SourceMap& sources_;

 private:
  const Workspace& workspace_;
};

// A question about one file.
class Request : Places {
 public:
  Request(Workspace& workspace, const std::string& path, const Json& params)
      : Places(workspace, workspace.programOf(path)),
        analysis_(program_.analysis),
        file_(*analysis_.findFile(path)),
        source_(sources_.file(file_.id)),
        params_(params) {}

  Json hover() {
    const query::Mention* mention = mentionAtCursor();
    if (mention == nullptr) return nullptr;
    std::string text = fmt::format("```sprout\n{}\n```", signatureOf(analysis_, mention->entity));
    if (const std::string doc = documentationOf(analysis_, mention->entity); !doc.empty())
      text += "\n\n" + doc;
    return {{"contents", {{"kind", "markdown"}, {"value", text}}},
            {"range", toRange(mention->span, sources_)}};
  }

  Json definition() {
    const query::Mention* mention = mentionAtCursor();
    return mention != nullptr && canShow(mention->definition) ? location(mention->definition)
                                                              : Json();
  }

  Json references() {
    const query::Mention* chosen = mentionAtCursor();
    if (chosen == nullptr) return nullptr;
    const bool withDefinition = params_.value("/context/includeDeclaration"_json_pointer, true);
    Json locations = Json::array();
    for (const query::Mention* mention : program_.mentions().of(chosen->definition)) {
      if (withDefinition || mention->span != mention->definition)
        locations.push_back(location(mention->span));
    }
    return locations;
  }

  Json rename() {
    const auto result = query::rename(analysis_, program_.mentions(),
                                      offsetOf(params_.at("position")), params_.at("newName"));
    if (const auto* refusal = std::get_if<query::Refusal>(&result)) {
      throw RequestError{RequestError::RequestFailed, refusal->reason};
    }
    return workspaceEdit(std::get<0>(result));
  }

  Json completion() {
    Json items = Json::array();
    const std::size_t cursor = byteOffset(source_.text, params_.at("position"));
    for (const query::Completion& each :
         query::complete(analysis_.project(), source_.path, cursor)) {
      items.push_back(toCompletionItem(each));
    }
    return items;
  }

  Json documentSymbol() {
    return toDocumentSymbols(query::outline(file_.items, sources_), sources_);
  }

  Json formatting() {
    Diagnostics syntaxErrors;
    const std::optional<std::string> formatted =
        syntax::formatFile(sources_, file_.id, syntaxErrors);
    if (!formatted || *formatted == source_.text) return Json::array();
    const Span whole{source_.start, static_cast<SourceOffset>(source_.start + source_.text.size())};
    return Json::array({toTextEdit({whole, *formatted}, sources_)});
  }

  // The edits that diagnostics suggest.
  Json codeAction() {
    const Span asked{offsetOf(params_.at("range").at("start")),
                     offsetOf(params_.at("range").at("end"))};
    Json actions = Json::array();
    for (const Diagnostic* each : analysis_.diagnostics()) {
      if (each->span.end < asked.begin || each->span.begin > asked.end) continue;
      for (const auto& [text, edits] : each->suggestions) {
        if (edits.empty() || !canShow(edits.front().span)) continue;
        actions.push_back({{"title", text},
                           {"kind", "quickfix"},
                           {"diagnostics", Json::array({diagnostic(*each)})},
                           {"edit", workspaceEdit(edits)}});
      }
    }
    return actions;
  }

 private:
  SourceOffset offsetOf(const Json& position) const {
    return source_.start + byteOffset(source_.text, position);
  }
  const query::Mention* mentionAtCursor() {
    return program_.mentions().at(offsetOf(params_.at("position")));
  }

  query::Analysis& analysis_;
  const query::Analysis::File& file_;
  const SourceFile& source_;
  const Json& params_;
};

struct Feature {
  std::string_view method;
  const char* capability;
  Json (Request::*answer)();
};

constexpr Feature kFeatures[] = {
    {"textDocument/hover", "hoverProvider", &Request::hover},
    {"textDocument/definition", "definitionProvider", &Request::definition},
    {"textDocument/references", "referencesProvider", &Request::references},
    {"textDocument/rename", "renameProvider", &Request::rename},
    {"textDocument/completion", "completionProvider", &Request::completion},
    {"textDocument/documentSymbol", "documentSymbolProvider", &Request::documentSymbol},
    {"textDocument/formatting", "documentFormattingProvider", &Request::formatting},
    {"textDocument/codeAction", "codeActionProvider", &Request::codeAction},
};

}  // namespace

Json capabilities() {
  constexpr int kIncrementalChanges = 2;
  Json all = {
      {"textDocumentSync", {{"openClose", true}, {"change", kIncrementalChanges}, {"save", true}}}};
  for (const Feature& feature : kFeatures) all[feature.capability] = true;
  all["completionProvider"] = {{"triggerCharacters", Json::array({".", ":"})}};
  return all;
}

std::optional<Json> answer(Workspace& workspace, const std::string& method, const Json& params) {
  const Feature* feature = std::ranges::find(kFeatures, method, &Feature::method);
  if (feature == std::end(kFeatures)) return std::nullopt;
  Request request(workspace, pathOfUri(params.at("textDocument").at("uri")), params);
  return std::optional<Json>(std::in_place, (request.*feature->answer)());
}

std::map<std::string, Json> currentDiagnostics(Workspace& workspace) {
  std::map<std::string, Json> byUri;
  for (Program* program : workspace.programs()) {
    const Places places(workspace, *program);
    const auto files = program->analysis.files();
    for (const query::Analysis::File& file : files) byUri[places.uriOf(file.id)] = Json::array();
    for (const Diagnostic* each : program->analysis.diagnostics()) {
      Diagnostic shown = *each;
      if (!places.canShow(shown.span)) shown.span = {};
      Json& list = byUri[shown.span ? places.uriOf(shown.span) : places.uriOf(files.front().id)];
      if (list.size() < kMostDiagnosticsInFile) list.push_back(places.diagnostic(shown));
    }
  }
  return byUri;
}

}  // namespace sprout::driver::lsp
