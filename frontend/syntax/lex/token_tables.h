#pragma once

// The lexer's tables, worked out from tokens.def at compile time.

#include <array>

#include "frontend/syntax/lex/token.h"

namespace sprout::syntax {

inline constexpr std::size_t kTokenKindCount = std::size(kTokenTexts);

// A perfect hash table, keyed by a word's length and its first and middle bytes.
class KeywordTable {
 public:
  consteval KeywordTable() {
    while (!tryToFill()) multiplier_ += 0x3C6EF372;
  }

  constexpr TokenKind kindOf(std::string_view word) const {
    const TokenKind kind = slots_[slotOf(word)];
    return spelling(kind) == word ? kind : TokenKind::Identifier;
  }

 private:
  constexpr std::size_t slotOf(std::string_view word) const {
    const std::uint32_t key = (word.size() << 16) + (word[word.size() / 2] << 8) + word[0];
    return (key * multiplier_) >> 24;
  }

  consteval bool tryToFill() {
    slots_.fill(TokenKind::End);
    for (std::size_t index = 0; index < kTokenKindCount; ++index) {
      const auto kind = static_cast<TokenKind>(index);
      if (!isKeyword(kind)) continue;
      TokenKind& slot = slots_[slotOf(spelling(kind))];
      if (slot != TokenKind::End) return false;
      slot = kind;
    }
    return true;
  }

  std::uint32_t multiplier_ = 0x9E3779B1;
  std::array<TokenKind, 256> slots_{};
};

// A trie of the punctuation marks, whose root is End.
class PunctuationTable {
 public:
  consteval PunctuationTable() {
    for (std::size_t index = 0; index < kTokenKindCount; ++index) {
      const auto kind = static_cast<TokenKind>(index);
      if (!isPunctuation(kind)) continue;
      const std::string_view text = spelling(kind);
      const TokenKind prefix = kindOf(text.substr(0, text.size() - 1));
      longer_[static_cast<std::size_t>(prefix)][static_cast<unsigned char>(text.back())] = kind;
    }
  }

  // The mark that `next` makes of `mark`, or End.
  constexpr TokenKind extended(TokenKind mark, char next) const {
    const auto byte = static_cast<unsigned char>(next);
    return byte < 128 ? longer_[static_cast<std::size_t>(mark)][byte] : TokenKind::End;
  }

  constexpr TokenKind kindOf(std::string_view mark) const {
    TokenKind kind = TokenKind::End;
    for (const char next : mark) kind = extended(kind, next);
    return kind;
  }

 private:
  std::array<std::array<TokenKind, 128>, kTokenKindCount> longer_{};
};

inline constexpr KeywordTable kKeywords;
inline constexpr PunctuationTable kPunctuation;

}  // namespace sprout::syntax
