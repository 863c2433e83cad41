#include "driver/testing/examples.h"

#include <algorithm>

#include <fmt/format.h>

#include "driver/doc/markdown.h"
#include "frontend/syntax/comments.h"
#include "frontend/syntax/lex/lexer.h"

namespace sprout::driver {
namespace {

// What must be known of an example's tokens.
class ExampleTokens {
 public:
  explicit ExampleTokens(const std::vector<std::string>& lines) {
    Diagnostics ignored;
    const FileId file = sources_.add("", fmt::to_string(fmt::join(lines, "\n")));
    tokens_ = syntax::lex(sources_.file(file), ignored).tokens;
  }

  bool definesMain() const {
    const auto defines = [&](const syntax::Token& first, const syntax::Token& second) {
      return first.kind == syntax::TokenKind::Fn && sources_.text(second.span) == "main";
    };
    return std::ranges::adjacent_find(tokens_, defines) != tokens_.end();
  }

  // The line counts from 0.
  bool startsInString(std::size_t line) const {
    const SourceOffset start = sources_.line(FileId(0), line + 1).begin;
    const auto next = std::ranges::lower_bound(
        tokens_, start, {}, [](const syntax::Token& token) { return token.span.begin; });
    return next != tokens_.begin() && next[-1].span.end > start;
  }

 private:
  SourceMap sources_;
  std::vector<syntax::Token> tokens_;
};

}  // namespace

std::vector<ExampleProgram> examplesOf(const sema::Items& items, const Crate& library) {
  const SourceMap& sources = items.program.sources;
  const ir::ModuleId root = items.program.modules[items.files.back().module].root;
  std::vector<sema::Comment> comments = items.commentsOf(root);
  std::ranges::sort(comments, {}, [](const sema::Comment& each) { return each.name.begin; });

  std::vector<ExampleProgram> programs;
  for (const sema::Comment& comment : comments) {
    const SourceFile& file = sources.file(sources.fileAt(comment.name.begin));
    const std::vector<std::string_view> lines = syntax::documentationLines(comment.text);
    const auto positionOf = [&](const char* byte) {
      return sources.position(file.start + (byte - file.text.data()));
    };
    for (const CodeExample& example : findExamples(syntax::documentationText(comment.text))) {
      const std::uint32_t fence = positionOf(lines[example.fenceLine].data()).line;
      const ExampleTokens tokens(example.lines);
      std::string code;
      std::uint32_t line = fence;
      for (std::size_t i = 0; i < example.lines.size(); ++i) {
        // Markdown takes only indentation off a line of code.
        const std::string_view written = lines[example.fenceLine + 1 + i];
        const Position at =
            positionOf(written.end() - std::min(example.lines[i].size(), written.size()));
        code.append(at.line - std::exchange(line, at.line), '\n');
        code.append(tokens.startsInString(i) ? 0 : at.column - 1, ' ') += example.lines[i];
      }
      Crate crate{file.path, file.location, "", "", library.dependencies, false};
      crate.dependencies.push_back(library.name);
      programs.push_back(
          {fmt::format("{} ({}:{})", sources.text(comment.name), file.path, fence),
           {crate, std::string(fence - 1, '\n') +
                       (tokens.definesMain() ? code : "fn main() {" + code + "\n}")}});
    }
  }
  return programs;
}

}  // namespace sprout::driver
