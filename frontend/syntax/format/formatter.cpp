#include "frontend/syntax/format/formatter.h"

#include "frontend/base/support/internal_error.h"
#include "frontend/syntax/format/styler.h"
#include "frontend/syntax/parse/parser.h"
#include "frontend/syntax/printer.h"

namespace sprout::syntax {
namespace {

struct Formatted {
  std::string text;
  std::string meaning;  // Of the source: all that formatting must leave as it is.
};

std::optional<Formatted> formatOnce(const SourceMap& sources, FileId file, Diagnostics& diagnostics,
                                    Density density) {
  SymbolTable symbols;
  Arena arena;
  const std::size_t errorsBefore = diagnostics.errorCount();
  const ParsedFile parsed = parseFile({sources, symbols, arena, diagnostics}, file);
  if (diagnostics.errorCount() != errorsBefore) return std::nullopt;

  LexedFile lexed = lex(sources.file(file), diagnostics);
  if (density == Density::Compact) lexed.comments.clear();
  std::string meaning = printTree(parsed.items, symbols);
  for (const Span comment : lexed.comments) meaning += tidyComment(sources.text(comment));
  return Formatted{Styler(sources.file(file), lexed, density).file(parsed.items),
                   std::move(meaning)};
}

}  // namespace

std::optional<std::string> formatFile(const SourceMap& sources, FileId file,
                                      Diagnostics& diagnostics, Density density) {
  const std::optional<Formatted> first = formatOnce(sources, file, diagnostics, density);
  if (!first) return std::nullopt;
  // The result replaces the user's file, so it is read back. That also settles a `/* */` comment
  // that came to end its line, and so is laid out differently the second time.
  std::string before(sources.file(file).text);
  std::string after = first->text;
  for (int pass = 0; pass < 4 && after != before; ++pass) {
    SourceMap scratch;
    Diagnostics unexpected;
    const auto again = formatOnce(scratch, scratch.add("", after), unexpected, density);
    if (!again || again->meaning != first->meaning) {
      internalError("formatting would change the meaning of `{}`", sources.file(file).path);
    }
    before = std::exchange(after, again->text);
  }
  return before;
}

}  // namespace sprout::syntax
