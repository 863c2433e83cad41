#include "runtime/primitives/sort.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {
namespace {

constexpr std::size_t kMaxInsertionCount = 24;
constexpr int kMaxDigitBits = 12;
// From here on, halving the spare memory is worth one more pass.
constexpr std::size_t kMinBytesToHalve = std::size_t{8} << 20;

int bitWidth(std::uint64_t value) { return static_cast<int>(std::bit_width(value)); }

// `from` and `to` may be the same.
template <class Item, class Rank>
void insertionSort(const Item* from, Item* to, std::size_t count, Rank rank) {
  for (std::size_t i = 0; i < count; ++i) {
    const Item item = from[i];
    std::size_t hole = i;
    for (; hole > 0 && rank(item) < rank(to[hole - 1]); --hole) to[hole] = to[hole - 1];
    to[hole] = item;
  }
}

template <class Item, class Rank>
std::pair<std::uint64_t, std::uint64_t> rankLimits(std::span<Item> items, Rank rank) {
  std::uint64_t low = UINT64_MAX;
  std::uint64_t high = 0;
  for (const Item item : items) {
    low = std::min(low, rank(item));
    high = std::max(high, rank(item));
  }
  return {low, high};
}

// Distributes the items into about as many buckets, which divide the range of their ranks evenly.
// Large buckets are distributed again, and one insertion sort finishes each stretch of small ones.
template <class Item, class Rank>
void radixSort(std::span<Item> items, Item* spare, Rank rank) {
  const auto [low, high] = rankLimits(items, rank);
  if (low == high) return;
  const int bits = std::min(kMaxDigitBits, bitWidth(items.size()));
  const int shift = std::max(0, bitWidth(high - low) - bits);
  const std::size_t buckets = ((high - low) >> shift) + 1;
  const auto bucketOf = [&](Item item) { return (rank(item) - low) >> shift; };

  const std::span next(static_cast<std::size_t*>(__builtin_alloca(buckets * sizeof(std::size_t))),
                       buckets);
  std::ranges::fill(next, 0);
  for (const Item item : items) ++next[bucketOf(item)];
  for (std::size_t total = 0; std::size_t& entry : next) total += std::exchange(entry, total);
  for (const Item item : items) spare[next[bucketOf(item)]++] = item;

  std::size_t finished = 0;
  for (std::size_t start = 0; const std::size_t end : next) {
    if (end - start > kMaxInsertionCount) {
      insertionSort(spare + finished, &items[finished], start - finished, rank);
      std::copy(spare + start, spare + end, &items[start]);
      if (shift > 0) radixSort(items.subspan(start, end - start), spare + start, rank);
      finished = end;
    }
    start = end;
  }
  insertionSort(spare + finished, items.data() + finished, items.size() - finished, rank);
}

template <class Item, class Rank>
void mergeHalves(std::span<Item> items, std::size_t half, Item* spare, Rank rank) {
  const Item* left = spare;
  const Item* const leftEnd = std::copy_n(items.data(), half, spare);
  const Item* right = items.data() + half;
  Item* to = items.data();
  while (left != leftEnd && right != items.data() + items.size()) {
    const bool takesRight = rank(*right) < rank(*left);
    *to++ = *(takesRight ? right : left);
    right += takesRight;
    left += !takesRight;
  }
  std::copy(left, leftEnd, to);
}

template <class Item, class Rank>
void sortByRank(Array* array, Rank rank) {
  const std::span items(elementsOf<Item>(array), array->length);
  if (items.size() <= kMaxInsertionCount) {
    return insertionSort(items.data(), items.data(), items.size(), rank);
  }
  if (std::ranges::is_sorted(items, {}, rank)) return;
  const bool halves = items.size_bytes() >= kMinBytesToHalve;
  const std::size_t first = halves ? (items.size() + 1) / 2 : items.size();
  Array* spare = sprout_array_new(&kPlain<Item>, first);
  radixSort(items.first(first), elementsOf<Item>(spare), rank);
  if (halves) {
    radixSort(items.subspan(first), elementsOf<Item>(spare), rank);
    mergeHalves(items, first, elementsOf<Item>(spare), rank);
  }
  freeArray(spare);
}

template <class Unsigned>
void sortIntegers(Array* array, bool isSigned) {
  const Unsigned signBit = isSigned ? ~(std::numeric_limits<Unsigned>::max() >> 1) : 0;
  sortByRank<Unsigned>(array, [signBit](Unsigned n) -> std::uint64_t { return n ^ signBit; });
}

// Replaces each rank by as many of its significant bits as fit above its position, so that sorting
// moves single words, and is stable by itself.
void packPositions(std::span<std::uint64_t> ranks, int positionBits) {
  const auto [low, high] = rankLimits(ranks, [](std::uint64_t rank) { return rank; });
  const int dropped = std::max(0, bitWidth(high - low) + positionBits - 64);
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    ranks[i] = (ranks[i] - low) >> dropped << positionBits | i;
  }
}

Array* runsOfEqualRank(std::span<const std::uint64_t> packed, int positionBits) {
  Array* runs = emptyArray();
  for (std::size_t start = 0, end = 1; start < packed.size(); start = end++) {
    while (end < packed.size() && (packed[end] ^ packed[start]) >> positionBits == 0) ++end;
    if (end - start == 1) continue;
    push(runs, start);
    push(runs, end);
  }
  return runs;
}

}  // namespace

void sprout_sort_integers(Array** array, std::int64_t size, bool isSigned) {
  switch (size) {
    case 1: return sortIntegers<std::uint8_t>(*array, isSigned);
    case 2: return sortIntegers<std::uint16_t>(*array, isSigned);
    case 4: return sortIntegers<std::uint32_t>(*array, isSigned);
    default: return sortIntegers<std::uint64_t>(*array, isSigned);
  }
}

void sprout_sort_floats(Array** array, std::int64_t size) {
  const auto rank = [](double value) { return sprout_rank_float(value); };
  return size == sizeof(float) ? sortByRank<float>(*array, rank) : sortByRank<double>(*array, rank);
}

std::uint64_t sprout_rank_float(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value + 0.0);  // The sum turns -0.0 into 0.0.
  return value != value ? UINT64_MAX : bits ^ (bits >> 63 | INT64_MIN);
}

std::uint64_t sprout_rank_text(const Array* text) {
  char bytes[sizeof(std::uint64_t)] = {};
  const auto all = spanOf<char>(text);
  copyBytes(bytes, all.data(), std::min(all.size(), sizeof bytes));
  static_assert(std::endian::native == std::endian::little);
  return __builtin_bswap64(std::bit_cast<std::uint64_t>(bytes));
}

Array* sprout_sort_by_ranks(Array** array, std::int64_t size, std::int64_t alignment,
                            Array** ranks) {
  const std::span packed(roomFor<std::uint64_t>(*ranks, 0) - (*array)->length, (*array)->length);
  const int positionBits = bitWidth(packed.size());
  packPositions(packed, positionBits);
  sortIntegers<std::uint64_t>(*ranks, false);

  const ElementType type{static_cast<std::size_t>(size), static_cast<std::size_t>(alignment)};
  Array* sorted = sprout_array_new(&type, packed.size());
  sorted->length = packed.size();
  const char* from = elementsOf<char>(*array);
  char* to = elementsOf<char>(sorted);
  const std::uint64_t positionMask = (std::uint64_t{1} << positionBits) - 1;
  for (const std::uint64_t word : packed) {
    copyBytes(to, from + (word & positionMask) * size, size);
    to += size;
  }
  freeArray(std::exchange(*array, sorted));
  return runsOfEqualRank(packed, positionBits);
}

}  // namespace sprout::runtime
