#pragma once

// A value witness table tells how to copy and drop the values of one type. Tables refer to one
// another, so a type that doubles 64 times has 64 of them.
//
// The interpreter aligns nothing beyond a word, and reads and writes at any address.

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "frontend/ir/layout/layout.h"
#include "interp/values/word.h"
#include "runtime/memory/array.h"

namespace sprout::interp {

struct Code;
struct Witness;

// Something inside a value that needs more than its bytes copied: a counted word or an enum.
struct Part {
  std::size_t offset;
  const Witness* witness;
};

// The parts of a record, of one variant or of a closure, with those of inner records among them.
struct Contents {
  std::span<const Part> parts;
  std::size_t cellSize = 0;  // If it lies in a cell of its own.
};

// One of the types behind a `dyn` type.
struct DynCase {
  Contents cell;
  std::span<const Code* const> methods;
};
// By the number in the cell. A case is added when the code that converts to it is first built.
using DynCases = std::vector<DynCase>;

struct Witness : runtime::ElementType {
  enum class Kind : std::uint8_t {
    Trivial,
    Counted,  // One counted word. A wrapper such as String shares the table of what it wraps.
    Record,
    Enum,
  };

  Kind kind = Kind::Trivial;
  // Counted only: frees an object that has no reference left. `depth` counts the calls above it.
  void (*destroy)(std::byte* object, const Witness& witness, unsigned depth) = nullptr;
  const Witness* element = nullptr;  // Of an array.
  DynCases* cases = nullptr;         // Of a `dyn`.
  std::span<const Contents> variants;
  // Of an enum or a box: which of `variants` a value or cell is.
  ir::TagSlot tag;
  Word tagMask = 0;
  Word firstTag = 0;
  std::uint32_t otherwise = 0;

  bool isTrivial() const { return kind == Kind::Trivial; }
  bool isCounted() const { return kind == Kind::Counted; }
};

// A function value. The captures follow, each padded to whole words.
struct ClosureHeader {
  std::uint32_t count;
  runtime::Site site;
  const Contents* contents;
};

class Witnesses {
 public:
  Witnesses(const ir::Program& program, ir::Layouts& layouts)
      : program_(program), layouts_(layouts) {}

  const Witness& of(ir::TypeId type);
  Contents contentsOf(std::span<const ir::FieldLayout> fields, std::size_t cellSize);

 private:
  const Witness& describe(ir::TypeId type, const ir::Layout& layout);
  ir::TypeId wrappedWord(const ir::Layout& layout);
  void addParts(std::span<const ir::FieldLayout> fields, std::size_t base, std::vector<Part>& out);

  const ir::Program& program_;
  ir::Layouts& layouts_;
  Arena arena_;
  std::deque<DynCases> dynCases_;
  IdVector<ir::TypeId, const Witness*> tables_;
};

}  // namespace sprout::interp
