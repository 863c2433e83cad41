// The format for people: the message, the source lines with their marks, then notes and advice.

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "frontend/base/diagnostics/render/formats.h"
#include "frontend/base/source/utf8.h"

namespace sprout {
namespace {

// Of a longer line, only this many bytes around a mark are shown.
constexpr std::uint32_t kExcerptBytes = 140;
constexpr std::string_view kCut = "...";

struct Mark {
  Span span;
  std::string_view text;
  bool primary;
  Position begin;
  std::uint32_t lastLine;
};

// A source line, or the part of it that is shown.
class Excerpt {
 public:
  Excerpt(const SourceMap& sources, FileId file, std::uint32_t number, SourceOffset focus = 0)
      : sources_(sources), line_(sources.line(file, number)), shown_(line_) {
    if (line_.end - line_.begin <= kExcerptBytes) return;
    if (focus > line_.begin + kExcerptBytes * 2 / 3) {
      shown_.begin = characterStart(std::min(focus, line_.end) - kExcerptBytes / 3);
    }
    if (line_.end - shown_.begin > kExcerptBytes) {
      shown_.end = characterStart(shown_.begin + kExcerptBytes);
    }
  }

  std::string text() const { return textBefore(shown_.end) + std::string(tailCut()); }
  std::string textBetween(SourceOffset begin, SourceOffset end) const {
    return printable(sources_.text({clamp(begin), clamp(end)}));
  }
  std::string textBefore(SourceOffset offset) const {
    return std::string(shown_.begin == line_.begin ? "" : kCut) + textBetween(shown_.begin, offset);
  }
  std::string textFrom(SourceOffset offset) const {
    return textBetween(offset, shown_.end) + std::string(tailCut());
  }
  std::size_t column(SourceOffset offset) const { return printedWidth(textBefore(offset)); }
  bool shows(SourceOffset offset) const { return offset < shown_.end || tailCut().empty(); }
  bool isBlankBefore(SourceOffset offset) const {
    return textBefore(offset).find_first_not_of(' ') == std::string::npos;
  }

 private:
  SourceOffset clamp(SourceOffset offset) const {
    return std::clamp(offset, shown_.begin, shown_.end);
  }
  SourceOffset characterStart(SourceOffset offset) const {
    const SourceOffset earliest = offset - 3;
    while (offset > earliest && isContinuationByte(sources_.text({offset, offset + 1})[0]))
      --offset;
    return offset;
  }
  std::string_view tailCut() const { return shown_.end == line_.end ? "" : kCut; }

  const SourceMap& sources_;
  Span line_;
  Span shown_;
};

class HumanRenderer {
 public:
  HumanRenderer(const Diagnostic& diagnostic, const SourceMap& sources, Palette palette)
      : diagnostic_(diagnostic), sources_(sources), palette_(palette) {}

  std::string render() {
    out_ = palette_.paint(inkOf(diagnostic_.kind), severityWord(diagnostic_.kind)) +
           palette_.paint(Ink::Strong, ": " + printable(diagnostic_.message)) + '\n';
    const std::vector<Mark> marks = collectMarks();
    for (auto first = marks.begin(); first != marks.end();) {
      const auto last = std::find_if(first, marks.end(), [&](const Mark& mark) {
        return mark.begin.file != first->begin.file;
      });
      renderFile({first, last});
      first = last;
    }
    if (!marks.empty() && !(diagnostic_.notes.empty() && diagnostic_.suggestions.empty())) row("");
    for (const std::string& note : diagnostic_.notes) remark("note", note);
    for (const Suggestion& suggestion : diagnostic_.suggestions) renderSuggestion(suggestion);
    return std::move(out_);
  }

 private:
  // In order of position, but with the file of the main span first.
  std::vector<Mark> collectMarks() {
    std::vector<Mark> marks;
    const auto add = [&](Span span, std::string_view text, bool primary) {
      const std::uint32_t lastLine = sources_.position(std::max(span.begin, span.end - 1)).line;
      marks.push_back({span, text, primary, sources_.position(span.begin), lastLine});
      makeRoomFor(lastLine);
    };
    if (diagnostic_.span) add(diagnostic_.span, "", true);
    for (const auto& [span, text] : diagnostic_.labels) {
      if (!span) continue;
      if (span == diagnostic_.span && marks.front().text.empty()) {
        marks.front().text = text;
      } else {
        add(span, text, false);
      }
    }
    for (const Suggestion& suggestion : diagnostic_.suggestions) {
      for (const Edit& edit : suggestion.edits)
        makeRoomFor(sources_.position(edit.span.begin).line);
    }
    const FileId home = marks.empty() ? FileId() : marks.front().begin.file;
    std::ranges::stable_sort(marks, {}, [&](const Mark& mark) {
      return std::pair(mark.begin.file != home, mark.span.begin);
    });
    return marks;
  }

  void makeRoomFor(std::uint32_t line) { gutter_ = std::max(gutter_, std::to_string(line).size()); }

  void renderFile(std::span<const Mark> marks) {
    const auto primary = std::ranges::find(marks, true, &Mark::primary);
    const bool isHome = primary != marks.end();
    if (!isHome && diagnostic_.span) row("");
    out_ += fmt::format("{:{}}{} {}\n", "", gutter_,
                        palette_.paint(Ink::Secondary, isHome ? "-->" : ":::"),
                        renderPlace((isHome ? *primary : marks.front()).span, sources_));
    row("");
    // The main span gets a bracket in the margin if it has several lines; others are marked on
    // their first line alone.
    bracket_ = isHome && primary->lastLine != primary->begin.line ? &*primary : nullptr;
    insideBracket_ = false;
    const std::vector<std::uint32_t> lines = linesToShow(marks);
    for (std::size_t index = 0; index < lines.size(); ++index) {
      if (index > 0 && lines[index] != lines[index - 1] + 1) {
        out_ += palette_.paint(Ink::Secondary, kCut) + '\n';
      }
      renderLine(marks, lines[index]);
    }
  }

  std::vector<std::uint32_t> linesToShow(std::span<const Mark> marks) const {
    std::vector<std::uint32_t> marked;
    for (const Mark& mark : marks) marked.push_back(mark.begin.line);
    if (bracket_ != nullptr) {
      marked.insert(marked.end(),
                    {bracket_->begin.line + 1, bracket_->lastLine - 1, bracket_->lastLine});
    }
    std::ranges::sort(marked);
    std::vector<std::uint32_t> lines;
    for (const std::uint32_t line : marked) {
      if (!lines.empty() && line == lines.back() + 2) lines.push_back(line - 1);
      if (lines.empty() || line != lines.back()) lines.push_back(line);
    }
    return lines;
  }

  void renderLine(std::span<const Mark> all, std::uint32_t line) {
    const FileId file = all.front().begin.file;
    std::vector<Mark> marks;
    for (const Mark& mark : all) {
      if (mark.begin.line == line && &mark != bracket_) marks.push_back(mark);
    }
    const bool opens = bracket_ != nullptr && line == bracket_->begin.line;
    const bool closes = bracket_ != nullptr && line == bracket_->lastLine;
    const SourceOffset edge = opens ? bracket_->span.begin : closes ? bracket_->span.end - 1 : 0;
    // A long line is shown once for each cluster of marks.
    std::span<const Mark> rest = marks;
    std::optional<Excerpt> excerpt;
    do {
      excerpt.emplace(sources_, file, line, rest.empty() ? edge : rest.front().span.begin);
      const bool opensInMargin = opens && excerpt->isBlankBefore(edge);
      row((opensInMargin ? paintMark(*bracket_, "/ ") : margin()) + excerpt->text(), line);
      insideBracket_ |= opensInMargin;
      std::size_t count = rest.empty() ? 0 : 1;
      while (count < rest.size() && excerpt->shows(rest[count].span.begin)) ++count;
      if (count != 0) underline(*excerpt, rest.first(count));
      rest = rest.subspan(count);
    } while (!rest.empty());

    if (closes || (opens && !insideBracket_)) {
      const std::string reach = std::string(excerpt->column(edge) + 1, '_') + '^';
      row(paintMark(*bracket_, opens ? ' ' + reach : '|' + reach + labelOf(*bracket_)));
      insideBracket_ = opens;
    }
  }

  // The last label stands beside the marks; each other hangs below its mark.
  void underline(const Excerpt& excerpt, std::span<const Mark> marks) {
    std::string cells;
    for (const bool primary : {false, true}) {
      for (const Mark& mark : marks) {
        if (mark.primary != primary) continue;
        const std::size_t begin = excerpt.column(mark.span.begin);
        const std::size_t end = std::max(excerpt.column(mark.span.end), begin + 1);
        if (cells.size() < end) cells.resize(end, ' ');
        cells.replace(begin, end - begin, end - begin, primary ? '^' : '-');
      }
    }
    row(margin() + paintCells(cells) + paintMark(marks.back(), labelOf(marks.back())));

    std::vector<Mark> hanging;
    std::copy_if(marks.begin(), marks.end() - 1, std::back_inserter(hanging),
                 [](const Mark& mark) { return !mark.text.empty(); });
    if (!hanging.empty()) row(margin() + stems(excerpt, hanging, "|"));
    for (; !hanging.empty(); hanging.pop_back()) {
      row(margin() + stems(excerpt, hanging, printable(hanging.back().text)));
    }
  }

  // A `|` below each mark, but `last` below the last.
  std::string stems(const Excerpt& excerpt, std::span<const Mark> marks, std::string_view last) {
    std::string text;
    std::size_t width = 0;
    for (const Mark& mark : marks) {
      const bool isLast = &mark == &marks.back();
      if (!isLast && mark.span.begin == (&mark + 1)->span.begin) continue;
      const std::size_t column = std::max(excerpt.column(mark.span.begin), width);
      text += std::string(column - width, ' ') + paintMark(mark, isLast ? last : "|");
      width = column + 1;
    }
    return text;
  }

  void renderSuggestion(const Suggestion& suggestion) {
    remark("help", suggestion.text);
    if (!std::ranges::all_of(suggestion.edits, [&](const Edit& edit) { return canShow(edit); }))
      return;
    for (std::span<const Edit> rest = suggestion.edits; !rest.empty();) {
      const Position start = sources_.position(rest.front().span.begin);
      const Excerpt excerpt(sources_, start.file, start.line, rest.front().span.begin);
      std::size_t count = 1;
      while (count < rest.size() && excerpt.shows(rest[count].span.begin) &&
             sources_.position(rest[count].span.begin).line == start.line) {
        ++count;
      }
      renderEditedLine(excerpt, start.line, rest.first(count),
                       rest.size() == suggestion.edits.size());
      rest = rest.subspan(count);
    }
  }

  bool canShow(const Edit& edit) const {
    return edit.text != " " && edit.text.size() <= kExcerptBytes &&
           edit.text.find('\n') == std::string::npos &&
           sources_.position(edit.span.begin).line == sources_.position(edit.span.end).line;
  }

  // Shows the line as it would be, with `+` below what is inserted and `~` below what is replaced.
  void renderEditedLine(const Excerpt& excerpt, std::uint32_t line, std::span<const Edit> edits,
                        bool isFirst) {
    std::string edited;
    std::string marks;
    SourceOffset position = 0;
    for (const auto& [span, text] : edits) {
      const std::string kept = position == 0 ? excerpt.textBefore(span.begin)
                                             : excerpt.textBetween(position, span.begin);
      const std::string added = printable(text);
      const std::string cells(printedWidth(added), span.begin == span.end ? '+' : '~');
      edited += kept + palette_.paint(Ink::Addition, added);
      marks += std::string(printedWidth(kept), ' ') + palette_.paint(Ink::Addition, cells);
      position = span.end;
    }
    edited += excerpt.textFrom(position);
    if (edited.find_first_not_of(' ') == std::string::npos) return;
    if (isFirst) row("");
    row(edited, line);
    row(marks);
  }

  void remark(std::string_view word, std::string_view text) {
    out_ += fmt::format("{:{}} {} {}: {}\n", "", gutter_, palette_.paint(Ink::Secondary, "="),
                        palette_.paint(Ink::Strong, word), printable(text));
  }

  void row(std::string_view text, std::uint32_t line = 0) {
    const std::string number = line != 0 ? std::to_string(line) : "";
    out_ += palette_.paint(Ink::Secondary, fmt::format("{:>{}} |", number, gutter_));
    out_ += ' ';
    out_ += text;
    out_.erase(out_.find_last_not_of(' ') + 1);
    out_ += '\n';
  }

  std::string margin() const {
    if (bracket_ == nullptr) return "";
    return insideBracket_ ? paintMark(*bracket_, "| ") : "  ";
  }
  static std::string labelOf(const Mark& mark) {
    return mark.text.empty() ? "" : ' ' + printable(mark.text);
  }
  std::string paintMark(const Mark& mark, std::string_view text) const {
    return palette_.paint(mark.primary ? inkOf(diagnostic_.kind) : Ink::Secondary, text);
  }
  std::string paintCells(std::string_view cells) const {
    std::string text;
    while (!cells.empty()) {
      const std::string_view run = cells.substr(0, cells.find_first_not_of(cells.front()));
      const Ink ink = run.front() == '^' ? inkOf(diagnostic_.kind) : Ink::Secondary;
      text += run.front() == ' ' ? std::string(run) : palette_.paint(ink, run);
      cells.remove_prefix(run.size());
    }
    return text;
  }

  const Diagnostic& diagnostic_;
  const SourceMap& sources_;
  Palette palette_;
  std::string out_;
  std::size_t gutter_ = 1;  // The width of the line numbers.
  const Mark* bracket_ = nullptr;
  bool insideBracket_ = false;
};

}  // namespace

std::string renderHuman(const Diagnostic& diagnostic, const SourceMap& sources, Palette palette) {
  return HumanRenderer(diagnostic, sources, palette).render();
}

}  // namespace sprout
