#include "frontend/syntax/format/token_reader.h"

#include <algorithm>

namespace sprout::syntax {
namespace {

constexpr std::string_view kBlanks = " \t\r\v\f";
constexpr std::string_view kWhiteSpace = " \t\r\v\f\n";

std::size_t lineEndsAtEndOf(std::string_view text) {
  return std::ranges::count(text.substr(text.find_last_not_of(kWhiteSpace) + 1), '\n');
}

}  // namespace

std::string tidyComment(std::string_view comment) {
  std::string tidy;
  const auto trim = [&] { tidy.erase(tidy.find_last_not_of(kBlanks) + 1); };
  for (const char c : comment) {
    if (c == '\n') trim();
    tidy += c;
  }
  trim();
  return tidy;
}

std::string_view TokenReader::peek(std::size_t distance) const {
  const Span span = lexed_.tokens[std::min(next_ + distance, lexed_.tokens.size() - 1)].span;
  return textBefore(span.end).substr(span.begin - file_.start + (distance == 0 ? taken_ : 0));
}

Doc TokenReader::take(std::size_t length) {
  const Doc before = comments();
  std::string text(peek().substr(0, length));
  std::erase(text, '\r');  // In a valid string, only as part of a line end.
  if (length < peek().size()) {
    taken_ += length;
  } else {
    ++next_;
    taken_ = 0;
  }
  return {before, Doc::text(std::move(text))};
}

bool TokenReader::skip(std::string_view text) {
  if (!at(text)) return false;
  ++next_;
  return true;
}

bool TokenReader::atComment() const {
  return nextComment_ < lexed_.comments.size() &&
         lexed_.comments[nextComment_].begin < lexed_.tokens[next_].span.begin;
}

Doc TokenReader::comments() {
  Doc all;
  while (atComment()) all += comment();
  return all;
}

Doc TokenReader::inlineComments() {
  Doc all;
  while (atComment() && !endsLine(lexed_.comments[nextComment_]) &&
         lineEndsAtEndOf(textBefore(lexed_.comments[nextComment_].begin)) == 0) {
    all += comment();
  }
  return all;
}

Doc TokenReader::blankLine() const {
  return hasBlankLineBefore(lexed_.tokens[next_].span.begin) ? Doc::blankLine() : Doc();
}

Doc TokenReader::comment() {
  const Span span = lexed_.comments[nextComment_++];
  const std::string_view before = textBefore(span.begin);
  std::string text = tidyComment(textBefore(span.end).substr(before.size()));
  const Doc blank = hasBlankLineBefore(span.begin) ? Doc::blankLine() : Doc();
  if (!endsLine(span)) {
    const bool afterOpener = before.ends_with('(') || before.ends_with('[');
    const bool beforeCloser = !atComment() && (at(")") || at("]") || at(",") || at(";"));
    return {blank, afterOpener ? Doc() : Doc::space(), Doc::text(std::move(text)),
            beforeCloser ? Doc() : Doc::space()};
  }
  if (lineEndsAtEndOf(before) == 0) return Doc::trailingComment(std::move(text));
  return {blank, Doc::commentLine(std::move(text))};
}

bool TokenReader::endsLine(Span comment) const {
  const std::size_t next = file_.text.find_first_not_of(kBlanks, comment.end - file_.start);
  return next == std::string::npos || file_.text[next] == '\n';
}

// One straight after an opening bracket does not count.
bool TokenReader::hasBlankLineBefore(SourceOffset offset) const {
  const std::string_view before = textBefore(offset);
  if (lineEndsAtEndOf(before) < 2) return false;
  if (next_ == 0 || !isOpener(lexed_.tokens[next_ - 1].kind)) return true;
  return before.find_last_not_of(kWhiteSpace) + file_.start != lexed_.tokens[next_ - 1].span.begin;
}

}  // namespace sprout::syntax
