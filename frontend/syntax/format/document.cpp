#include "frontend/syntax/format/document.h"

#include <algorithm>
#include <cstdint>

#include "frontend/base/diagnostics/render/terminal_text.h"

namespace sprout::syntax {
namespace {

constexpr std::size_t kUnbounded = std::size_t{1} << 40;

enum class DocKind : std::uint8_t {
  Text,
  Space,
  Line,
  HardLine,
  BlankLine,
  Break,
  TrailingComment,
  CommentLine,
  OptionalComma,
  Sequence,
  Indent,
  Group,
  Head,
};

}  // namespace

struct Doc::Node {
  DocKind kind;
  std::size_t width = 0;
  std::size_t startWidth = 0;
  bool mayBreak = false;
  Doc first;
  Doc second;
  std::string text;
  std::function<bool(const Room&)> prefersFirst;

  static Node around(DocKind kind, const Doc& inner) {
    return {kind, inner.width(), inner.startWidth(), inner.node_ && inner.node_->mayBreak, inner};
  }
};

Doc::Doc(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

Doc::Doc(std::initializer_list<Doc> parts) {
  for (const Doc& part : parts) *this += part;
}

Doc& Doc::operator+=(const Doc& next) {
  if (!next.node_) return *this;
  if (!node_) return *this = next;
  return *this = Doc(Node{DocKind::Sequence, std::min(width() + next.width(), kUnbounded),
                          startWidth() + (node_->mayBreak ? 0 : next.startWidth()),
                          node_->mayBreak || next.node_->mayBreak, *this, next});
}

Doc Doc::text(std::string text) {
  const std::size_t lineEnd = text.find('\n');
  const bool spansLines = lineEnd != std::string::npos;
  const std::size_t start = printedWidth(std::string_view(text).substr(0, lineEnd));
  return Doc(Node{
      DocKind::Text, spansLines ? kUnbounded : start, start, spansLines, {}, {}, std::move(text)});
}

Doc Doc::space() { return Doc(Node{DocKind::Space, 1, 1}); }
Doc Doc::line() { return Doc(Node{DocKind::Line, 1, 0, true}); }
Doc Doc::softLine() { return Doc(Node{DocKind::Line, 0, 0, true}); }
Doc Doc::hardLine() { return Doc(Node{DocKind::HardLine, kUnbounded, 0, true}); }
Doc Doc::blankLine() { return Doc(Node{DocKind::BlankLine, kUnbounded, 0, true}); }
Doc Doc::breakIf(bool condition) {
  return condition ? Doc(Node{DocKind::Break, kUnbounded}) : Doc();
}
Doc Doc::breakBehind() { return Doc(Node{DocKind::Break, kUnbounded, kUnbounded}); }
Doc Doc::optionalComma() { return Doc(Node{DocKind::OptionalComma, 0, 1}); }

Doc Doc::trailingComment(std::string text) {
  return Doc(Node{DocKind::TrailingComment, kUnbounded, 0, true, {}, {}, std::move(text)});
}

Doc Doc::commentLine(std::string text) {
  return Doc(Node{DocKind::CommentLine, kUnbounded, 0, true, {}, {}, std::move(text)});
}

Doc Doc::indented() const { return Doc(Node::around(DocKind::Indent, *this)); }
Doc Doc::grouped() const { return Doc(Node::around(DocKind::Group, *this)); }

Doc Doc::orElse(const Doc& other, std::function<bool(const Room&)> prefers) const {
  Node group = Node::around(DocKind::Group, other);
  group.second = std::exchange(group.first, *this);
  group.prefersFirst = std::move(prefers);
  return Doc(std::move(group));
}

Doc Doc::asHead() const {
  Node head = Node::around(DocKind::Head, Doc{*this, space()});
  head.first = *this;
  return Doc(std::move(head));
}

std::size_t Doc::width() const { return node_ ? node_->width : 0; }
bool Doc::canBeFlat() const { return width() < kUnbounded; }
std::size_t Doc::startWidth() const { return node_ ? node_->startWidth : 0; }

std::string DocPrinter::finish() {
  if (!out_.empty()) out_ += '\n';
  return std::move(out_);
}

void DocPrinter::print(const Doc& doc, Mode mode) {
  if (!doc.node_) return;
  const Doc::Node& node = *doc.node_;
  switch (node.kind) {
    case DocKind::Text: return write(node.text, node.startWidth, mode.indent);
    case DocKind::Space: pendingSpace_ = true; return;
    case DocKind::Line:
      if (!mode.flat) return endLine();
      pendingSpace_ |= node.width != 0;
      return;
    case DocKind::HardLine: return endLine();
    case DocKind::BlankLine: return endLine(2);
    case DocKind::Break: return;
    case DocKind::CommentLine:
      endLine();
      lineIsClosed_ = true;
      [[fallthrough]];
    case DocKind::TrailingComment: {
      const std::size_t lineEnds = lineIsClosed_ ? 0 : std::exchange(pendingLineEnds_, 0);
      pendingSpace_ = true;
      write(node.text, 0, mode.indent);
      lineIsClosed_ = true;
      return endLine(std::max<std::size_t>(lineEnds, 1));
    }
    case DocKind::OptionalComma:
      if (!mode.flat) write(",", 1, mode.indent);
      return;
    case DocKind::Sequence: {
      const Doc::Node& next = *node.second.node_;
      print(node.first,
            {mode.indent, next.startWidth + (next.mayBreak ? 0 : mode.trailing), mode.flat});
      return print(node.second, mode);
    }
    case DocKind::Indent: mode.indent += kIndentWidth; return print(node.first, mode);
    case DocKind::Group: return printGroup(node, mode);
    case DocKind::Head: return printHead(node.first, mode);
  }
}

void DocPrinter::printGroup(const Doc::Node& group, Mode mode) {
  const std::size_t column =
      pendingLineEnds_ != 0 ? mode.indent : column_ + (pendingSpace_ ? 1 : 0);
  const Room room{column, mode.indent, mode.trailing};
  mode.flat = mode.flat || room.fits(group.width);
  const bool takesSecond = group.prefersFirst && (mode.flat || !group.prefersFirst(room));
  print(takesSecond ? group.second : group.first, mode);
}

void DocPrinter::printHead(const Doc& head, Mode mode) {
  const std::size_t begin = out_.size();
  ++mode.trailing;
  print(head, mode);
  const std::string_view printed = std::string_view(out_).substr(begin);
  const std::size_t lastLine = printed.rfind('\n');
  if (lastLine != std::string::npos && lastLine > printed.find_first_not_of('\n') &&
      printed.find_first_not_of(" )]}?", lastLine + 1) != std::string::npos) {
    endLine();
  }
  pendingSpace_ = true;
}

void DocPrinter::write(std::string_view text, std::size_t width, std::size_t indent) {
  if (out_.empty()) {
    column_ = 0;
  } else if (pendingLineEnds_ != 0) {
    out_.append(pendingLineEnds_, '\n').append(indent, ' ');
    column_ = indent;
  } else if (pendingSpace_ || (out_.ends_with('.') && text.starts_with('.'))) {
    // The second case keeps `1. ..2.` apart.
    out_ += ' ';
    ++column_;
  }
  out_ += text;
  const std::size_t lineEnd = text.rfind('\n');
  column_ = lineEnd == std::string::npos ? column_ + width : printedWidth(text.substr(lineEnd + 1));
  pendingLineEnds_ = 0;
  pendingSpace_ = lineIsClosed_ = false;
}

void DocPrinter::endLine(std::size_t count) {
  pendingLineEnds_ = std::max(pendingLineEnds_, count);
}

}  // namespace sprout::syntax
