#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "frontend/base/source/span.h"

namespace sprout::syntax {

enum class TokenKind : std::uint8_t {
#define SPROUT_TOKEN(Name, text) Name,
#include "frontend/syntax/lex/tokens.def"
};

inline constexpr std::string_view kTokenTexts[] = {
#define SPROUT_TOKEN(Name, text) text,
#include "frontend/syntax/lex/tokens.def"
};

struct Token {
  Span span;
  TokenKind kind;
  bool startsLine = false;
  // It belongs to an item whose brackets or quotes had to be guessed at, after an error.
  bool damaged = false;
};
static_assert(sizeof(Token) == 12);

constexpr std::string_view spelling(TokenKind kind) {
  return kTokenTexts[static_cast<std::size_t>(kind)];
}

constexpr bool isKeyword(TokenKind kind) {
  return kind >= TokenKind::As && kind <= TokenKind::While;
}
constexpr bool isPunctuation(TokenKind kind) { return kind >= TokenKind::OpenParen; }

constexpr bool isOpener(TokenKind kind) {
  using enum TokenKind;
  return kind == OpenParen || kind == OpenBracket || kind == OpenBrace;
}
constexpr bool isCloser(TokenKind kind) {
  using enum TokenKind;
  return kind == CloseParen || kind == CloseBracket || kind == CloseBrace;
}
constexpr TokenKind closerOf(TokenKind opener) {
  return static_cast<TokenKind>(static_cast<int>(opener) + 1);
}

// `token` is in a list that ends with an End token.
constexpr bool startsItem(const Token* token) {
  using enum TokenKind;
  switch (token->kind) {
    case Fn: return token[1].kind != OpenParen;
    case Const:
    case Enum:
    case Extern:
    case Impl:
    case Mod:
    case Pound:
    case Pub:
    case Struct:
    case Trait:
    case Type:
    case Use: return true;
    default: return false;
  }
}

}  // namespace sprout::syntax
