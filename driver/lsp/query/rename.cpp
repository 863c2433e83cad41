#include <algorithm>

#include "driver/lsp/query/mentions.h"
#include "frontend/syntax/lex/lexer.h"

namespace sprout::driver::lsp::query {
namespace {

bool isOneName(const std::string& text) {
  Diagnostics errors;
  const syntax::LexedFile lexed = syntax::lex({"", text, 1}, errors);
  const syntax::Token& first = lexed.tokens.front();
  return !errors.hasErrors() && first.kind == syntax::TokenKind::Identifier &&
         first.span.end - first.span.begin == text.size();
}

// For each mention, the first one of the same entity. Renaming must leave this as it is.
std::vector<std::size_t> bindingPattern(const Mentions& mentions) {
  HashMap<SourceOffset, std::size_t> firsts;
  std::vector<std::size_t> pattern;
  for (const Mention& mention : mentions.all()) {
    pattern.push_back(firsts.emplace(mention.definition.begin, pattern.size()).first->second);
  }
  return pattern;
}

Edit editFor(const Mention& mention, const std::string& newName, const SourceMap& sources) {
  if (mention.shorthand == 0) return {mention.span, newName};
  const Span whole{mention.shorthand, mention.span.end};
  if (std::holds_alternative<FieldId>(mention.entity)) {
    return {whole, fmt::format("{}: {}", newName, sources.text(whole))};
  }
  return {whole, fmt::format("{}: {}{}", sources.text(mention.span),
                             sources.text({whole.begin, mention.span.begin}), newName)};
}

Project editedProject(const Analysis& analysis, const std::vector<Edit>& edits) {
  const SourceMap& sources = analysis.sources();
  Project project = analysis.project();
  for (auto edit = edits.begin(); edit != edits.end();) {
    const FileId id = sources.fileAt(edit->span.begin);
    const SourceFile& file = sources.file(id);
    std::string text;
    SourceOffset copied = file.start;
    for (; edit != edits.end() && sources.fileAt(edit->span.begin) == id; ++edit) {
      text.append(sources.text({copied, edit->span.begin})).append(edit->text);
      copied = edit->span.end;
    }
    project = project.with(file.path, text.append(file.text.substr(copied - file.start)));
  }
  return project;
}

}  // namespace

std::variant<std::vector<Edit>, Refusal> rename(const Analysis& analysis, const Mentions& mentions,
                                                const Mention& chosen, const std::string& newName) {
  const SourceMap& sources = analysis.sources();
  if (!isOneName(std::string(sources.text(chosen.span)))) {
    return Refusal{"there is no name here to rename"};
  }
  if (!isOneName(newName)) return Refusal{fmt::format("`{}` is not a name", newName)};
  if (analysis.hasErrors()) return Refusal{"an error could hide some uses: fix the errors first"};

  // Where a `use` gives the entity another name, or it is `Self`, that name stays.
  const std::string_view oldName = bareName(sources.text(chosen.span));
  std::vector<Edit> edits;
  for (const Mention* mention : mentions.of(chosen.definition)) {
    if (bareName(sources.text(mention->span)) == oldName)
      edits.push_back(editFor(*mention, newName, sources));
  }
  if (analysis.fileOf(chosen.definition) == nullptr)
    return Refusal{fmt::format("`{}` is not defined in this program", oldName)};

  Analysis after(editedProject(analysis, edits));
  for (const Diagnostic* diagnostic : after.diagnostics()) {
    if (severityOf(diagnostic->kind) != Severity::Error) continue;
    return Refusal{fmt::format("that would be an error: {}", diagnostic->message)};
  }
  if (bindingPattern(Mentions(after)) != bindingPattern(mentions)) {
    return Refusal{fmt::format("`{}` would hide another name, or be hidden by it", newName)};
  }
  return edits;
}

}  // namespace sprout::driver::lsp::query
