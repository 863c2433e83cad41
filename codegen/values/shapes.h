#pragma once

// How the values of a type travel. A small one is a few *parts*, each a register that stands for
// some of its bytes; a large one stays in memory. Where the fields of several variants overlap,
// one part covers them all, so moving the parts moves every byte that any variant uses.
//
// In a shared body, a type that holds a type parameter in place is *opaque*. Its values stay in
// memory, and its `layout` is a stand-in whose sizes, offsets and tag mean nothing. The same goes
// for the sizes and offsets of an open type's cells.

#include <deque>
#include <vector>

#include "codegen/llvm/module.h"
#include "frontend/base/support/hash_map.h"
#include "frontend/ir/layout/layout.h"

namespace sprout::codegen {

struct Part {
  std::uint64_t offset;
  Kind kind;
  AliasClass alias;

  bool covers(std::uint64_t byte) const { return offset <= byte && byte < offset + bytesOf(kind); }
};

struct Shape {
  const ir::Layout& layout;
  ir::TypeId openType;  // The type itself, if it has a type parameter anywhere.
  bool isOpaque = false;
  bool isInMemory = false;
  std::vector<Part> parts;

  // Of a Boxed or Niche type: the variants that are just a number in the word or tag.
  std::uint32_t bareVariants = 0;
  std::uint32_t lastBareVariant = 0;

  bool isCountedWord() const {
    using enum ir::Representation;
    const ir::Representation form = layout.representation;
    return !isOpaque && (form == Array || form == Function || form == Dyn || form == Boxed);
  }
  bool isBare(std::uint32_t variant) const {
    return layout.representation == ir::Representation::Boxed
               ? layout.variants[variant].cellSize == 0
               : variant != layout.payloadVariant;
  }
  // What a variant writes into the layout's tag, if anything.
  std::optional<std::uint64_t> tagFor(std::uint32_t variant) const;
};

// The kinds of memory that never overlap. Each scalar and counted type has a class inside `value`.
struct AliasClasses {
  AliasClass value;
  AliasClass count;
  AliasClass freeList;
};

class Shapes {
 public:
  // Alias classes cost time to attach and only the optimiser reads them.
  Shapes(const ir::Program& program, ir::Layouts& layouts, Module& module, bool tracksAliases);

  const Shape& of(ir::TypeId type);
  const AliasClasses& aliases() const { return aliases_; }
  // Of the header of one type of array. It holds two more: that of the length and capacity, and
  // that of the elements' address, which a push leaves alone.
  AliasClass headerAlias(ir::TypeId array) { return headerAliasesOf(array).whole; }
  AliasClass sizeAlias(ir::TypeId array) { return headerAliasesOf(array).size; }
  AliasClass elementsAlias(ir::TypeId array) { return headerAliasesOf(array).elements; }

 private:
  struct HeaderAliases {
    AliasClass whole;
    AliasClass size;
    AliasClass elements;
  };

  HeaderAliases headerAliasesOf(ir::TypeId array);
  Shape compute(ir::TypeId type);
  void gatherParts(Shape& shape);
  std::vector<Part> mergeOverlaps(std::vector<Part> parts) const;
  AliasClass newAlias(std::string_view name, AliasClass parent = {});

  const ir::Program& program_;
  ir::Layouts& layouts_;
  Module& module_;
  bool tracksAliases_;
  AliasClasses aliases_;
  AliasClass anyHeader_;
  std::deque<Shape> storage_;
  IdVector<ir::TypeId, const Shape*> shapes_;
  HashMap<ir::TypeId, HeaderAliases> headerAliases_;
};

constexpr std::uint64_t alignedTo(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) & ~(alignment - 1);
}

constexpr Kind scalarKind(ir::TypeKind kind) {
  if (ir::isFloat(kind)) return kind == ir::TypeKind::F32 ? Kind::F32 : Kind::F64;
  return integerOfBytes(ir::bitWidth(kind) / 8);
}

}  // namespace sprout::codegen
