// What the corpus cannot see: how much a program allocates, and the ends of the stacks.

#include "interp/interpreter.h"

#include <cstdlib>
#include <string>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "frontend/tests/compiled.h"

namespace sprout::interp {
namespace {

std::size_t smallAllocations = 0;

}  // namespace

// With SPROUT_HEAP=malloc, every small object comes from here.
[[clang::preserve_most]] void* realRefill(std::size_t sizeClass) asm("__real_sprout_refill");
[[clang::preserve_most]] void* countingRefill(std::size_t sizeClass) asm("__wrap_sprout_refill");

void* countingRefill(std::size_t sizeClass) {
  ++smallAllocations;
  return realRefill(sizeClass);
}

namespace {

// A program whose `fn work(n: i64) -> i64` gives the exit status.
class Subject {
 public:
  explicit Subject(const std::string& text, Mode mode = Mode::Fast)
      : compiled_(text + "fn main() -> i64 { work(std::env::args()[0].parse::<i64>().unwrap()) }") {
    if (!compiled_.checked) throw std::invalid_argument(compiled_.errors());
    interpreter_.emplace(compiled_.checked->program, compiled_.checked->layouts, mode);
    setenv("SPROUT_LEAK_CHECK", "1", 1);
  }

  int run(int n) {
    const std::string argument = std::to_string(n);
    return interpreter_->run(compiled_.checked->entry, {&argument, 1});
  }

  int runOnStackOf(std::size_t bytes, int n) {
    setenv("SPROUT_STACK_SIZE", std::to_string(bytes).c_str(), 1);
    return run(n);
  }

  // How many more objects `work(n + 1)` allocates than `work(n)`, on average. Both must give 0.
  std::size_t allocationsPerStep() {
    constexpr int kSteps = 100;
    allocations(kSteps);  // Builds the trees and their constants.
    const std::size_t fewer = allocations(kSteps);
    return (allocations(2 * kSteps) - fewer) / kSteps;
  }

 private:
  std::size_t allocations(int n) {
    setenv("SPROUT_HEAP", "malloc", 1);
    smallAllocations = 0;
    EXPECT_EQ(run(n), 0);
    unsetenv("SPROUT_HEAP");
    return smallAllocations;
  }

  Compiled compiled_;
  std::optional<Interpreter> interpreter_;
};

constexpr const char* kBumpsThroughAFunction = R"(
  fn bumped(mut xs: [i64], times: i64) -> [i64] {
      xs[0] += 1;
      if times == 1 { xs } else { bumped(xs, times - 1) }
  }
  fn work(n: i64) -> i64 {
      let mut xs = [0, 0];
      for _ in 0..n { xs = bumped(xs, 1); }
      xs[0] - n
  })";

TEST(Allocation, AMovedArrayIsChangedInPlace) {
  EXPECT_EQ(Subject(kBumpsThroughAFunction).allocationsPerStep(), 0U);
}

TEST(Allocation, ThePlainModeCopiesWhereTheFastOneMoves) {
  EXPECT_EQ(Subject(kBumpsThroughAFunction, Mode::Plain).allocationsPerStep(), 1U);
}

TEST(Allocation, MatchingAnUnsharedCellMovesItsFieldsOut) {
  Subject subject(R"(
    enum List { Nil, Cons([i64], List) }
    fn bump(list: List) -> List {
        match list {
            List::Cons(mut xs, rest) => { xs[0] += 1; List::Cons(xs, rest) }
            List::Nil => List::Nil,
        }
    }
    fn work(n: i64) -> i64 {
        let mut list = List::Cons([0], List::Nil);
        for _ in 0..n { list = bump(list); }
        (list != List::Cons([n], List::Nil)) as i64
    })");
  EXPECT_EQ(subject.allocationsPerStep(), 1U);  // The new cell, and no copy of `xs`.
}

TEST(Allocation, LiteralsConstantsAndPlainFunctionValuesAreBuiltOnce) {
  Subject subject(R"(
    use std::hint::black_box;
    const NAMES: [String] = ["a", "bc"];
    fn work(n: i64) -> i64 {
        let mut total = 0;
        for _ in 0..n {
            let empty: [i64] = black_box([]);
            let size: fn(String) -> i64 = black_box(|text| text.len());
            total += size(black_box("four")) + black_box(NAMES).len() + empty.len();
        }
        total - 6 * n
    })");
  EXPECT_EQ(subject.allocationsPerStep(), 0U);
}

TEST(Runs, KeepTheirTreesAndTakeNewArguments) {
  Subject subject("fn work(n: i64) -> i64 { format!(\"{n}!\").len() }");
  EXPECT_EQ(subject.run(5), 2);
  EXPECT_EQ(subject.run(12345), 6);
}

constexpr std::size_t kSmallStack = 64 * 1024;

void expectOverflow(Subject subject, int n) {
  EXPECT_EXIT(subject.runOnStackOf(kSmallStack, n), testing::ExitedWithCode(102),
              "^fatal: stack overflow in `work`\n$");
}

TEST(StackDeathTest, TailCallsOverflowTheFrames) {
  expectOverflow(Subject("fn work(n: i64) -> i64 { if n < 0 { 0 } else { work(n + 1) } }"), 0);
}

TEST(StackDeathTest, WaitingNodesOverflowTheNativeStack) {
  std::string call = "work(n + 1)";
  for (int i = 0; i < 50; ++i) call = fmt::format("({} ^ n) * 3", call);
  expectOverflow(Subject("fn work(n: i64) -> i64 { if n < 0 { 0 } else { " + call + " } }"), 0);
}

TEST(StackDeathTest, OneFrameLargerThanTheStackOverflowsIt) {
  std::string text = "fn work(n: i64) -> i64 { let a0 = n;";
  for (int i = 1; i <= 14; ++i) {
    text += fmt::format("let a{} = std::hint::black_box((a{}, a{}));", i, i - 1, i - 1);
  }
  EXPECT_EXIT(Subject(text + "0 }").runOnStackOf(kSmallStack, 0), testing::ExitedWithCode(102),
              "^fatal: stack overflow");
}

TEST(StackDeathTest, BuildingATreeNeedsNoRoomOnTheProgramsStack) {
  std::string text = "fn work(n: i64) -> i64 { ";
  for (int i = 0; i < 3000; ++i) text += fmt::format("if n == {} {{ {} }} else ", i, i % 100);
  Subject subject(text + "{ n } }");
  EXPECT_EXIT(std::exit(subject.runOnStackOf(kSmallStack, 142)), testing::ExitedWithCode(42), "^$");
}

}  // namespace
}  // namespace sprout::interp
