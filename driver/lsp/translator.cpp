#include "driver/lsp/translator.h"

#include "frontend/base/diagnostics/render/render.h"
#include "frontend/base/source/utf8.h"

namespace sprout::driver::lsp {
namespace {

// One of the protocol's numbers for a kind, and the nearest that its first version had.
struct KindNumber {
  int latest;
  int original = latest;

  int choose(bool knowsLatest) const { return knowsLatest ? latest : original; }
};

struct KindNumbers {
  KindNumber completion;  // CompletionItemKind.
  KindNumber symbol;      // SymbolKind.
};

KindNumbers numbersOf(query::EntityKind kind) {
  using enum query::EntityKind;
  switch (kind) {
    case Module: return {{9}, {2}};
    case Struct: return {{22, 7}, {23, 5}};
    case Enum: return {{13}, {10}};
    case Variant: return {{20, 12}, {22, 14}};
    case Field: return {{5}, {8}};
    case Trait: return {{8}, {11}};
    case Type: return {{25, 7}, {26, 5}};
    case Function: return {{3}, {12}};
    case Method: return {{2}, {6}};
    case Constant: return {{21, 12}, {14}};
    case Variable: return {{6}, {13}};
    case Impl: return {{7}, {19, 3}};
    case Keyword: break;
  }
  return {{14}, {20, 15}};
}

}  // namespace

std::string Translator::uriOf(FileId file) const {
  return workspace_.uriOf(analysis_.sources().file(file).path);
}

std::string Translator::uriOf(Span span) const {
  return uriOf(analysis_.sources().fileAt(span.begin));
}

const LineIndex& Translator::linesOf(FileId file) {
  const auto& [path, text, start, location] = analysis_.sources().file(file);
  // An editor drops a byte order mark when it opens a file. One that it sends us, it counts.
  const bool hasHiddenMark = text.starts_with(kByteOrderMark) && !workspace_.isOpen(path);
  return lines_.try_emplace(path, text, hasHiddenMark ? kByteOrderMark.size() : 0).first->second;
}

SourceOffset Translator::offsetOf(FileId file, const Json& position) {
  return analysis_.sources().file(file).start + linesOf(file).offsetOf(position);
}

Json Translator::range(Span span) {
  const FileId file = analysis_.sources().fileAt(span.begin);
  const SourceOffset start = analysis_.sources().file(file).start;
  const LineIndex& lines = linesOf(file);
  return {{"start", lines.positionOf(span.begin - start)},
          {"end", lines.positionOf(span.end - start)}};
}

Json Translator::location(Span span) { return {{"uri", uriOf(span)}, {"range", range(span)}}; }

Json Translator::textEdit(const Edit& edit) {
  return {{"range", range(edit.span)}, {"newText", edit.text}};
}

Json Translator::changes(std::span<const Edit> edits) {
  Json byUri = Json::object();
  for (const Edit& edit : edits) byUri[uriOf(edit.span)].push_back(textEdit(edit));
  return byUri;
}

Json Translator::diagnostic(const Diagnostic& diagnostic) {
  std::string message = diagnostic.message;
  Json related;
  for (const auto& [span, text] : diagnostic.labels) {
    if (span == diagnostic.span) {
      message += '\n' + text;
    } else if (client_.relatedInformation && canShow(span)) {
      related.push_back({{"location", location(span)}, {"message", text}});
    }
  }
  for (const std::string& note : diagnostic.notes) message += "\nnote: " + note;
  for (const Suggestion& suggestion : diagnostic.suggestions)
    message += "\nhelp: " + suggestion.text;
  const Json top = {{"line", 0}, {"character", 0}};
  Json result = {{"range", canShow(diagnostic.span) ? range(diagnostic.span)
                                                    : Json{{"start", top}, {"end", top}}},
                 {"severity", severityOf(diagnostic.kind) == Severity::Error ? 1 : 2},
                 {"code", nameOf(diagnostic.kind)},
                 {"source", "sprout"},
                 {"message", message}};
  if (!related.empty()) result["relatedInformation"] = std::move(related);
  return result;
}

Json Translator::completionItem(const query::Completion& completion) const {
  return {{"label", completion.name},
          {"kind", numbersOf(completion.kind).completion.choose(client_.laterCompletionKinds)},
          {"detail", completion.signature}};
}

Json Translator::symbols(std::span<const query::OutlineEntry> entries) {
  Json result = Json::array();
  if (!client_.nestedSymbols) {
    addFlatSymbols(entries, "", result);
    return result;
  }
  for (const query::OutlineEntry& entry : entries) {
    result.push_back({{"name", entry.name},
                      {"kind", numbersOf(entry.kind).symbol.choose(client_.laterSymbolKinds)},
                      {"range", range(entry.whole)},
                      {"selectionRange", range(entry.nameSpan)},
                      {"children", symbols(entry.children)}});
  }
  return result;
}

void Translator::addFlatSymbols(std::span<const query::OutlineEntry> entries,
                                const std::string& container, Json& symbols) {
  for (const query::OutlineEntry& entry : entries) {
    symbols.push_back({{"name", entry.name},
                       {"kind", numbersOf(entry.kind).symbol.choose(client_.laterSymbolKinds)},
                       {"location", location(entry.whole)}});
    if (!container.empty()) symbols.back()["containerName"] = container;
    addFlatSymbols(entry.children, entry.name, symbols);
  }
}

}  // namespace sprout::driver::lsp
