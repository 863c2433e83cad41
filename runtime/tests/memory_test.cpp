#include <algorithm>
#include <random>

#include "runtime/memory/drop_list.h"
#include "runtime/primitives/sort.h"
#include "runtime/tests/owned.h"

namespace sprout::runtime {
namespace {

using testing::ExitedWithCode;
using Numbers = std::vector<std::int64_t>;

TEST(Heap, ReusesTheCellThatWasFreedLast) {
  void* first = allocate(48);
  deallocate(first, 48);
  void* second = allocate(48);
  EXPECT_EQ(first, second);
  deallocate(second, 48);
}

TEST(Heap, CountsAndAlignsObjectsInEveryMode) {
  for (const HeapMode mode : {HeapMode::Checked, HeapMode::Malloc, HeapMode::Fast}) {
    setHeapMode(mode);
    const std::int64_t before = countLiveObjects();
    std::vector<std::tuple<void*, std::size_t, std::size_t>> objects;
    for (std::size_t alignment = 8; alignment <= 4096; alignment *= 2) {
      for (std::size_t size = alignment; size <= 40 * alignment; size += alignment) {
        void* object = allocate(size, alignment);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(object) % alignment, 0U);
        objects.emplace_back(std::memset(object, 1, size), size, alignment);
      }
    }
    EXPECT_EQ(countLiveObjects(), before + 400);
    for (const auto& [object, size, alignment] : objects) deallocate(object, size, alignment);
    EXPECT_EQ(countLiveObjects(), before);
  }
}

TEST(Heap, NeverLetsACountWrap) {
  const auto retainEmptyArrayFrom = [](std::uint32_t count) {
    sprout_empty_array.count = count;
    std::exit(emptyArray()->count == count + 1 ? 0 : 1);
  };
  EXPECT_EXIT(retainEmptyArrayFrom(UINT32_MAX - 1), ExitedWithCode(0), "^$");
  EXPECT_EXIT(retainEmptyArrayFrom(UINT32_MAX), ExitedWithCode(102), "^fatal: too many copies");
}

using CheckedHeap = CheckedHeapTest;

void misuseFreedCell(bool allocatesBetween, void (*misuse)(Object* object)) {
  auto* object = static_cast<Object*>(allocate(16));
  deallocate(object, 16);
  if (allocatesBetween) allocate(32);
  misuse(object);
  countLiveObjects();
}

TEST_F(CheckedHeap, FindsEachMisuseOfAFreedCell) {
  for (const bool allocates : {false, true}) {
    EXPECT_EXIT(misuseFreedCell(allocates, [](Object* object) { --object->count; }),
                ExitedWithCode(70), "used after it was freed");
    EXPECT_EXIT(misuseFreedCell(allocates, [](Object* object) { ++object->count; }),
                ExitedWithCode(70), "used after it was freed");
    EXPECT_EXIT(misuseFreedCell(allocates, [](Object* object) { deallocate(object, 16); }),
                ExitedWithCode(70), "freed twice");
  }
  EXPECT_EXIT(misuseFreedCell(true, [](Object* object) { object[3].count = 0; }),
              ExitedWithCode(70), "used after it was freed");
}

using Arrays = CheckedHeapTest;
constexpr const ElementType* kWord = &kPlain<std::int64_t>;

Numbers numbersIn(const Array* array) {
  return {spanOf<std::int64_t>(array).begin(), spanOf<std::int64_t>(array).end()};
}

TEST_F(Arrays, BehaveAsVectorsAndLeaveTheirCopiesAlone) {
  std::mt19937 random(1);
  Owned array(emptyArray());
  Numbers model;
  for (std::int64_t step = 0; step < 400; ++step) {
    const Numbers before = model;
    const Owned copy = step % 3 == 0 ? array : Owned(copyOfRange(array, *kWord, 0, 0));
    push(*array.place(), step);
    model.push_back(step);
    const auto [low, high] = std::minmax({random() % model.size(), random() % model.size()});
    if (step % 50 == 7) {
      *array.place() = sprout_array_append_range(array, kWord, array, low, high);
      const Numbers part(&model[low], &model[high]);
      model.insert(model.end(), part.begin(), part.end());
    } else if (step % 2 == 0) {
      *array.place() = sprout_array_move_element(array, kWord, low, high);
      std::rotate(&model[low], &model[low] + 1, &model[high] + 1);
    } else {
      *array.place() = sprout_array_move_element(array, kWord, high, low);
      std::rotate(&model[low], &model[high], &model[high] + 1);
    }
    ASSERT_EQ(numbersIn(array), model);
    ASSERT_EQ(numbersIn(copy), step % 3 == 0 ? before : Numbers());
  }
}

TEST_F(Arrays, RepeatFillsEveryElement) {
  for (const std::int64_t value : {0, 7}) {
    for (const std::int64_t count : {0, 1, 3, 29, 30, 5000}) {
      EXPECT_EQ(numbersIn(Owned(sprout_array_repeat(kWord, &value, count, 0))),
                Numbers(count, value));
    }
  }
}

TEST_F(Arrays, RetainEachElementThatIsCopiedAndNoneThatIsMoved) {
  static std::int64_t retains = 0;
  const ElementType counted{8, 8, [](const ElementType*, void*, std::int64_t n) { retains += n; }};
  const std::int64_t value = 1;
  Owned array(sprout_array_repeat(&counted, &value, 5, 0));
  EXPECT_EQ(retains, 5);
  *array.place() = sprout_array_reserve(array, &counted, 100);
  EXPECT_EQ(retains, 5);
  const Owned shared = array;
  *array.place() = sprout_array_unshare(array, &counted);
  EXPECT_EQ(retains, 10);
  EXPECT_EQ(shared->count, 1U);
  *array.place() = sprout_array_append_range(array, &counted, shared, 1, 3);
  EXPECT_EQ(retains, 12);
}

TEST_F(Arrays, HoldAnyNumberOfEmptyElements) {
  const ElementType nothing{0, 1};
  EXPECT_EQ(Owned(sprout_array_repeat(&nothing, "", INT64_MAX, 0))->length, INT64_MAX);
}

TEST_F(Arrays, KeepALargeAlignmentAsTheyGrow) {
  const ElementType page{4096, 4096};
  Owned array(emptyArray());
  for (int i = 0; i < 9; ++i) {
    *array.place() = sprout_array_reserve(array, &page, 1);
    ++array->length;
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(array.operator->()) % 4096, 0U);
  }
}

TEST_F(Arrays, RunOutOfMemoryInsteadOfWrappingRound) {
  const std::int64_t zero = 0;
  EXPECT_EXIT(sprout_array_repeat(kWord, &zero, std::int64_t{1} << 61, 0), ExitedWithCode(102),
              "^fatal: out of memory\n$");
  EXPECT_EXIT(sprout_array_reserve(Owned("a"), &kPlain<char>, INT64_MAX), ExitedWithCode(102),
              "^fatal: out of memory\n$");
}

// The object `n` has the children 2n and 2n + 1.
void destroyNumber(void* object, const void* context) {
  const auto number = reinterpret_cast<std::intptr_t>(object);
  const_cast<Numbers*>(static_cast<const Numbers*>(context))->push_back(number);
  for (const std::intptr_t child : {2 * number, 2 * number + 1}) {
    if (child < 8) sprout_destroy_deep(reinterpret_cast<void*>(child), destroyNumber, context);
  }
}

TEST(DropList, GoesDepthFirstInOrder) {
  Numbers order;
  sprout_destroy_deep(reinterpret_cast<void*>(1), destroyNumber, &order);
  EXPECT_EQ(order, (Numbers{1, 2, 4, 5, 3, 6, 7}));
}

using Sorting = CheckedHeapTest;

template <class Number>
Owned arrayOf(const std::vector<Number>& numbers) {
  Owned array(sprout_array_new(&kPlain<Number>, 0));
  for (const Number number : numbers) push(*array.place(), number);
  return array;
}

TEST_F(Sorting, OrdersIntegersOfAnySpread) {
  std::mt19937_64 random(5);
  for (const std::size_t count : {0, 24, 25, 1000, 20000}) {
    for (const int spread : {1, 40, 64}) {
      Numbers numbers(count);
      for (auto& n : numbers) n = static_cast<std::int64_t>(random()) >> (63 - random() % spread);
      Owned array = arrayOf(numbers);
      sprout_sort_integers(array.place(), 8, true);
      std::ranges::sort(numbers);
      ASSERT_EQ(numbersIn(array), numbers);
    }
  }
}

TEST_F(Sorting, MergesTheHalvesOfALargeArray) {
  const std::int64_t count = 1'048'583;  // A prime, so the products below are all different.
  Owned array(sprout_array_new(kWord, count));
  for (std::int64_t i = 0; i < count; ++i) push(*array.place(), i * 7919 % count);
  sprout_sort_integers(array.place(), 8, false);
  std::int64_t inPlace = 0;
  while (inPlace < count && elementsOf<std::int64_t>(array)[inPlace] == inPlace) ++inPlace;
  EXPECT_EQ(inPlace, count);
}

TEST_F(Sorting, ByRanksIsStableAndNamesTheTies) {
  Owned letters("abcdef");
  Owned ranks = arrayOf<std::uint64_t>({UINT64_MAX, 1 << 20, 1, 1 << 20, 0, 1 << 30});
  const Owned ties(sprout_sort_by_ranks(letters.place(), 1, 1, ranks.place()));
  EXPECT_EQ(letters.text(), "cebdfa");  // Beside the greatest rank, 0 and 1 are too close.
  EXPECT_EQ(numbersIn(ties), (Numbers{0, 2, 2, 4}));
}

}  // namespace
}  // namespace sprout::runtime
