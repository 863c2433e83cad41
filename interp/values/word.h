#pragma once

// A value of up to 8 bytes travels as a word that holds its bytes in their native layout. Scalars
// are zero-extended, signed ones too; what lies above any other small value means nothing.

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sprout::interp {

using Word = std::uint64_t;

inline constexpr std::size_t kWordSize = sizeof(Word);

constexpr std::size_t wordsIn(std::size_t size) { return (size + kWordSize - 1) / kWordSize; }
constexpr std::size_t paddedSize(std::size_t size) { return wordsIn(size) * kWordSize; }

// Selects the lowest `size` bytes of a word.
constexpr Word byteMask(std::size_t size) {
  return size >= kWordSize ? ~Word{0} : (Word{1} << (8 * size)) - 1;
}

inline Word load(const std::byte* address, std::size_t size = kWordSize) {
  Word word = 0;
  std::memcpy(&word, address, size);
  return word;
}

inline void store(std::byte* address, Word word, std::size_t size = kWordSize) {
  std::memcpy(address, &word, size);
}

template <class Pointee = std::byte>
Pointee* toPointer(Word word) {
  return reinterpret_cast<Pointee*>(word);
}

inline Word toWord(const void* pointer) { return reinterpret_cast<Word>(pointer); }

}  // namespace sprout::interp
