#include "driver/lsp/query/hints.h"

#include <algorithm>

#include "frontend/syntax/lex/lexer.h"

namespace sprout::driver::lsp::query {
namespace {

using syntax::TokenKind;

struct OpenCall {
  std::size_t name;  // From the start of the file.
  bool followsDot;
  std::size_t commas;
};

// Looks back from the end of the text for a `(` that is still open and follows a name.
std::optional<OpenCall> findOpenCall(std::string_view text) {
  SourceMap sources;
  Diagnostics ignored;
  const SourceFile& file = sources.file(sources.add("", std::string(text)));
  std::vector<syntax::Token> tokens = syntax::lex(file, ignored).tokens;
  // The lexer adds the brackets that it misses.
  std::erase_if(tokens, [&](const syntax::Token& token) {
    return syntax::isCloser(token.kind) && sources.text(token.span) != syntax::spelling(token.kind);
  });
  std::size_t commas = 0;
  int depth = 0;
  bool isInClosureHead = false;
  for (std::size_t at = tokens.size(); at-- > 2;) {
    const TokenKind kind = tokens[at].kind;
    if (syntax::isCloser(kind)) ++depth;
    if (depth == 0 && kind == TokenKind::Pipe) isInClosureHead = !isInClosureHead;
    if (depth == 0 && kind == TokenKind::Comma && !isInClosureHead) ++commas;
    if (!syntax::isOpener(kind) || depth-- > 0) continue;
    if (kind == TokenKind::OpenParen && tokens[at - 1].kind == TokenKind::Identifier) {
      if (tokens[at - 2].kind == TokenKind::Fn) break;
      return OpenCall{tokens[at - 1].span.begin - file.start, tokens[at - 2].kind == TokenKind::Dot,
                      commas};
    }
    commas = depth = 0;
    isInClosureHead = false;
  }
  return std::nullopt;
}

template <class Id>
const Id* meaningIn(const Entity& entity) {
  const auto* meaning = std::get_if<sema::Meaning>(&entity);
  return meaning != nullptr ? std::get_if<Id>(meaning) : nullptr;
}

std::optional<CallHelp> describeCall(Analysis& analysis, const Mention* callee,
                                     const OpenCall& call) {
  const auto* id = callee != nullptr ? meaningIn<ir::FunctionId>(callee->entity) : nullptr;
  if (id == nullptr) return std::nullopt;
  const ir::Function& function = analysis.program().functions[*id];
  CallHelp help{signatureFromTypes(analysis.program(), function),
                documentationOf(analysis, callee->entity),
                parametersOf(analysis.program(), function), call.commas};
  if (call.followsDot && function.hasReceiver) help.parameters.erase(help.parameters.begin());
  return help;
}

}  // namespace

std::optional<CallHelp> helpWithCall(Analysis& analysis, const Mentions& mentions, FileId file,
                                     SourceOffset cursor) {
  const SourceFile& source = analysis.sources().file(file);
  const std::optional<OpenCall> call = findOpenCall(source.text.substr(0, cursor - source.start));
  if (!call) return std::nullopt;
  if (auto help = describeCall(analysis, mentions.at(source.start + call->name), *call))
    return help;
  // A call that is half typed may have been lost to its syntax error.
  Analysis closed(analysis.project().with(
      source.path, std::string(source.text).insert(cursor - source.start, ");")));
  const SourceOffset start = closed.sources().file(closed.findFile(source.path)->id).start;
  return describeCall(closed, Mentions(closed).at(start + call->name), *call);
}

std::vector<TypeHint> typeHints(Analysis& analysis, const Mentions& mentions, Span range) {
  const SourceFile& file = analysis.sources().file(analysis.sources().fileAt(range.begin));
  std::vector<TypeHint> hints;
  for (const Mention& mention : mentions.all()) {
    const auto* variable = std::get_if<sema::Variable>(&mention.entity);
    if (variable == nullptr || mention.span != mention.definition || mention.shorthand != 0 ||
        !touches(range, mention.span.end) || analysis.program().types[variable->type].hasError)
      continue;
    const std::size_t next = file.text.find_first_not_of(" \t\r\n", mention.span.end - file.start);
    if (next == std::string_view::npos || file.text[next] != ':')
      hints.push_back({mention.span, ir::typeName(analysis.program(), variable->type)});
  }
  return hints;
}

std::vector<Span> implementationsOf(Analysis& analysis, const Entity& entity) {
  const ir::Program& program = analysis.program();
  const auto* trait = meaningIn<ir::TraitId>(entity);
  const auto* data = meaningIn<ir::DataId>(entity);
  const Span member =
      meaningIn<ir::FunctionId>(entity) != nullptr ? definitionOf(analysis, entity) : Span();
  std::vector<Span> spans;
  for (const ir::Impl& impl : program.impls) {
    const ir::Type self = program.types[impl.self];
    const ir::Data* ofData = self.kind == ir::TypeKind::Data ? &program.data[self.data()] : nullptr;
    if (ofData != nullptr && impl.span == ofData->span) continue;  // It is derived.
    if ((trait != nullptr && impl.trait == *trait) ||
        (data != nullptr && ofData == &program.data[*data]))
      spans.push_back(impl.span);
    for (const ir::FunctionId id : impl.members) {
      if (member && id && definitionOf(analysis, sema::Meaning(id)) == member)
        spans.push_back(program.functions[id].span);
    }
  }
  return spans;
}

}  // namespace sprout::driver::lsp::query
