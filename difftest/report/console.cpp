#include "difftest/report/console.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>
#include <unistd.h>

#include "difftest/report/diff_view.h"
#include "host/error.h"
#include "host/files/streams.h"

namespace sprout::difftest {
namespace {

constexpr double kSecondsBetweenUpdates = 0.1;
constexpr std::size_t kShownLineBytes = 300;
constexpr std::size_t kMostShownHunks = 5;
constexpr std::size_t kMostShownChangesInARow = 12;
constexpr std::string_view kEraseLine = "\r\x1b[K";

enum class Ink { Plain = 0, Bold = 1, Red = 31, Green = 32 };

class FailureText {
 public:
  explicit FailureText(bool inColour) : inColour_(inColour) {}

  std::string of(const CaseReport& failure) && {
    const Judgement& judgement = failure.judgement;
    addLine(fmt::format("{}: {}", nameOf(judgement.verdict), failure.name), Ink::Bold);
    addLine("  " + judgement.reason);
    for (const ResultGroup& group : judgement.groups) addLine("    " + describe(group));
    for (const Difference* difference : failure.differences()) addDiff(*difference);
    for (const std::string_view line : linesOf(judgement.detail))
      addLine(fmt::format("    {}", line));
    for (const std::string& note : failure.notes()) addLine("  note: " + note);
    addLine("  repeat with:\n    " + failure.command);
    for (const EngineReport& engine : failure.engines) {
      if (!engine.command.empty()) addLine("    " + engine.command);
    }
    return text_ + "\n";
  }

 private:
  void addLine(std::string_view line, Ink ink = Ink::Plain) {
    text_ += inColour_ && ink != Ink::Plain
                 ? fmt::format("\x1b[{}m{}\x1b[0m\n", static_cast<int>(ink), visible(line))
                 : visible(line) + "\n";
  }

  void addDiff(const Difference& difference) {
    addLine(fmt::format("  --- {} of {}", difference.stream, difference.left.name), Ink::Red);
    addLine(fmt::format("  +++ {} of {}", difference.stream, difference.right.name), Ink::Green);
    const std::vector<Hunk> hunks = hunksOf(difference);
    if (hunks.empty()) return;
    const NumberedLine& last = hunks.back().back();
    const std::size_t digits = std::to_string(std::max(last.leftNumber, last.rightNumber)).size();
    for (std::size_t i = 0; i < hunks.size(); ++i) {
      if (i != 0) addLine("    …");
      if (i == kMostShownHunks) return;
      addHunk(hunks[i], digits);
    }
  }

  void addHunk(const Hunk& hunk, std::size_t digits) {
    constexpr std::size_t kMostShownLines = 60;
    std::size_t inARow = 0;
    std::size_t shown = 0;
    for (std::size_t i = 0; i < hunk.size() && shown <= kMostShownLines; ++i) {
      const NumberedLine& line = hunk[i];
      inARow = i != 0 && hunk[i - 1].side == line.side ? inARow + 1 : 0;
      if (inARow > kMostShownChangesInARow) continue;
      if (shown++ == kMostShownLines || inARow == kMostShownChangesInARow) {
        addLine("    …");
      } else {
        addDiffLine(line, digits);
      }
    }
  }

  void addDiffLine(const NumberedLine& line, std::size_t digits) {
    const bool isRight = line.side == DiffLine::In::Right;
    const bool isKept = line.side == DiffLine::In::Both;
    const std::string_view text = linesOf(line.text).front();
    const char* lineEnd = lacksLineEnd(line.text) && !isKept ? " (no line end)" : "";
    const char sign = isRight ? '+' : '-';
    const Ink ink = isRight ? Ink::Green : Ink::Red;
    addLine(
        fmt::format("  {} {:>{}} | {}{}", isKept ? ' ' : sign,
                    isRight ? line.rightNumber : line.leftNumber, digits,
                    text.substr(0, kShownLineBytes), text.size() > kShownLineBytes ? "…" : lineEnd),
        isKept ? Ink::Plain : ink);
  }

  bool inColour_;
  std::string text_;
};

bool terminalWantsColour() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  return variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

}  // namespace

std::string describeFailure(const CaseReport& failure, bool inColour) {
  return FailureText(inColour).of(failure);
}

Console::Console()
    : isTerminal_(isatty(STDOUT_FILENO) != 0), usesColour_(isTerminal_ && terminalWantsColour()) {}

Console::~Console() {
  if (showsProgress_) writeAll(STDOUT_FILENO, kEraseLine);
}

void Console::print(std::string_view text) { replaceProgress(visible(text), false); }

void Console::printCase(const CaseReport& result) {
  if (!result.passed()) {
    replaceProgress(describeFailure(result, usesColour_), false);
    return;
  }
  if (!result.judgement.note.empty())
    print(fmt::format("note: {}: {}\n", result.name, result.judgement.note));
  for (const EngineReport& engine : result.engines) {
    if (engine.unsupportedReason.empty()) continue;
    print(fmt::format("note: {}: unsupported on {}: {}\n", result.name, engine.name,
                      engine.unsupportedReason));
  }
}

void Console::showProgress(std::string_view line) {
  if (isTerminal_) replaceProgress(visible(line), true);
}

void Console::replaceProgress(const std::string& text, bool isProgress) {
  const std::scoped_lock lock(mutex_);
  if (isProgress && showsProgress_ && sinceProgress_.seconds() < kSecondsBetweenUpdates) return;
  sinceProgress_ = {};
  try {
    host::writeStdout(std::string(std::exchange(showsProgress_, isProgress) ? kEraseLine : "") +
                      text);
  } catch (const host::Error&) {
    // A closed pipe interrupts the command, which still has to write its reports.
    if (!wasInterrupted()) throw;
  }
}

}  // namespace sprout::difftest
