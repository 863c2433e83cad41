#pragma once

// Reference counts and the heap. Each type that holds a counted word gets glue to retain and drop
// it, written once and built from the glue of its parts; a trivial type gets none. All of it
// tolerates zero bytes, which a Take or a vacant slot leaves behind.

#include "codegen/values/values.h"

namespace sprout::codegen {

void retain(Emitter& e, const Value& value);
// The same for a counted word, in line.
void retainWord(Emitter& e, const Value& counted);
// An independent value.
Value copy(Emitter& e, const Value& value);

// `depth` says how much deeper destroying may recurse; null stands for all that is allowed.
void drop(Emitter& e, const Value& value, Reg depth = nullptr);

// Writes `void destroy(object, depth)`, for an object that has no reference left. `dropParts` gets
// the depth that is left for them. Past the last level the object goes on the runtime's work list.
void writeDestroy(Emitter& e, bool mayNestDeeply, const std::function<void(Reg depth)>& dropParts);
Signature destroySignature();

Reg isUnique(Emitter& e, const Value& counted);
// Gives up one reference to a cell that was seen to have others.
void releaseShared(Emitter& e, const Value& boxed);
// Makes the cell of the boxed value at `place` its own, and gives the word that is then there.
Value unshareCell(Emitter& e, const Value& place);

struct CellSize {
  std::uint64_t bytes;
  std::uint64_t alignment;
  // If set, only the dictionary knows the real size: that of this variant's cell.
  ir::TypeId openType;
  std::uint32_t variant = 0;

  bool operator==(const CellSize&) const = default;
};

// Of no bytes if the type is not boxed or the variant has no cell.
CellSize cellSizeOf(const Shape& shape, std::uint32_t variant);
Reg allocate(Emitter& e, CellSize size);
void deallocate(Emitter& e, Reg cell, CellSize size);

}  // namespace sprout::codegen
