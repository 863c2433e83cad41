#pragma once

// Runtime objects as C++ values, for tests.

#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "runtime/memory/heap_control.h"
#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

// Owns one reference to a String, or to an array of plain values.
class Owned {
 public:
  Owned(std::string_view text = "") : array_(makeText(text)) {}
  explicit Owned(Array* array) : array_(array) {}
  Owned(const Owned& other) : array_(other.array_) { ++array_->count; }
  Owned& operator=(const Owned&) = delete;
  ~Owned() { releasePlain(array_); }

  operator Array*() const { return array_; }
  Array* operator->() const { return array_; }
  Array** place() { return &array_; }
  std::string text() const { return std::string(view(array_)); }

 private:
  Array* array_;
};

inline std::string takeText(Text* text) { return Owned(text).text(); }

inline std::vector<std::string> takeTexts(Array* texts) {
  const Owned list(texts);
  std::vector<std::string> result;
  for (Text* text : spanOf<Text*>(list)) result.push_back(takeText(text));
  return result;
}

// Runs each test on the checked heap, and fails it if it leaks.
class CheckedHeapTest : public testing::Test {
 protected:
  void SetUp() override {
    setHeapMode(HeapMode::Checked);
    liveBefore_ = countLiveObjects();
  }
  void TearDown() override {
    EXPECT_EQ(countLiveObjects(), liveBefore_);
    setHeapMode(HeapMode::Fast);
  }

 private:
  std::int64_t liveBefore_ = 0;
};

}  // namespace sprout::runtime
