#pragma once

// Builds a value or a cell out of its fields, as whole words. Small fields are packed in registers,
// because loading a word that was just written in pieces stalls the processor.

#include <optional>
#include <vector>

#include "interp/translate/emitter.h"

namespace sprout::interp {

class WordPacker {
 public:
  WordPacker(Emitter& code, NodeFactory& nodes, std::size_t size)
      : code_(code), nodes_(nodes), words_(wordsIn(size)) {}

  // Puts in the first `size` bytes of a stable value.
  void add(const Value& value, std::size_t offset, std::size_t size);

  Value asWord() const { return words_.front().value_or(Value::constant(0)); }
  // Of at most kMaxSources words, it reads them all before it writes any.
  void writeTo(const Value& slot);
  Value inNewCell();

 private:
  void addPiece(const Value& piece, std::size_t offset);

  Emitter& code_;
  NodeFactory& nodes_;
  std::vector<std::optional<Value>> words_;  // Nothing for padding.
};

}  // namespace sprout::interp
