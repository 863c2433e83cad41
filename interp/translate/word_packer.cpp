#include "interp/translate/word_packer.h"

#include <algorithm>

namespace sprout::interp {

void WordPacker::add(const Value& value, std::size_t offset, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const std::size_t length = std::min(size - done, kWordSize - (offset + done) % kWordSize);
    const Value piece =
        value.is(Shape::Constant)
            ? Value::constant((value.operand.constant >> (8 * done)) & byteMask(length))
            : value.part(done, length);
    addPiece(piece, offset + done);
    done += length;
  }
}

void WordPacker::addPiece(const Value& piece, std::size_t offset) {
  std::optional<Value>& word = words_[offset / kWordSize];
  const std::size_t byte = offset % kWordSize;
  const Value others = word.value_or(Value::constant(0));
  if (!piece.is(Shape::Constant)) {
    word = !word && byte == 0 ? piece : nodes_.pack(others, piece, byte);
    return;
  }
  const Word bits = piece.operand.constant << (8 * byte);
  word = others.is(Shape::Constant) ? Value::constant(others.operand.constant | bits)
                                    : nodes_.binary(ir::BinaryOp::Or, ir::TypeKind::U64, others,
                                                    Value::constant(bits), kNoSite);
}

void WordPacker::writeTo(const Value& slot) {
  std::vector<WordSource> sources;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    const Value target = slot.part(i * kWordSize, kWordSize);
    if (!words_[i] || words_[i]->isSlotOf(target)) continue;
    sources.push_back(code_.stable(*words_[i]).source(target.operand.slot));
  }
  code_.move(sources);
}

Value WordPacker::inNewCell() {
  if (words_.size() > kMaxCellSources) {
    const Value slot = code_.allocate(words_.size() * kWordSize);
    writeTo(slot);
    return nodes_.newCellFrom(slot);
  }
  std::vector<WordSource> sources;
  sources.reserve(words_.size());
  for (const std::optional<Value>& word : words_) {
    sources.push_back(code_.stable(word.value_or(Value{})).source());
  }
  return nodes_.newCell(sources);
}

}  // namespace sprout::interp
