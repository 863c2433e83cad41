#include "driver/lsp/protocol.h"

#include <algorithm>

#include "frontend/base/diagnostics/render/render.h"
#include "frontend/base/source/utf8.h"

namespace sprout::driver::lsp {
namespace {

// The protocol's CompletionItemKind and SymbolKind, in the order of EntityKind.
constexpr std::pair<int, int> kKindNumbers[] = {
    {9, 2},  {22, 23}, {13, 10}, {20, 22}, {5, 8},  {8, 11},  {25, 26},
    {3, 12}, {2, 6},   {21, 14}, {6, 13},  {7, 19}, {14, 20},
};

// Those that the character starting with this byte takes.
std::size_t utf16Units(char byte) {
  if (isContinuationByte(byte)) return 0;
  return static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

Json toPosition(SourceOffset offset, const SourceMap& sources) {
  const Position position = sources.position(offset);
  const SourceOffset lineBegin = sources.line(position.file, position.line).begin;
  std::size_t units = 0;
  for (const char byte : sources.text({lineBegin, std::max(lineBegin, offset)}))
    units += utf16Units(byte);
  return {{"line", position.line - 1}, {"character", units}};
}

}  // namespace

std::size_t byteOffset(std::string_view text, const Json& position) {
  std::size_t offset = 0;
  for (std::int64_t line = position.at("line"); line > 0; --line) {
    offset = text.find('\n', offset);
    if (offset++ == std::string_view::npos) return text.size();
  }
  const std::size_t lineEnd = std::min(text.find_first_of("\r\n", offset), text.size());
  for (std::int64_t units = position.at("character"); offset < lineEnd; ++offset) {
    if (units <= 0 && !isContinuationByte(text[offset])) break;
    units -= utf16Units(text[offset]);
  }
  return offset;
}

Json toRange(Span span, const SourceMap& sources) {
  return {{"start", toPosition(span.begin, sources)}, {"end", toPosition(span.end, sources)}};
}

Json toTextEdit(const Edit& edit, const SourceMap& sources) {
  return {{"range", toRange(edit.span, sources)}, {"newText", edit.text}};
}

Json toCompletionItem(const query::Completion& completion) {
  return {{"label", completion.name},
          {"kind", kKindNumbers[static_cast<int>(completion.kind)].first},
          {"detail", completion.signature}};
}

Json toDocumentSymbols(const std::vector<query::OutlineEntry>& entries, const SourceMap& sources) {
  Json symbols = Json::array();
  for (const query::OutlineEntry& entry : entries) {
    symbols.push_back({{"name", entry.name},
                       {"kind", kKindNumbers[static_cast<int>(entry.kind)].second},
                       {"range", toRange(entry.whole, sources)},
                       {"selectionRange", toRange(entry.nameSpan, sources)},
                       {"children", toDocumentSymbols(entry.children, sources)}});
  }
  return symbols;
}

Json toDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources) {
  std::string message = diagnostic.message;
  for (const Label& label : diagnostic.labels) {
    if (label.span == diagnostic.span) message += '\n' + label.text;
  }
  for (const std::string& note : diagnostic.notes) message += "\nnote: " + note;
  for (const Suggestion& suggestion : diagnostic.suggestions)
    message += "\nhelp: " + suggestion.text;
  const Json top = {{"line", 0}, {"character", 0}};
  return {{"range", diagnostic.span ? toRange(diagnostic.span, sources)
                                    : Json{{"start", top}, {"end", top}}},
          {"severity", severityOf(diagnostic.kind) == Severity::Error ? 1 : 2},
          {"code", nameOf(diagnostic.kind)},
          {"source", "sprout"},
          {"message", message}};
}

}  // namespace sprout::driver::lsp
