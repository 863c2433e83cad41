#pragma once

// What the compiler, the runtime and the tools that judge their results must agree on. It includes
// nothing of ours, so every layer may include it.
//
// The first part is what a program shows to the world: its statuses, messages and variables. The
// second is the layout of the memory that both generated code and the runtime read.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sprout {

// Exit statuses.
inline constexpr int kFaultStatus = 70;  // A fault in the toolchain itself.
inline constexpr int kPanicStatus = 101;
inline constexpr int kFatalStatus = 102;  // Out of stack or memory, or output that was lost.
inline constexpr int kLeakStatus = 103;

// The messages of the built-in panics, which are the same when a constant is evaluated.
inline constexpr std::string_view kOverflowMessage = "integer overflow";
inline constexpr std::string_view kDivisionByZeroMessage = "division by zero";
inline constexpr std::string_view kShiftMessage = "shift out of range";
inline constexpr std::string_view kNegativeLengthMessage = "negative length";
// Follows the index or the range, and is followed by the length.
inline constexpr std::string_view kOutOfBoundsMessage = " out of bounds for length ";

// How the last line on stderr starts when a limit or the leak check has ended a program.
inline constexpr std::string_view kStackOverflowReport = "fatal: stack overflow";
inline constexpr std::string_view kOutOfMemoryReport = "fatal: out of memory";
inline constexpr std::string_view kLeakReport = "leak: ";

// The environment variables that turn the heap's checks on, with the value 1.
inline constexpr const char* kLeakCheckVariable = "SPROUT_LEAK_CHECK";
inline constexpr const char* kCheckedHeapVariable = "SPROUT_CHECKED_HEAP";
// With the value 1, a panic lists the calls that led to it.
inline constexpr const char* kBacktraceVariable = "SPROUT_BACKTRACE";
// How many threads parallel calls may use, and with the value 1, that every one of them is split.
inline constexpr const char* kThreadsVariable = "SPROUT_THREADS";
inline constexpr const char* kSplitAllVariable = "SPROUT_SPLIT_ALL";

// A counted word (ir/layout/layout.h) is an address from here up, and just a number below.
inline constexpr std::uint64_t kFirstAddress = 65536;

namespace runtime {

// Every object starts with its reference count.
struct Object {
  std::uint32_t count;
};

// The starting count of literals and constants. They are retained and released like any object, but
// are never freed and never look unshared. With threads, a count that has this bit never changes.
inline constexpr std::uint32_t kStaticCount = 1U << 30;

// Set in the count of an array that shares its elements with others: see memory/parts.h.
inline constexpr std::uint32_t kLinked = 1U << 31;

enum class ArrayRole : std::uint8_t {
  Whole,   // Shares nothing.
  Source,  // Holds the elements of some parts.
  Part,
  View,  // A part in a frame of native code. It has a static count, and its source does not list
         // it.
};

struct Sharing;

// An array or a String is one word: the address of this header. A new array's elements follow it.
struct Array {
  std::uint32_t count;
  std::uint16_t smallSize;  // The bytes allocated if it is a small object, else 0.
  ArrayRole role;
  bool isDisplaced;  // Its elements no longer follow it directly, or never did.
  std::int64_t length;
  union {
    std::int64_t capacity;  // Of a Whole, counted from its first element.
    Sharing* sharing;       // Of a Source or a Part.
    const Array* viewed;    // Of a View.
  };
  void* elements;
};
static_assert(sizeof(Array) == 32);

// The start of a function value in native code. Its captures follow.
struct Closure {
  std::uint32_t count;
  std::uint32_t site;
  // Its type is that for a `fn()`. Only code with shared generics takes an address for the result.
  void (*code)(const Closure* self, void* result);
  const void* destroy;
};

constexpr std::size_t elementsOffset(std::size_t alignment) {
  return (sizeof(Array) + alignment - 1) & ~(alignment - 1);
}

// What the runtime knows of a type. An engine may embed it in a larger description.
struct ElementType {
  std::size_t size;  // May be 0.
  std::size_t alignment;
  // Retains what `count` adjacent values refer to. Null if copying their bytes is enough.
  void (*retain)(const ElementType* type, void* first, std::int64_t count);
  // Drops them. Null also if the program has no threads and takes no part of such an array.
  void (*release)(const ElementType* type, void* first, std::int64_t count);
};

// Small objects have a free list for each multiple of the step: see memory/heap.h.
inline constexpr std::size_t kSizeStep = 8;
inline constexpr std::size_t kMaxSmallSize = 256;
inline constexpr std::size_t kSizeClasses = kMaxSmallSize / kSizeStep + 1;

struct FreeCell {
  FreeCell* next;
};

constexpr bool isSmall(std::size_t size, std::size_t alignment) {
  return size <= kMaxSmallSize && alignment <= kSizeStep;
}

// While native code releases the elements of an array that is at least this long, it calls
// `sprout_sweep` at each interval. The cells of a shorter one stay in the cache anyway.
inline constexpr std::int64_t kLeastSweptLength = 16384;
inline constexpr std::int64_t kSweepInterval = 256;

// Where `sprout_pad` puts a text within its width. Stored libraries hold these numbers.
inline constexpr std::int64_t kAlignLeft = 0;
inline constexpr std::int64_t kAlignCenter = 1;
inline constexpr std::int64_t kAlignRight = 2;

// The unusable memory below a stack. A larger frame must probe the stack.
inline constexpr std::size_t kGuardSize = std::size_t{1} << 20;

// The number of a position in the source. Each engine numbers them in its own way.
using Site = std::uint32_t;

// An executable has a table of these, sorted by site, and followed by the texts that they name.
struct SiteRecord {
  Site site;
  Site inlinedAt;          // The call at which its function is inlined, or 0.
  std::uint32_t file;      // From the start of the table.
  std::uint32_t function;  // Likewise.
  std::uint32_t line;
  std::uint32_t column;
};

// Its section `sprout_calls` has one of these for each call instruction, by address. A call in
// inlined code has several in a row, from the inside out.
struct [[gnu::packed]] CallRecord {
  std::uint32_t address;  // Until the executable is linked, it counts from the record.
  Site site;              // 0 for a call that is not the program's own.
};
inline constexpr const char* kCallSection = "sprout_calls";

}  // namespace runtime
}  // namespace sprout
