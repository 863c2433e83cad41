#include "driver/repl/entry_reader.h"

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>
#include <histedit.h>
#include <unistd.h>

#include "driver/repl/snippet/statements.h"
#include "frontend/syntax/lex/scanning.h"
#include "host/files/streams.h"

namespace sprout::driver {
namespace {

constexpr int kRememberedEntries = 1000;
constexpr std::string_view kBlanks = " \t\r\n";

struct TypingCancelled {};

// A byte at a time, as the program that an entry runs may read the lines after it.
std::optional<std::string> readPlainLine() {
  std::string line;
  char byte = 0;
  while (byte != '\n' && TEMP_FAILURE_RETRY(::read(STDIN_FILENO, &byte, 1)) == 1) line += byte;
  return line.empty() ? std::nullopt : std::optional(line);
}

std::string historyPath() {
  const char* home = std::getenv("HOME");
  return home != nullptr ? std::string(home) + "/.sprout_history" : "";
}

}  // namespace

std::string_view lastWordOf(std::string_view text) {
  const auto isInName = [](char byte) { return syntax::isNameCharacter(byte); };
  return {std::find_if_not(text.rbegin(), text.rend(), isInName).base(), text.end()};
}

class EntryReader::Editor {
 public:
  explicit Editor(Completer complete) : complete_(std::move(complete)) {
    // Source is UTF-8 in any locale, and libedit drops what its locale cannot decode.
    std::setlocale(LC_CTYPE, "C.UTF-8");
    editor_ = el_init("sprout", stdin, stdout, stderr);
    history(history_, &event_, H_SETSIZE, kRememberedEntries);
    history(history_, &event_, H_SETUNIQUE, 1);
    history(history_, &event_, H_LOAD, historyPath().c_str());
    el_set(editor_, EL_EDITOR, "emacs");
    el_set(editor_, EL_SIGNAL, 1);
    el_set(editor_, EL_HIST, history, history_);
    el_set(editor_, EL_CLIENTDATA, this);
    el_set(editor_, EL_PROMPT, &prompt);
    el_set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor_, EL_ADDFN, "complete", "Complete a name", &completeWord);
    el_set(editor_, EL_BIND, "^I", "complete", nullptr);
    el_source(editor_, nullptr);
  }
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor() {
    el_end(editor_);
    history_end(history_);
  }

  // Throws TypingCancelled.
  std::optional<std::string> readLine(const std::string& earlierLines) {
    earlierLines_ = earlierLines;
    int count = 0;
    if (const char* line = el_gets(editor_, &count)) return line;
    const bool wasCancelled = count < 0 && errno == EINTR;
    host::writeStdout("\n");
    if (wasCancelled) throw TypingCancelled();
    return std::nullopt;
  }

  void remember(const std::string& entry) {
    history(history_, &event_, H_ENTER, entry.c_str());
    history(history_, &event_, H_SAVE, historyPath().c_str());
  }

 private:
  static Editor& ownerOf(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<Editor*>(self);
  }

  static const char* prompt(EditLine* editor) {
    return ownerOf(editor).earlierLines_.empty() ? ">>> " : "... ";
  }

  // Adds what all the choices start with, or else lists them. At the start of a line it indents.
  static unsigned char completeWord(EditLine* editor, int /*key*/) {
    const std::string line(el_line(editor)->buffer, el_line(editor)->cursor);
    if (line.find_first_not_of(kBlanks) == std::string::npos) {
      el_insertstr(editor, "    ");
      return CC_REFRESH;
    }
    const std::vector<std::string> words =
        ownerOf(editor).complete_(ownerOf(editor).earlierLines_ + line);
    if (words.empty()) return CC_REFRESH_BEEP;
    const std::string common(words.front().begin(),
                             std::ranges::mismatch(words.front(), words.back()).in1);
    if (el_insertstr(editor, common.c_str() + lastWordOf(line).size()) == 0 || words.size() == 1)
      return CC_REFRESH;
    host::writeStderr(fmt::format("\n{}\n", fmt::join(words, "  ")));
    return CC_REDISPLAY;
  }

  EditLine* editor_ = nullptr;
  History* history_ = history_init();
  HistEvent event_{};
  Completer complete_;
  std::string earlierLines_;
};

EntryReader::EntryReader(Completer complete) {
  if (isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0)
    editor_ = std::make_unique<Editor>(std::move(complete));
}

EntryReader::~EntryReader() = default;

std::optional<std::string> EntryReader::read() {
  std::string entry;
  while (entry.empty() || (!entry.starts_with(':') && snippet::needsMoreLines(entry))) {
    try {
      const auto line = editor_ ? editor_->readLine(entry) : readPlainLine();
      if (!line) break;
      entry += *line;
      // Blank lines before an entry do not count, nor does the indentation of a command.
      const std::size_t start = entry.find_first_not_of(kBlanks);
      if (start == std::string::npos || entry[start] == ':') entry.erase(0, start);
    } catch (const TypingCancelled&) {
      entry.clear();
    }
  }
  if (entry.empty()) return std::nullopt;
  entry.erase(entry.find_last_not_of(kBlanks) + 1);
  if (editor_) editor_->remember(entry);
  return entry;
}

}  // namespace sprout::driver
