#include <numeric>

#include "runtime/tests/owned.h"

namespace sprout::runtime {
namespace {

using Parts = CheckedHeapTest;
constexpr const ElementType* kNumber = &kPlain<std::int64_t>;

Array* countingUpTo(std::int64_t length) {
  Array* array = sprout_array_new(kNumber, length);
  array->length = length;
  std::iota(elementsOf<std::int64_t>(array), elementsOf<std::int64_t>(array) + length, 0);
  return array;
}

const std::int64_t* firstOf(const Array* array) { return spanOf<std::int64_t>(array).data(); }

TEST_F(Parts, ShareTheElementsOfTheirSourceUntilTheyEnd) {
  const Owned source(countingUpTo(1000));
  {
    const Owned part(sprout_array_part(source, kNumber, 100, 200));
    const Owned inner(sprout_array_part(part, kNumber, 10, 60));
    EXPECT_EQ(firstOf(part), firstOf(source) + 100);
    EXPECT_EQ(firstOf(inner), firstOf(source) + 110);
    EXPECT_NE(source->count, 1U);
  }
  EXPECT_EQ(source->count, 1U);
  EXPECT_EQ(source->capacity, 1000);
}

TEST_F(Parts, KeepASourceThatHasDiedOnlyForAQuarterOfIt) {
  for (const std::int64_t length : {249, 250}) {
    Array* source = countingUpTo(1000);
    const std::int64_t* shared = firstOf(source) + 100;
    const Owned part(sprout_array_part(source, kNumber, 100, 100 + length));
    releasePlain(source);
    EXPECT_EQ(firstOf(part) == shared, length == 250);
    EXPECT_EQ(spanOf<std::int64_t>(part).back(), 99 + length);
  }
}

TEST_F(Parts, LetGoOfASourceWhenTheLongOneAmongThemEnds) {
  Array* source = countingUpTo(1000);
  const std::int64_t* shared = firstOf(source);
  const Owned little(sprout_array_part(source, kNumber, 0, 50));
  {
    const Owned large(sprout_array_part(source, kNumber, 1, 1000));
    releasePlain(source);
    EXPECT_EQ(firstOf(little), shared);
  }
  EXPECT_NE(firstOf(little), shared);
}

TEST_F(Parts, AWriteToTheSourceCopiesTheSmallerSide) {
  for (const std::int64_t length : {500, 501}) {
    Owned source(countingUpTo(1000));
    const std::int64_t* shared = firstOf(source);
    const Owned one(sprout_array_part(source, kNumber, 0, length));
    const Owned other(sprout_array_part(source, kNumber, 0, 500));
    *source.place() = sprout_array_unshare(source, kNumber);
    elementsOf<std::int64_t>(source)[0] = -1;
    EXPECT_EQ(firstOf(source) == shared, length == 500);
    EXPECT_EQ(*firstOf(one) + *firstOf(other), 0);
  }
}

TEST_F(Parts, TheLastOneChangesTheStorageInPlace) {
  Array* source = countingUpTo(1000);
  const std::int64_t* shared = firstOf(source) + 10;
  Owned part(sprout_array_part(source, kNumber, 10, 900));
  releasePlain(source);
  push(*part.place(), std::int64_t{-1});
  EXPECT_EQ(firstOf(part), shared);
  EXPECT_EQ(part->length, 891);
  EXPECT_EQ(part->capacity, 990);
}

TEST_F(Parts, ASourceThatHasDiedDropsTheElementsAroundThem) {
  static std::int64_t dropped = 0;
  constexpr ElementType kCounted = {
      .size = sizeof(std::int64_t),
      .alignment = alignof(std::int64_t),
      .release = [](const ElementType*, void*, std::int64_t count) { dropped += count; }};
  Array* source = countingUpTo(1000);
  {
    const Owned part(sprout_array_part(source, &kCounted, 10, 900));
    releasePlain(source);
    EXPECT_EQ(dropped, 110);
  }
  EXPECT_EQ(dropped, 1000);
}

TEST_F(Parts, RemovingTheFirstElementMovesNoOther) {
  Owned array(sprout_array_reserve(countingUpTo(1000), kNumber, 1));
  const std::int64_t* second = firstOf(array) + 1;
  *array.place() = sprout_array_move_element(array, kNumber, 0, 999);
  EXPECT_EQ(firstOf(array), second);
  EXPECT_EQ(spanOf<std::int64_t>(array).back(), 0);
}

}  // namespace
}  // namespace sprout::runtime
