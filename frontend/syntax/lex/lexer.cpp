#include "frontend/syntax/lex/lexer.h"

#include <cstring>
#include <optional>
#include <utility>

#include "frontend/base/source/utf8.h"
#include "frontend/base/support/hash_map.h"
#include "frontend/syntax/lex/delimiters.h"
#include "frontend/syntax/lex/encoding.h"
#include "frontend/syntax/lex/scanning.h"
#include "frontend/syntax/lex/token_tables.h"

namespace sprout::syntax {
namespace {

LexedFile refusedFile(const SourceFile& file) {
  return {.tokens = {Token{{file.start, file.start}, TokenKind::End}}, .incomplete = true};
}

class Lexer {
 public:
  // `unclosedString`, if set, is the start of a string to be taken as lacking its closing quote.
  Lexer(const SourceFile& file, Diagnostics& diagnostics, Bodies bodies,
        const char* unclosedString = nullptr)
      : file_(file), diagnostics_(diagnostics), bodies_(bodies), unclosedString_(unclosedString) {}

  LexedFile lexFile() {
    const char* begin = text_;
    if (file_.text.starts_with(kByteOrderMark)) begin += kByteOrderMark.size();
    if (begin[0] == '#' && begin[1] == '!') begin = comment(begin, endOfLine(begin));
    return lexRange(begin, text_ + file_.text.size());
  }

  LexedFile lexRange(const char* next, const char* end) {
    // Dense code has a token in every three bytes; pages that stay untouched cost nothing.
    result_.tokens.reserve((end - next) / (bodies_ == Bodies::Defer ? 6 : 2) + 1);
    while (next < end) next = step(next);
    if (expectedClosers_.size() > kMaxNesting) {
      reportNesting(diagnostics_, result_.tokens.back().span, "brackets");
      return refusedFile(file_);
    }
    startsLine_ = true;
    token(TokenKind::End, end, end);
    if (result_.incomplete || !expectedClosers_.empty()) {
      result_.incomplete = true;
      balanceDelimiters(result_.tokens, file_, diagnostics_);
    }
    return std::move(result_);
  }

  // A missing quote swaps code and text from there on, so the last string is rarely the culprit.
  const char* likelyUnclosedString() const { return ranOffTheEnd_ ? suspectString_ : nullptr; }

 private:
  // Like every function below, it returns where to go on.
  const char* step(const char* next) {
    while (*next == ' ') ++next;
    if (isNameStart(*next)) return word(next);
    switch (*next) {
      case '\0': return next;
      case '\n': startsLine_ = true; return next + 1;
      case '\t':
      case '\r':
      case '\v':
      case '\f': return next + 1;
      case '(': return opener(TokenKind::OpenParen, next);
      case '[': return opener(TokenKind::OpenBracket, next);
      case '{': return brace(next);
      case ')': return closer(TokenKind::CloseParen, next);
      case ']': return closer(TokenKind::CloseBracket, next);
      case '}': return closer(TokenKind::CloseBrace, next);
      case '"': return string(TokenKind::String, next, endOfString(next));
      case '\'': return characterOrLabel(next);
      case '/':
        if (next[1] == '/') return comment(next, endOfLine(next));
        return next[1] == '*' ? blockComment(next) : punctuation(next);
      default: return isDigit(*next) ? number(next) : punctuation(next);
    }
  }

  Span span(const char* begin, const char* end) const {
    const SourceOffset start = start_ + (begin - text_);
    return {start, static_cast<SourceOffset>(start + (end - begin))};
  }
  Character characterAt(const char* next) const {
    return firstCharacter({next, text_ + file_.text.size() + 1});
  }
  TokenKind previous() const {
    return result_.tokens.empty() ? TokenKind::End : result_.tokens.back().kind;
  }

  const char* token(TokenKind kind, const char* begin, const char* end) {
    result_.tokens.push_back({span(begin, end), kind, startsLine_});
    startsLine_ = false;
    return end;
  }

  const char* comment(const char* begin, const char* end) {
    result_.comments.push_back(span(begin, end));
    return end;
  }

  const char* blockComment(const char* begin) {
    if (const char* end = endOfBlockComment(begin)) return comment(begin, end);
    diagnostics_
        .report(Diag::UnterminatedText, span(begin, begin + 2), "unterminated block comment")
        .note("block comments nest: each `/*` needs its own `*/`");
    return swallow(begin, begin + std::strlen(begin));
  }

  // Gives up on text that may hold brackets.
  const char* swallow(const char* begin, const char* end) {
    token(TokenKind::Invalid, begin, end);
    result_.tokens.back().damaged = true;
    result_.incomplete = true;
    return end;
  }

  const char* word(const char* begin) {
    const char* end = endOfName(begin);
    if (*end == '"' || *end == '\'' || *end == '#') {
      if (const char* literalEnd = prefixed({begin, end})) return literalEnd;
    }
    if (!isAscii(*end) && isLetterOrDigit(characterAt(end).value)) return foreignName(begin);
    if (*begin == '_' && end == begin + 1) return token(TokenKind::Underscore, begin, end);
    const TokenKind kind = kKeywords.kindOf({begin, end});
    if (kind == TokenKind::Identifier && previous() == TokenKind::Fn) {
      signatureDepth_ = expectedClosers_.size();
    }
    return token(kind, begin, end);
  }

  // Null if the word is no prefix of what follows it.
  const char* prefixed(std::string_view prefix) {
    const char* begin = prefix.data();
    const char* rest = begin + prefix.size();
    if ((prefix == "r" || prefix == "br") && startsRawString(rest)) {
      const TokenKind kind = prefix == "r" ? TokenKind::String : TokenKind::ByteString;
      return string(kind, begin, endOfRawString(rest));
    }
    if (prefix == "r" && rest[0] == '#' && isNameStart(rest[1])) {
      return token(TokenKind::Identifier, begin, endOfName(rest + 1));
    }
    if (prefix != "b" || *rest == '#') return nullptr;
    return *rest == '"' ? string(TokenKind::ByteString, begin, endOfString(rest))
                        : character(TokenKind::Byte, begin, rest);
  }

  const char* foreignName(const char* begin) {
    const char* end = endOfName(begin);
    while (!isAscii(*end) && isLetterOrDigit(characterAt(end).value)) {
      end = endOfName(end + characterAt(end).length);
    }
    const std::string_view name(begin, end);
    if (foreignNames_.insert(name).second) {
      diagnostics_.report(Diag::UnexpectedCharacter, span(begin, end),
                          "`{}` is not a name: names have only ASCII letters, digits and `_`",
                          name);
    }
    return token(TokenKind::Identifier, begin, end);
  }

  const char* number(const char* begin) {
    // `pair.0.1` holds no float.
    const bool isField = previous() == TokenKind::Dot;
    return token(TokenKind::Number, begin, isField ? endOfName(begin) : endOfNumber(begin));
  }

  const char* string(TokenKind kind, const char* begin, const char* end) {
    if (end == nullptr || begin == unclosedString_) {
      diagnostics_.report(Diag::UnterminatedText, span(begin, begin + 1), "unterminated string")
          .label(span(begin, begin + 1), "its closing quote is missing");
      // Searching the rest of the file again for each further quote would take quadratic time.
      const bool again = std::exchange(ranOffTheEnd_, true);
      return swallow(begin, again ? begin + std::strlen(begin) : endOfLine(begin));
    }
    if (suspectString_ == nullptr && std::memchr(begin, '\n', end - begin) != nullptr &&
        std::strchr(",;).]}\r\n", *end) == nullptr) {
      suspectString_ = begin;
    }
    return token(kind, begin, end);
  }

  const char* characterOrLabel(const char* begin) {
    if (isNameStart(begin[1]) && begin[2] != '\'') {
      const bool isRaw = begin[1] == 'r' && begin[2] == '#' && isNameStart(begin[3]);
      const char* end = endOfName(begin + (isRaw ? 3 : 1));
      const char* next = end + std::strspn(end, " \t");
      const bool isBeforeComment = next[0] == '/' && (next[1] == '/' || next[1] == '*');
      // Elsewhere, `'two words'` is more likely a string in the wrong quotes.
      const TokenKind before = previous();
      if (before == TokenKind::Break || before == TokenKind::Continue || before == TokenKind::Amp ||
          *next == ':' || isBeforeComment || *end == '>' || before == TokenKind::Less ||
          end[std::strcspn(end, "'\n")] != '\'') {
        return token(TokenKind::Label, begin, end);
      }
    }
    return character(TokenKind::Char, begin, begin);
  }

  const char* character(TokenKind kind, const char* begin, const char* quote) {
    if (const char* end = endOfCharacter(quote)) return token(kind, begin, end);
    const char* last = quote + 1 + std::strcspn(quote + 1, "'\n");
    if (*last == '\'') return token(kind, begin, last + 1);
    diagnostics_.report(Diag::UnterminatedText, span(begin, quote + 1),
                        "unterminated character literal");
    return swallow(begin, endOfLine(begin));
  }

  const char* opener(TokenKind kind, const char* begin) {
    expectedClosers_.push_back(closerOf(kind));
    token(kind, begin, begin + 1);
    return expectedClosers_.size() > kMaxNesting ? text_ + file_.text.size() : begin + 1;
  }

  const char* brace(const char* begin) {
    if (bodies_ == Bodies::Defer && signatureDepth_ == expectedClosers_.size()) {
      signatureDepth_.reset();
      if (const char* end = endOfBlock(begin)) return token(TokenKind::DeferredBlock, begin, end);
    }
    return opener(TokenKind::OpenBrace, begin);
  }

  const char* closer(TokenKind kind, const char* begin) {
    if (expectedClosers_.empty() || expectedClosers_.back() != kind) result_.incomplete = true;
    if (!expectedClosers_.empty()) expectedClosers_.pop_back();
    return token(kind, begin, begin + 1);
  }

  const char* punctuation(const char* begin) {
    TokenKind kind = TokenKind::End;
    const char* end = begin;
    for (TokenKind longer; (longer = kPunctuation.extended(kind, *end)) != TokenKind::End; ++end) {
      kind = longer;
    }
    if (kind == TokenKind::End) return strayCharacter(begin);
    if (kind == TokenKind::Semicolon) signatureDepth_.reset();
    return token(kind, begin, end);
  }

  const char* strayCharacter(const char* begin) {
    const Character stray = characterAt(begin);
    if (isLetterOrDigit(stray.value)) return foreignName(begin);
    const char* end = begin + stray.length;
    // Such characters come in runs and pairs, so those of one line share a message if they can.
    const bool isNewLine = begin >= quietUntil_;
    if (isNewLine) {
      quietUntil_ = endOfLine(begin);
      straysOnLine_.clear();
    }
    if (const auto earlier = straysOnLine_.find(stray.value); earlier != straysOnLine_.end()) {
      std::vector<Edit>& edits = earlier->second->suggestions.front().edits;
      edits.push_back({span(begin, end), edits.front().text});
    } else if (isNewLine || hasReplacement(stray.value)) {
      Diagnostic& error = reportCharacter(diagnostics_, span(begin, end), stray.value);
      if (hasReplacement(stray.value)) straysOnLine_.emplace(stray.value, &error);
    }
    if (isInvisible(stray.value)) return end;
    if (const char quote = straightQuote(stray.value)) {
      while (end < quietUntil_) {
        const Character next = characterAt(end);
        end += next.length;
        if (end[-1] == quote || straightQuote(next.value) == quote) break;
      }
    }
    return swallow(begin, end);
  }

  const SourceFile& file_;
  const char* const text_ = file_.text.data();
  const SourceOffset start_ = file_.start;
  Diagnostics& diagnostics_;
  Bodies bodies_;
  LexedFile result_;
  std::vector<TokenKind> expectedClosers_;
  bool startsLine_ = true;
  std::optional<std::size_t> signatureDepth_;  // From `fn name` to its block or `;`.

  const char* unclosedString_;
  const char* suspectString_ = nullptr;  // The first that spans lines and is followed oddly.
  bool ranOffTheEnd_ = false;
  const char* quietUntil_ = text_;
  HashMap<char32_t, Diagnostic*> straysOnLine_;
  HashSet<std::string_view> foreignNames_;
};

}  // namespace

LexedFile lex(const SourceFile& file, Diagnostics& diagnostics, Bodies bodies) {
  if (bodies == Bodies::Parse && !checkEncoding(file, diagnostics)) return refusedFile(file);
  // Errors are reported by a second pass, which knows from the first which quote to blame.
  Diagnostics firstErrors;
  Lexer first(file, firstErrors, bodies);
  LexedFile result = first.lexFile();
  if (!firstErrors.hasErrors()) return result;
  return Lexer(file, diagnostics, bodies, first.likelyUnclosedString()).lexFile();
}

LexedFile lexDeferredBlock(const SourceFile& file, Span block, Diagnostics& diagnostics) {
  const char* begin = file.text.data() + (block.begin - file.start);
  return Lexer(file, diagnostics, Bodies::Parse).lexRange(begin, begin + (block.end - block.begin));
}

void reportNesting(Diagnostics& diagnostics, Span span, std::string_view what) {
  diagnostics
      .report(Diag::NestingTooDeep, span, "the nesting of {} is over the limit of 1,000", what)
      .help("give the inner parts names of their own");
}

}  // namespace sprout::syntax
