#pragma once

// Arrays, as runtime/abi/abi.h lays them out. Reading, writing and pushing are inline while
// the array is unshared and has room; the runtime does the rest.

#include "codegen/values/values.h"
#include "runtime/abi/abi.h"

namespace sprout::codegen {

void checkIndex(Emitter& e, Reg index, Reg length, Span span);

class ArrayView {
 public:
  // For `unshare`, `reserve` and `replace`, the array must lie in memory that may be changed.
  ArrayView(Emitter& e, const Value& array);

  // Unshared, with length 0.
  static ArrayView withCapacity(Emitter& e, ir::TypeId type, Reg capacity);
  static Value ofElements(Emitter& e, ir::TypeId type, std::size_t count,
                          const std::function<Value(std::size_t)>& element);
  // In the function's frame, with its elements unset. It must be known to be unshared where it is
  // written, and dropping it does nothing.
  static ArrayView onStack(Emitter& e, ir::TypeId type, std::uint64_t length);
  // Consumes the element.
  static ArrayView repeat(Emitter& e, ir::TypeId type, const Value& element, Reg count, Span span);

  Value value() const { return valueOf(type_, {word_}); }
  Reg length() const;
  // These hold until any array is written or released, or while this one is unshared.
  Reg firstElement() const;
  // How many more elements fit, if it is unshared.
  Reg room() const;
  Value element(Reg index) const;
  void checkIndex(Reg index, Span span) const;
  Value copyRange(Reg start, Reg end) const;
  // The word of a part whose header lies in the frame.
  Reg view(Reg start, Reg end) const;
  Reg isPart() const;
  void dropElements(Reg start, Reg end, Reg depth = nullptr) const;

  // These set the elements of a new array. A value that is repeated must need no drop.
  void fill(std::size_t count, const std::function<Value(std::size_t)>& make) const;
  void fill(std::size_t count, const Value& value) const;

  void unshare();
  // Unshares, and makes room for `more` elements.
  void reserve(Reg more);
  void setLength(Reg length);
  void shorten(Reg length);
  void push(const Value& element);
  void appendRange(const ArrayView& source, Reg start, Reg end);
  void moveElement(Reg from, Reg to);

 private:
  // Its elements are still to be set.
  static ArrayView withLength(Emitter& e, ir::TypeId type, std::uint64_t length);
  static ArrayView withHeader(Emitter& e, ir::TypeId type, Reg word, const runtime::Array& header);
  static ArrayView fresh(Emitter& e, ir::TypeId type, Reg word, Reg length);
  Reg headerField(std::uint64_t offset) const;
  // Puts what a function of the runtime makes of the array in its place.
  Reg replace(std::string_view function, ListOf<Reg> more, RuntimeRole role);

  Emitter& e_;
  ir::TypeId type_;
  ir::TypeId elementType_;
  Reg place_;
  Reg word_;
  bool isUnshared_;
  bool hasRoom_;
};

}  // namespace sprout::codegen
