#include "frontend/syntax/parse/format_parser.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "frontend/base/source/utf8.h"
#include "frontend/base/support/hash_map.h"
#include "frontend/syntax/lex/scanning.h"
#include "frontend/syntax/parse/cursor.h"

namespace sprout::syntax {
namespace {

FormatAlign alignOf(char mark) {
  switch (mark) {
    case '<': return FormatAlign::Left;
    case '^': return FormatAlign::Center;
    case '>': return FormatAlign::Right;
    default: return FormatAlign::Default;
  }
}

class FormatParser {
 public:
  FormatParser(const QuotedText& text, std::span<const FormatArgument> arguments, Arena& arena,
               Diagnostics& diagnostics)
      : text_(text), arguments_(arguments), arena_(arena), diagnostics_(diagnostics) {
    for (std::uint32_t index = 0; index < arguments.size(); ++index) {
      if (!arguments[index].name.empty()) named_.emplace(arguments[index].name, index);
    }
  }

  ParsedFormat parse() {
    while (next_ < text_.value.size()) {
      begin_ = next_;
      try {
        parsePiece();
      } catch (Abandoned) {
        result_.isMalformed = true;
      }
    }
    finishText();
    if (result_.isMalformed || !checkArguments()) {
      result_.isMalformed = true;
      result_.pieces.clear();
    }
    return std::move(result_);
  }

 private:
  void parsePiece() {
    const char c = text_.value[next_++];
    if ((c != '{' && c != '}') || eat(c)) {
      pendingText_ += c;
    } else if (c == '}') {
      failForGood("this `}` closes nothing", "write `}}` for a brace");
    } else {
      finishText();
      result_.pieces.emplace_back(parseHole());
    }
  }

  char peek(std::size_t distance = 0) const {
    return next_ + distance < text_.value.size() ? text_.value[next_ + distance] : '\0';
  }
  bool eat(char c) {
    if (peek() != c) return false;
    ++next_;
    return true;
  }
  Span spanFrom(std::size_t begin) const { return {text_.originOf(begin), text_.originOf(next_)}; }
  // The name or number that starts here; empty if none does.
  std::string_view peekWord() const {
    const auto continues = isDigit(peek()) ? isDigit : isNameCharacter;
    std::size_t length = 0;
    while (continues(peek(length))) ++length;
    return text_.value.substr(next_, length);
  }

  void finishText() {
    if (!pendingText_.empty()) result_.pieces.emplace_back(arena_.text(pendingText_));
    pendingText_.clear();
  }

  FormatHole parseHole() {
    FormatHole hole;
    const bool takesNext = peekWord().empty();
    if (!takesNext) hole.argument = parseArgument();
    const bool hasOptions = eat(':');
    if (hasOptions) parseOptions(hole);
    while (peek() == ' ') ++next_;
    if (!eat('}')) failInHole(hasOptions);
    if (takesNext) hole.argument = use(nextArgument_++);
    hole.span = spanFrom(begin_);
    return hole;
  }

  void parseOptions(FormatHole& hole) {
    if (next_ == text_.value.size()) return;
    const Character fill = firstCharacter(text_.value.substr(next_));
    if (alignOf(peek(fill.length)) != FormatAlign::Default) {
      hole.fill = fill.value;
      next_ += fill.length;
    }
    hole.align = alignOf(peek());
    if (hole.align != FormatAlign::Default) ++next_;
    hole.plus = eat('+');
    hole.alternate = eat('#');
    hole.zero = peek(1) != '$' && eat('0');
    hole.width = parseCount();
    if (eat('.')) {
      hole.precision = eat('*') ? FormatCount{FormatCount::Source::Argument, use(nextArgument_++)}
                                : parseCount();
      if (hole.precision.source == FormatCount::Source::None) failInHole(true);
    }
    if (const std::size_t kind = kFormatKindMarks.find(peek(), 1); kind != std::string_view::npos) {
      hole.kind = static_cast<FormatKind>(kind);
      ++next_;
    }
  }

  FormatCount parseCount() {
    const std::string_view word = peekWord();
    if (!word.empty() && peek(word.size()) == '$') {
      const std::uint32_t argument = parseArgument();
      ++next_;
      return {FormatCount::Source::Argument, argument};
    }
    return isDigit(peek()) ? FormatCount{FormatCount::Source::Number, parseNumber()}
                           : FormatCount{};
  }

  std::uint32_t parseNumber() {
    const std::string_view digits = peekWord();
    next_ += digits.size();
    std::int32_t number = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) {
      failForGood("this number is too large", "the largest is 2147483647");
    }
    return number;
  }

  std::uint32_t parseArgument() {
    if (isDigit(peek())) return use(parseNumber());
    const std::string_view name = peekWord();
    next_ += name.size();
    if (const auto found = named_.find(name); found != named_.end()) return use(found->second);
    result_.variables.push_back({spanFrom(next_ - name.size()), name});
    return arguments_.size() + result_.variables.size() - 1;
  }

  std::uint32_t use(std::uint32_t argument) {
    if (argument < used_.size()) {
      used_[argument] = true;
    } else if (!firstUnfilled_) {
      firstUnfilled_ = spanFrom(begin_);
    }
    needed_ = std::max<std::size_t>(needed_, argument + 1);
    return argument;
  }

  bool checkArguments() {
    if (firstUnfilled_) {
      diagnostics_
          .report(Diag::MacroArguments, firstUnfilled_,
                  "the format string takes {} argument{}, but {} {} given", needed_,
                  needed_ == 1 ? "" : "s", arguments_.size(), arguments_.size() == 1 ? "is" : "are")
          .label(firstUnfilled_, "this has no argument");
      return false;
    }
    const std::size_t unused = std::find(used_.begin(), used_.end(), false) - used_.begin();
    if (unused == used_.size()) return true;
    diagnostics_
        .report(Diag::MacroArguments, arguments_[unused].span,
                "the format string does not use this argument")
        .help("`{{}}` in the string takes the next argument");
    return false;
  }

  [[noreturn]] void failInHole(bool inOptions) {
    const std::size_t close = text_.value.find('}', next_);
    if (close == std::string_view::npos)
      failForGood("this `{` is never closed", "write `{{` for a brace");
    next_ = close + 1;
    if (inOptions) {
      fail("unknown format option",
           "the full form is `{name:[[fill]<^>][+][#][0][width][.precision][?|x|X|b|o|e|E]}`");
    }
    // The name that it starts with may be no variable, as in JSON text.
    std::erase_if(result_.variables, [&](const FormatArgument& variable) {
      return variable.span.begin > text_.originOf(begin_);
    });
    failForGood("only a variable's name can stand in braces",
                "write `{}` and pass the expression as an argument, or `{{` for a brace");
  }

  [[noreturn]] void fail(std::string_view problem, std::string_view help) {
    report(problem, help);
    throw Abandoned{};
  }

  // After a stray brace, nothing tells which of the other braces are meant as text.
  [[noreturn]] void failForGood(std::string_view problem, std::string_view help) {
    report(problem, help);
    next_ = text_.value.size();
    throw Abandoned{};
  }

  void report(std::string_view problem, std::string_view help) {
    diagnostics_
        .report(Diag::MalformedFormat, spanFrom(begin_), "invalid format string: {}", problem)
        .help("{}", help);
  }

  const QuotedText& text_;
  std::span<const FormatArgument> arguments_;
  Arena& arena_;
  Diagnostics& diagnostics_;
  ParsedFormat result_;
  std::string pendingText_;
  std::size_t begin_ = 0;  // Of the current hole.
  std::size_t next_ = 0;

  HashMap<std::string_view, std::uint32_t> named_;
  std::vector<bool> used_ = std::vector<bool>(arguments_.size());
  std::uint32_t nextArgument_ = 0;
  std::size_t needed_ = 0;
  Span firstUnfilled_;
};

}  // namespace

ParsedFormat parseFormatString(const QuotedText& text, std::span<const FormatArgument> arguments,
                               Arena& arena, Diagnostics& diagnostics) {
  return FormatParser(text, arguments, arena, diagnostics).parse();
}

}  // namespace sprout::syntax
