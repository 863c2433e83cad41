#include "runtime/primitives/pretty.h"

#include <string_view>

namespace sprout::runtime {
namespace {

constexpr char kVerbatimMark = '\xFF';

class DraftLayout {
 public:
  DraftLayout(Text*& out, std::string_view draft) : out_(out), rest_(draft) {}

  void write() {
    while (!rest_.empty()) {
      switch (const char next = take()) {
        case kVerbatimMark: copyVerbatim(); break;
        case '"':
        case '\'': copyQuoted(next); break;
        case '(': open(next, ')'); break;
        case '[': open(next, ']'); break;
        case '{': open(next, '}'); break;
        case ')':
        case ']':
        case '}': close(next); break;
        case ',': separate(); break;
        case ' ':
          if (!rest_.starts_with('}')) push(out_, next);
          break;
        default: push(out_, next);
      }
    }
  }

 private:
  char take() {
    const char next = rest_.front();
    rest_.remove_prefix(1);
    return next;
  }

  bool skip(char wanted) { return rest_.starts_with(wanted) && take() == wanted; }

  void startLine() {
    push(out_, '\n');
    for (int level = 0; level < depth_; ++level) append(out_, "    ");
  }

  void open(char opener, char closer) {
    push(out_, opener);
    if (skip(closer)) return push(out_, closer);
    skip(' ');
    ++depth_;
    startLine();
  }

  // The comma of `(x,)` has no space after it, and is the one that `close` writes.
  void separate() {
    if (!skip(' ')) return;
    push(out_, ',');
    startLine();
  }

  void close(char closer) {
    push(out_, ',');
    --depth_;
    startLine();
    push(out_, closer);
  }

  void copyQuoted(char quote) {
    push(out_, quote);
    while (!skip(quote)) {
      if (skip('\\')) push(out_, '\\');
      push(out_, take());
    }
    push(out_, quote);
  }

  void copyVerbatim() {
    while (!skip(kVerbatimMark)) {
      if (skip('\n')) {
        startLine();
      } else {
        push(out_, take());
      }
    }
  }

  Text*& out_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

Text* sprout_new_draft() { return makeText({&kVerbatimMark, 1}); }

void sprout_write_verbatim(Text** out, const Text* text) {
  const bool isDraft = view(*out).starts_with(kVerbatimMark);
  if (isDraft) push(*out, kVerbatimMark);
  append(*out, viewForAppending(*out, text));
  if (isDraft) push(*out, kVerbatimMark);
}

void sprout_lay_out_draft(Text** out, const Text* draft) {
  DraftLayout(*out, between(view(draft), 1, draft->length)).write();
}

}  // namespace sprout::runtime
