#pragma once

// How values lie in memory, the same in both engines. Zero bytes are a value of every type as far
// as dropping goes: there is nothing to release.
//
// A *counted word* is an array, a function value, a `dyn` or a boxed value. From kFirstAddress up
// it is the address of an object that starts with a 32-bit reference count; below, it is just a
// number.

#include <cstdint>
#include <memory>
#include <span>

#include "frontend/ir/program.h"
#include "runtime/abi/abi.h"

namespace sprout::ir {

inline constexpr std::uint64_t kMaxScalarParts = 65536;

enum class Representation : std::uint8_t {
  Scalar,
  Array,     // A counted word that is never a number, unless zeroed.
  Function,  // Likewise; what follows the count is the engine's own affair.
  Dyn,       // Likewise; it points to a DynCell, with the number of its MakeDyn at kDynNumber.
  Record,    // A tuple, struct, `!`, or an enum of at most one variant: just the fields.
  Tagged,    // An enum whose `tag` holds the position of the variant.
  // An enum in which only `payloadVariant` takes space. Any other variant v is the otherwise unused
  // value `firstValue + v` in `tag`, which lies inside the payload; `valueCount` values are taken.
  Niche,
  // A recursive struct or enum: a counted word. A variant without a cell is its position. If
  // several have one, `tag` in the cell holds the position; if not, `payloadVariant` is the one.
  Boxed,
};

// An unsigned integer of 1, 2, 4 or 8 bytes inside a value or cell. Width 0 means that there is
// none.
struct TagSlot {
  std::uint64_t offset = 0;
  std::uint8_t width = 0;
};

inline constexpr TagSlot kDynNumber{sizeof(runtime::Object), 4};

// Bit patterns that no value uses (extra inhabitants): `count` values of `slot`, from `first` up.
struct SpareValues {
  TagSlot slot;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

struct FieldLayout {
  TypeId type;
  std::uint64_t offset;  // From the start of the value, or of the cell if it is boxed.
};

struct VariantLayout {
  std::span<const FieldLayout> fields;  // In declaration order, whatever their order in memory.
  std::uint64_t cellSize = 0;           // Boxed only; a multiple of 8, or 0 for no cell.
  std::uint64_t cellAlignment = 0;
};

struct Layout {
  Representation representation;
  std::uint64_t size = 0;  // A multiple of the alignment, so also the stride in an array.
  std::uint64_t alignment = 1;
  bool isTrivial = true;  // Holds no counted word: a copy is its bytes and a drop is nothing.
  // Dropping it may free values nested without bound, so that must not recurse.
  bool mayNestDeeply = false;
  std::uint64_t scalarParts = 0;  // Saturates; sizes mean nothing past kMaxScalarParts.
  SpareValues spare;

  std::span<const VariantLayout> variants;
  TagSlot tag;
  std::uint32_t payloadVariant = 0;
  std::uint64_t firstValue = 0;
  std::uint64_t valueCount = 0;
};

class Layouts {
 public:
  explicit Layouts(const Program& program);
  ~Layouts();

  // A type parameter gets a stand-in layout. The result lasts as long as this object.
  const Layout& of(TypeId type);
  // Decided for each definition from the cycles among definitions, whatever the type arguments.
  bool isBoxed(DataId definition);

 private:
  class Calculator;
  std::unique_ptr<Calculator> calculator_;
};

}  // namespace sprout::ir
