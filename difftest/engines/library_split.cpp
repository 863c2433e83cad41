#include "difftest/engines/library_split.h"

#include "frontend/syntax/lex/lexer.h"

namespace sprout::difftest {
namespace {

void blankOut(std::string& text, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < end; ++at) {
    const bool continuesCharacter = (text[at] & 0xc0) == 0x80;
    if (text[at] != '\n') text[at] = continuesCharacter ? '\0' : ' ';
  }
}

}  // namespace

std::optional<LibrarySplit> splitOffLibrary(const std::string& source) {
  using syntax::TokenKind;
  SourceMap sources;
  const SourceFile& file = sources.file(sources.add("", source));
  Diagnostics ignored;
  const std::vector<syntax::Token> tokens = syntax::lex(file, ignored).tokens;
  const auto offset = [&](std::size_t token) { return tokens[token].span.begin - file.start; };
  std::optional<std::size_t> keyword;
  int depth = 0;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const TokenKind kind = tokens[i].kind;
    depth += (syntax::isOpener(kind) ? 1 : 0) - (syntax::isCloser(kind) ? 1 : 0);
    if (depth == 0 && kind == TokenKind::Mod && sources.text(tokens[i + 1].span) == kSplitModule &&
        tokens[i + 2].kind == TokenKind::OpenBrace) {
      keyword = i;
    }
    if (!keyword || depth != 0 || kind != TokenKind::CloseBrace) continue;
    LibrarySplit split{source.substr(0, offset(i)), source};
    blankOut(split.library, 0, offset(*keyword + 2) + 1);
    blankOut(split.user, offset(*keyword), offset(i) + 1);
    std::erase(split.library, '\0');
    std::erase(split.user, '\0');
    return split;
  }
  return std::nullopt;
}

std::optional<Command> prepareSplit(const std::string& sprout, Case& subject,
                                    const std::string& folder) {
  const std::optional<LibrarySplit> split = splitOffLibrary(readFile(subject.sourcePath()));
  if (!split) return std::nullopt;
  const auto layOut = [&](const char* name, const std::string& text) {
    std::string half = joinPath(folder, std::string(name) + ".half");
    copyTree(subject.folder, half);
    writeFile(joinPath(half, subject.file), text);
    return half;
  };
  const std::string library = joinPath(folder, std::string(kSplitModule) + ".sprlib");
  Command build{{sprout, "build", "--lib", asOperand(subject.file), "-o", library},
                layOut("library", split->library)};
  build.arguments.insert(build.arguments.end(), subject.flags.begin(), subject.flags.end());
  subject.folder = layOut("user", split->user);
  subject.flags.insert(subject.flags.end(), {"--extern", library});
  return build;
}

}  // namespace sprout::difftest
