#include "driver/lsp/features.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "driver/lsp/query/hints.h"
#include "driver/lsp/translator.h"
#include "driver/lsp/uri.h"
#include "frontend/syntax/format/formatter.h"

namespace sprout::driver::lsp {
namespace {

// More would only slow the editor down.
constexpr std::size_t kMostDiagnosticsInFile = 1000;

// A JSON array without repeats, for answers to which several programs contribute.
class UniqueList {
 public:
  void add(const Json& item) {
    if (seen_.insert(item).second) items_.push_back(item);
  }
  const Json& items() const { return items_; }

 private:
  Json items_ = Json::array();
  std::set<Json> seen_;
};

std::map<std::string, Json> itemsByUri(const std::map<std::string, UniqueList>& lists) {
  std::map<std::string, Json> items;
  for (const auto& [uri, list] : lists) items.emplace(uri, list.items());
  return items;
}

// A question about one file.
class Request {
 public:
  Request(Workspace& workspace, const ClientCapabilities& client, const Json& params)
      : workspace_(workspace),
        client_(client),
        params_(params),
        path_(pathOfUri(params.at("textDocument").at("uri"))),
        program_(*workspace.programsWith(path_).front()),
        analysis_(program_.analysis),
        file_(*analysis_.findFile(path_)),
        source_(analysis_.sources().file(file_.id)),
        translator_(workspace, client, analysis_) {}

  Json hover() {
    const query::Mention* mention = program_.mentions().at(cursor());
    if (mention == nullptr) return nullptr;
    std::string text = signatureOf(analysis_, mention->entity);
    if (client_.prefersMarkdown) text = fmt::format("```sprout\n{}\n```", text);
    if (const std::string doc = documentationOf(analysis_, mention->entity); !doc.empty())
      text += "\n\n" + doc;
    const char* kind = client_.prefersMarkdown ? "markdown" : "plaintext";
    return {{"contents", {{"kind", kind}, {"value", text}}},
            {"range", translator_.range(mention->span)}};
  }

  Json definition() {
    const query::Mention* mention = program_.mentions().at(cursor());
    if (mention == nullptr || !translator_.canShow(mention->definition)) return nullptr;
    return translator_.location(mention->definition);
  }

  Json references() {
    const query::Mention* chosen = program_.mentions().at(cursor());
    if (chosen == nullptr) return nullptr;
    const bool withDefinition = params_.value("/context/includeDeclaration"_json_pointer, true);
    UniqueList locations;
    for (const auto& [program, linked] : workspace_.linkedMentions({&program_, chosen})) {
      Translator translator(workspace_, client_, program->analysis);
      for (const query::Mention* mention : program->mentions().of(linked->definition)) {
        if (withDefinition || mention->span != mention->definition)
          locations.add(translator.location(mention->span));
      }
    }
    return locations.items();
  }

  Json rename() {
    const query::Mention* chosen = program_.mentions().at(cursor());
    if (chosen == nullptr)
      throw RequestError{RequestError::RequestFailed, "there is no name here to rename"};
    std::map<std::string, UniqueList> changes;
    for (const auto& [program, mention] : workspace_.linkedMentions({&program_, chosen})) {
      const auto result =
          query::rename(program->analysis, program->mentions(), *mention, params_.at("newName"));
      if (const auto* refusal = std::get_if<query::Refusal>(&result)) {
        const std::string where =
            program == &program_ ? "" : fmt::format("in {}, ", program->analysis.project().root());
        throw RequestError{RequestError::RequestFailed, where + refusal->reason};
      }
      Translator translator(workspace_, client_, program->analysis);
      for (const Edit& edit : std::get<0>(result)) {
        const std::string uri = translator.uriOf(edit.span);
        if (workspace_.isFetched(pathOfUri(uri)))
          throw RequestError{RequestError::RequestFailed, "this name belongs to a git dependency"};
        changes[uri].add(translator.textEdit(edit));
      }
    }
    return {{"changes", itemsByUri(changes)}};
  }

  Json completion() {
    Json items = Json::array();
    for (const query::Completion& each :
         query::complete(analysis_.project(), path_, cursor() - source_.start)) {
      items.push_back(translator_.completionItem(each));
    }
    return items;
  }

  Json signatureHelp() {
    const auto help = query::helpWithCall(analysis_, program_.mentions(), file_.id, cursor());
    if (!help) return nullptr;
    Json parameters = Json::array();
    for (const std::string& label : help->parameters) parameters.push_back({{"label", label}});
    const Json signature = {{"label", help->signature},
                            {"documentation", help->documentation},
                            {"parameters", parameters}};
    return {{"signatures", Json::array({signature})},
            {"activeSignature", 0},
            {"activeParameter", help->active}};
  }

  Json inlayHint() {
    constexpr int kTypeHint = 1;
    const Span asked{translator_.offsetOf(file_.id, params_.at("range").at("start")),
                     translator_.offsetOf(file_.id, params_.at("range").at("end"))};
    Json hints = Json::array();
    for (const auto& [name, type] : query::typeHints(analysis_, program_.mentions(), asked)) {
      hints.push_back({{"position", translator_.range(name)["end"]},
                       {"label", ": " + type},
                       {"kind", kTypeHint}});
    }
    return hints;
  }

  Json implementation() {
    const query::Mention* chosen = program_.mentions().at(cursor());
    if (chosen == nullptr) return nullptr;
    UniqueList locations;
    for (const auto& [program, linked] : workspace_.linkedMentions({&program_, chosen})) {
      Translator translator(workspace_, client_, program->analysis);
      for (const Span span : query::implementationsOf(program->analysis, linked->entity)) {
        if (translator.canShow(span)) locations.add(translator.location(span));
      }
    }
    return locations.items();
  }

  Json documentSymbol() {
    return translator_.symbols(query::outline(file_.items, analysis_.sources()));
  }

  Json formatting() {
    Diagnostics syntaxErrors;
    const std::optional<std::string> formatted =
        syntax::formatFile(analysis_.sources(), file_.id, syntaxErrors);
    if (!formatted || *formatted == source_.text) return Json::array();
    const Span whole{source_.start, static_cast<SourceOffset>(source_.start + source_.text.size())};
    return Json::array({translator_.textEdit({whole, *formatted})});
  }

  // The edits that diagnostics suggest.
  Json codeAction() {
    const Json only = params_.value("/context/only"_json_pointer, Json());
    const bool wantsFixes =
        only.empty() || std::ranges::any_of(only, [](const Json& kind) {
          return kind == "quickfix" || kind.get_ref<const std::string&>().empty();
        });
    UniqueList actions;
    if (client_.codeActions && wantsFixes) {
      for (const Program* program : workspace_.programsWith(path_))
        addQuickFixes(program->analysis, actions);
    }
    return actions.items();
  }

 private:
  SourceOffset cursor() { return translator_.offsetOf(file_.id, params_.at("position")); }

  void addQuickFixes(const query::Analysis& analysis, UniqueList& actions) const {
    Translator translator(workspace_, client_, analysis);
    const FileId file = analysis.findFile(path_)->id;
    const Span asked{translator.offsetOf(file, params_.at("range").at("start")),
                     translator.offsetOf(file, params_.at("range").at("end"))};
    for (const Diagnostic* each : analysis.diagnostics()) {
      if (each->span.end < asked.begin || each->span.begin > asked.end) continue;
      for (const auto& [text, edits] : each->suggestions) {
        if (edits.empty() || !translator.canShow(edits.front().span)) continue;
        actions.add({{"title", text},
                     {"kind", "quickfix"},
                     {"diagnostics", Json::array({translator.diagnostic(*each)})},
                     {"edit", {{"changes", translator.changes(edits)}}}});
      }
    }
  }

  Workspace& workspace_;
  const ClientCapabilities& client_;
  const Json& params_;
  std::string path_;
  Program& program_;
  query::Analysis& analysis_;
  const query::Analysis::File& file_;
  const SourceFile& source_;
  Translator translator_;
};

// Those whose names hold the letters of the query in their order, in either case.
Json workspaceSymbols(Workspace& workspace, const ClientCapabilities& client,
                      const std::string& query) {
  const auto matches = [&](const std::string& name) {
    auto wanted = query.begin();
    for (const unsigned char letter : name) {
      if (wanted != query.end() &&
          std::tolower(letter) == std::tolower(static_cast<unsigned char>(*wanted)))
        ++wanted;
    }
    return wanted == query.end() && !name.starts_with("impl ");
  };
  UniqueList found;
  for (const Program* program : workspace.allPrograms()) {
    Translator translator(workspace, client, program->analysis);
    for (const query::Analysis::File& file : program->analysis.files()) {
      Json symbols = Json::array();
      translator.addFlatSymbols(query::outline(file.items, program->analysis.sources()), "",
                                symbols);
      for (const Json& symbol : symbols) {
        if (matches(symbol["name"])) found.add(symbol);
      }
    }
  }
  return found.items();
}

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
    {"textDocument/signatureHelp", "signatureHelpProvider", &Request::signatureHelp},
    {"textDocument/inlayHint", "inlayHintProvider", &Request::inlayHint},
    {"textDocument/implementation", "implementationProvider", &Request::implementation},
    {"textDocument/documentSymbol", "documentSymbolProvider", &Request::documentSymbol},
    {"textDocument/formatting", "documentFormattingProvider", &Request::formatting},
    {"textDocument/codeAction", "codeActionProvider", &Request::codeAction},
};

}  // namespace

Json serverCapabilities(const ClientCapabilities& client) {
  constexpr int kIncrementalChanges = 2;
  Json all = {
      {"textDocumentSync", {{"openClose", true}, {"change", kIncrementalChanges}, {"save", true}}}};
  for (const Feature& feature : kFeatures) all[feature.capability] = true;
  all["completionProvider"] = {{"triggerCharacters", Json::array({".", ":"})}};
  all["signatureHelpProvider"] = {{"triggerCharacters", Json::array({"(", ","})}};
  all["workspaceSymbolProvider"] = true;
  all["codeActionProvider"] = client.codeActions;
  return all;
}

std::optional<Json> answer(Workspace& workspace, const ClientCapabilities& client,
                           const std::string& method, const Json& params) {
  if (method == "workspace/symbol")
    return std::optional<Json>(std::in_place,
                               workspaceSymbols(workspace, client, params.at("query")));
  const Feature* feature = std::ranges::find(kFeatures, method, &Feature::method);
  if (feature == std::end(kFeatures)) return std::nullopt;
  Request request(workspace, client, params);
  return std::optional<Json>(std::in_place, (request.*feature->answer)());
}

std::map<std::string, Json> currentDiagnostics(Workspace& workspace,
                                               const ClientCapabilities& client) {
  std::map<std::string, UniqueList> byUri;
  for (const Program* program : workspace.openPrograms()) {
    Translator translator(workspace, client, program->analysis);
    const auto files = program->analysis.files();
    for (const query::Analysis::File& file : files) byUri.try_emplace(translator.uriOf(file.id));
    for (const Diagnostic* each : program->analysis.diagnostics()) {
      UniqueList& list = byUri[translator.canShow(each->span)
                                   ? translator.uriOf(each->span)
                                   : workspace.uriOf(program->analysis.project().root())];
      if (list.items().size() < kMostDiagnosticsInFile) list.add(translator.diagnostic(*each));
    }
  }
  return itemsByUri(byUri);
}

}  // namespace sprout::driver::lsp
