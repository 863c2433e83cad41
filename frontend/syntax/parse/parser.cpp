#include "frontend/syntax/parse/parser.h"

#include "frontend/syntax/parse/grammar.h"

namespace sprout::syntax {

ParsedFile parseFile(const ParseContext& context, FileId file, Bodies bodies) {
  const SourceFile& source = context.sources.file(file);
  LexedFile lexed = lex(source, context.diagnostics, bodies);
  const bool lostText = lexed.incomplete;
  ParsedFile parsed = Parser(context, source, std::move(lexed)).parseFile();
  parsed.incomplete |= lostText;
  return parsed;
}

const Body& parsedBody(const ParseContext& context, const FunctionItem& function) {
  Body& body = *function.body;
  if (body.value == nullptr) {
    const SourceFile& source = context.sources.file(context.sources.fileAt(body.span.begin));
    Parser(context, source, lexDeferredBlock(source, body.span, context.diagnostics))
        .parseDeferred(body);
  }
  return body;
}

}  // namespace sprout::syntax
