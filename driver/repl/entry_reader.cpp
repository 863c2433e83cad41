#include "driver/repl/entry_reader.h"

#include <cerrno>
#include <clocale>
#include <cstdio>
#include <cstdlib>

#include <histedit.h>
#include <unistd.h>

#include "driver/repl/snippet/statements.h"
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

class EntryReader::Editor {
 public:
  Editor() {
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
    el_source(editor_, nullptr);
  }
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor() {
    el_end(editor_);
    history_end(history_);
  }

  // Throws TypingCancelled.
  std::optional<std::string> readLine(bool continues) {
    continues_ = continues;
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
  static const char* prompt(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return static_cast<Editor*>(self)->continues_ ? "... " : ">>> ";
  }

  EditLine* editor_ = nullptr;
  History* history_ = history_init();
  HistEvent event_{};
  bool continues_ = false;
};

EntryReader::EntryReader() {
  if (isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) editor_ = std::make_unique<Editor>();
}

EntryReader::~EntryReader() = default;

std::optional<std::string> EntryReader::read() {
  std::string entry;
  while (entry.empty() || (!entry.starts_with(':') && snippet::needsMoreLines(entry))) {
    try {
      const auto line = editor_ ? editor_->readLine(!entry.empty()) : readPlainLine();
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
