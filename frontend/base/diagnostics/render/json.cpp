#include <nlohmann/json.hpp>

#include "frontend/base/diagnostics/render/formats.h"
#include "frontend/base/diagnostics/render/render.h"

namespace sprout {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson spanToJson(Span span, const SourceMap& sources) {
  if (!span) return nullptr;
  const Position begin = sources.position(span.begin);
  const Position end = sources.position(span.end);
  const SourceFile& file = sources.file(begin.file);
  return {{"file", file.path},
          {"line", begin.line},
          {"column", begin.column},
          {"end_line", end.line},
          {"end_column", end.column},
          {"byte_start", span.begin - file.start},
          {"byte_end", span.end - file.start}};
}

// `span` and `replacement` are one edit that does the work of all, for a reader that takes just
// one.
OrderedJson suggestionToJson(const Suggestion& suggestion, const SourceMap& sources) {
  OrderedJson edits = OrderedJson::array();
  Edit whole;
  for (const auto& [span, text] : suggestion.edits) {
    edits.push_back({{"span", spanToJson(span, sources)}, {"replacement", text}});
    if (whole.span) whole.text += sources.text({whole.span.end, span.begin});
    whole.text += text;
    whole.span = whole.span ? whole.span.to(span) : span;
  }
  return {{"text", suggestion.text},
          {"span", spanToJson(whole.span, sources)},
          {"replacement", whole.span ? OrderedJson(whole.text) : OrderedJson()},
          {"edits", edits}};
}

}  // namespace

std::string renderJson(const Diagnostic& diagnostic, const SourceMap& sources) {
  OrderedJson labels = OrderedJson::array();
  for (const auto& [span, text] : diagnostic.labels) {
    labels.push_back({{"text", text}, {"span", spanToJson(span, sources)}});
  }
  OrderedJson suggestions = OrderedJson::array();
  for (const Suggestion& suggestion : diagnostic.suggestions) {
    suggestions.push_back(suggestionToJson(suggestion, sources));
  }
  const OrderedJson object = {{"severity", severityWord(diagnostic.kind)},
                              {"kind", nameOf(diagnostic.kind)},
                              {"message", diagnostic.message},
                              {"span", spanToJson(diagnostic.span, sources)},
                              {"labels", labels},
                              {"notes", diagnostic.notes},
                              {"suggestions", suggestions}};
  return object.dump(-1, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

}  // namespace sprout
