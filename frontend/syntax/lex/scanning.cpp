#include "frontend/syntax/lex/scanning.h"

#include <cstring>
#include <string>

#include "frontend/base/source/utf8.h"

namespace sprout::syntax {
namespace {

const char* endOfDigits(const char* next) {
  while (isDigit(*next) || *next == '_') ++next;
  return next;
}

// `quote` is past the first character of the text.
const char* endOfAnyString(const char* quote) {
  const char* hashes = quote;
  while (hashes[-1] == '#') --hashes;
  return hashes[-1] == 'r' ? endOfRawString(hashes) : endOfString(quote);
}

}  // namespace

const char* endOfLine(const char* next) {
  const char* end = strchrnul(next, '\n');
  return end > next && end[-1] == '\r' ? end - 1 : end;
}

const char* endOfBlockComment(const char* next) {
  std::size_t depth = 0;
  while ((next = std::strpbrk(next, "/*")) != nullptr) {
    if (next[0] == '/' && next[1] == '*') {
      ++depth;
      next += 2;
    } else if (next[0] == '*' && next[1] == '/') {
      next += 2;
      if (--depth == 0) break;
    } else {
      ++next;
    }
  }
  return next;
}

const char* endOfNumber(const char* next) {
  next = endOfDigits(next);
  // The dots of `1..2` and `1.max(2)` are not the number's.
  if (next[0] == '.' && next[1] != '.' && !isNameStart(next[1])) {
    if (!isDigit(*++next)) return next;
    next = endOfDigits(next);
  }
  if ((next[0] == 'e' || next[0] == 'E') && (next[1] == '+' || next[1] == '-')) next += 2;
  return endOfName(next);
}

const char* endOfString(const char* next) {
  for (++next; (next = std::strpbrk(next, "\"\\")) != nullptr; next += 2) {
    if (*next == '"') return next + 1;
    if (next[1] == '\0') break;
  }
  return nullptr;
}

bool startsRawString(const char* next) {
  while (*next == '#') ++next;
  return *next == '"';
}

const char* endOfRawString(const char* next) {
  const std::size_t hashes = std::strspn(next, "#");
  const std::string closing = '"' + std::string(hashes, '#');
  const char* end = std::strstr(next + hashes + 1, closing.c_str());
  return end != nullptr ? end + closing.size() : nullptr;
}

const char* endOfCharacter(const char* next) {
  ++next;
  if (*next == '\0' || *next == '\n') return nullptr;
  if (*next == '\\') {
    if (next[1] == '\0') return nullptr;
    next += 2 + std::strcspn(next + 2, "'\n");
  } else {
    ++next;
    while (isContinuationByte(*next)) ++next;
  }
  return *next == '\'' ? next + 1 : nullptr;
}

const char* endOfBlock(const char* next) {
  std::size_t depth = 0;
  while (next != nullptr && (next = std::strpbrk(next, "{}\"'/")) != nullptr) {
    if (*next == '{') {
      ++depth;
      ++next;
    } else if (*next == '}') {
      ++next;
      if (--depth == 0) break;
    } else if (*next == '"') {
      next = endOfAnyString(next);
    } else if (*next == '\'') {
      const char* end = endOfCharacter(next);
      next = end != nullptr ? end : next + 1;
    } else if (next[1] == '*') {
      next = endOfBlockComment(next);
    } else {
      next = next[1] == '/' ? endOfLine(next) : next + 1;
    }
  }
  return next;
}

}  // namespace sprout::syntax
