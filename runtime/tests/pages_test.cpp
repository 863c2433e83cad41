// That the heap's memory follows its live data.

#include "runtime/memory/pages.h"

#include <algorithm>
#include <cstring>
#include <random>

#include <sys/resource.h>

#include "runtime/tests/owned.h"

namespace sprout::runtime {
namespace {

constexpr std::size_t kMegabyte = 1 << 20;

// Cells of one size, each filled with a byte of its own.
class Cells {
 public:
  Cells(std::size_t size, std::size_t totalBytes) : size_(size), cells_(totalBytes / size) {
    for (char*& cell : cells_) {
      cell = static_cast<char*>(allocate(size));
      std::memset(cell, markOf(cell), size);
    }
  }
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;
  ~Cells() { keep(0); }

  void shuffle(std::mt19937& random) { std::ranges::shuffle(cells_, random); }

  void keep(std::size_t count) {
    for (; cells_.size() > count; cells_.pop_back()) {
      char* cell = cells_.back();
      ASSERT_TRUE(cell[0] == markOf(cell) && std::memcmp(cell, cell + 1, size_ - 1) == 0);
      deallocate(cell, size_);
    }
  }

 private:
  static char markOf(const char* cell) { return reinterpret_cast<std::uintptr_t>(cell) % 127 + 1; }

  std::size_t size_;
  std::vector<char*> cells_;
};

std::size_t residentAfterRelease() {
  sprout_sweep();
  releaseIdlePages();
  return residentPageBytes();
}

TEST(Pages, ServeOneSizeAfterAnother) {
  const std::size_t before = residentAfterRelease();
  for (std::size_t size = 64; size <= kMaxSmallSize; size += 24) {
    const Cells cells(size, 4 * kMegabyte);
    EXPECT_LT(residentPageBytes() - before, 6 * kMegabyte);
  }
  EXPECT_EQ(residentAfterRelease(), before);
}

TEST(Pages, GoBackToTheSystemWhenLargeObjectsNeedRoom) {
  const std::size_t before = residentAfterRelease();
  Cells(128, 8 * kMegabyte).keep(0);
  const Owned large(sprout_array_new(&kPlain<char>, 256 * kMegabyte));
  EXPECT_EQ(residentPageBytes(), before);
}

TEST(Pages, KeepTheirLiveCellsWhileTheirNeighboursComeAndGo) {
  std::mt19937 random(4);
  const std::size_t before = residentAfterRelease();
  const std::int64_t liveBefore = countLiveObjects();
  std::vector<std::unique_ptr<Cells>> survivors(8);
  for (int round = 0; round < 100; ++round) {
    const std::size_t size = (random() % (kSizeClasses - 1) + 1) * kSizeStep;
    auto cells = std::make_unique<Cells>(size, size * (random() % 12'000));
    if (round % 2 == 0) cells->shuffle(random);
    cells->keep(random() % 200);
    survivors[random() % survivors.size()] = std::move(cells);
    if (round % 5 == 0) residentAfterRelease();
  }
  survivors.clear();
  EXPECT_EQ(countLiveObjects(), liveBefore);
  EXPECT_EQ(residentAfterRelease(), before);
}

TEST(Pages, FindACellThatWasFreedTwice) {
  const auto freeTwice = [] {
    void* cell = allocate(16);
    deallocate(cell, 16);
    deallocate(cell, 16);
    sprout_sweep();
  };
  EXPECT_EXIT(freeTwice(), testing::ExitedWithCode(70), "freed twice");
}

// The address sanitizer has a malloc of its own.
#if !__has_feature(address_sanitizer)
long pageFaults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

TEST(Buffers, AreReusedOnceFreed) {
  const long before = pageFaults();
  for (int round = 0; round < 100; ++round) {
    const Owned first(sprout_array_repeat(&kPlain<char>, "x", kMegabyte, 0));
    Owned second = first;
    append(*second.place(), view(first));
  }
  EXPECT_LT(pageFaults() - before, 5000);  // One round has 768 pages.
}
#endif

}  // namespace
}  // namespace sprout::runtime
