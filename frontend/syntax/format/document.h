#pragma once

// Text with the places where it may break, after Wadler's "A prettier printer". A group is printed
// on one line if it fits; otherwise its own lines break, and the groups inside it decide again.
// Every document knows its widths, so a decision takes constant time.

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

namespace sprout::syntax {

inline constexpr std::size_t kLineWidth = 100;
inline constexpr std::size_t kIndentWidth = 4;

// Where a document is about to be printed.
struct Room {
  std::size_t column;
  std::size_t indent;
  std::size_t trailing;  // What must follow it on its last line.

  bool fitsStart(std::size_t width) const { return column + width <= kLineWidth; }
  bool fits(std::size_t width) const { return fitsStart(width + trailing); }
  bool fitsOnNextLine(std::size_t width) const {
    return indent + kIndentWidth + width + trailing <= kLineWidth;
  }
};

class Doc {
 public:
  // Parts are evaluated from left to right, which the readers of tokens rely on.
  Doc(std::initializer_list<Doc> parts = {});
  Doc& operator+=(const Doc& next);

  static Doc text(std::string text);
  static Doc space();
  // A line end, or in a group on one line a space (`line`) or nothing (`softLine`).
  static Doc line();
  static Doc softLine();
  // These break the groups around them. Line ends next to each other count once.
  static Doc hardLine();
  static Doc blankLine();
  static Doc breakIf(bool condition);
  // Stays behind the text before it, and ends that line.
  static Doc trailingComment(std::string text);
  static Doc commentLine(std::string text);
  // Breaks the group that ends just before it.
  static Doc breakBehind();
  // A comma that is there only if its group is broken.
  static Doc optionalComma();

  Doc indented() const;
  Doc grouped() const;
  // A group that, when broken, takes this layout if `prefers` says so and else the other.
  Doc orElse(const Doc& other, std::function<bool(const Room&)> prefers) const;
  // Followed by a space, or by a line end if it took several lines and does not end in brackets
  // alone: the head of a block.
  Doc asHead() const;

  // On one line; very large if it cannot be.
  std::size_t width() const;
  bool canBeFlat() const;
  // Up to the first place where it may break.
  std::size_t startWidth() const;

 private:
  friend class DocPrinter;
  struct Node;

  explicit Doc(Node node);

  std::shared_ptr<const Node> node_;  // Null if empty.
};

// Spaces and line ends are held back until text follows, so no line ends in a space.
class DocPrinter {
 public:
  void print(const Doc& doc) { print(doc, {}); }
  std::string finish();

 private:
  struct Mode {
    std::size_t indent = 0;
    std::size_t trailing = 0;
    bool flat = false;
  };

  void print(const Doc& doc, Mode mode);
  void printGroup(const Doc::Node& group, Mode mode);
  void printHead(const Doc& head, Mode mode);
  void write(std::string_view text, std::size_t width, std::size_t indent);
  void endLine(std::size_t count = 1);

  std::string out_;
  std::size_t column_ = 0;
  std::size_t pendingLineEnds_ = 0;
  bool pendingSpace_ = false;
  bool lineIsClosed_ = false;  // By a comment.
};

}  // namespace sprout::syntax
