#include "driver/testing/examples.h"

#include <algorithm>

#include "driver/doc/markdown.h"
#include "frontend/syntax/comments.h"
#include "frontend/syntax/lex/lexer.h"

namespace sprout::driver {
namespace {

bool definesMain(const std::string& code) {
  SourceMap sources;
  Diagnostics ignored;
  const syntax::LexedFile lexed = syntax::lex(sources.file(sources.add("", code)), ignored);
  const auto defines = [&](const syntax::Token& first, const syntax::Token& second) {
    return first.kind == syntax::TokenKind::Fn && sources.text(second.span) == "main";
  };
  return std::ranges::adjacent_find(lexed.tokens, defines) != lexed.tokens.end();
}

}  // namespace

std::vector<ExampleProgram> examplesOf(const sema::Items& items, const Crate& library) {
  const SourceMap& sources = items.program.sources;
  const ir::ModuleId root = items.program.modules[items.files.back().module].root;
  const SourceOffset start =
      sources.file(std::ranges::find(items.files, root, &sema::ModuleFile::module)->id).start;
  std::vector<sema::Comment> comments;
  std::ranges::copy_if(items.comments, std::back_inserter(comments),
                       [&](const sema::Comment& each) { return each.name.begin >= start; });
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
      std::string code;
      std::uint32_t line = fence;
      for (std::size_t i = 0; i < example.lines.size(); ++i) {
        // Markdown takes only indentation off a line of code.
        const std::string_view written = lines[example.fenceLine + 1 + i];
        const Position at =
            positionOf(written.end() - std::min(example.lines[i].size(), written.size()));
        code.append(at.line - std::exchange(line, at.line), '\n');
        code.append(at.column - 1, ' ') += example.lines[i];
      }
      Crate crate{file.path, file.location, "", "", library.dependencies, false};
      crate.dependencies.push_back(library.name);
      programs.push_back({fmt::format("{} ({}:{})", sources.text(comment.name), file.path, fence),
                          {crate, std::string(fence - 1, '\n') +
                                      (definesMain(code) ? code : "fn main() {" + code + "\n}")}});
    }
  }
  return programs;
}

}  // namespace sprout::driver
