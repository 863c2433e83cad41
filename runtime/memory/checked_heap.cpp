#include "runtime/memory/checked_heap.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "runtime/memory/system_memory.h"
#include "runtime/process/report.h"

namespace sprout::runtime {
namespace {

// As words, neither is an address that can be mapped, nor a count of 1.
constexpr unsigned char kFreshByte = 0xCD;
constexpr unsigned char kPoisonByte = 0xDD;
constexpr std::size_t kMaxHeldBytes = std::size_t{32} << 20;

enum class BlockState : std::uint64_t { Alive = 0xA11CE5A11CE5A11C, Freed = 0xDEADDEADDEADDEAD };

// Lies just before its object.
struct BlockHeader {
  void* block;
  std::size_t size;
  BlockHeader* nextHeld;
  BlockState state;

  unsigned char* object() { return reinterpret_cast<unsigned char*>(this + 1); }
  std::size_t footprint() const { return sizeof(BlockHeader) + size; }
};

BlockHeader* oldestHeld = nullptr;
BlockHeader* newestHeld = nullptr;
std::size_t heldBytes = 0;

void verifyPoison(BlockHeader& header) {
  const unsigned char* bytes = header.object();
  if (bytes[0] != kPoisonByte || std::memcmp(bytes, bytes + 1, header.size - 1) != 0) {
    heapFault("an object was used after it was freed");
  }
}

void releaseOldest() {
  BlockHeader* header = oldestHeld;
  verifyPoison(*header);
  oldestHeld = header->nextHeld;
  heldBytes -= header->footprint();
  std::free(header->block);
}

}  // namespace

void* allocateChecked(std::size_t size, std::size_t alignment) {
  const std::size_t offset = std::max(sizeof(BlockHeader), alignment);
  auto* block = static_cast<char*>(allocateBlock(offset + size, alignment));
  auto* header = reinterpret_cast<BlockHeader*>(block + offset) - 1;
  *header = {.block = block, .size = size, .nextHeld = nullptr, .state = BlockState::Alive};
  return std::memset(header->object(), kFreshByte, size);
}

void freeChecked(void* object) {
  BlockHeader* header = static_cast<BlockHeader*>(object) - 1;
  if (header->state == BlockState::Freed) heapFault("an object was freed twice");
  if (header->state != BlockState::Alive) heapFault("something that is no object was freed");
  header->state = BlockState::Freed;
  std::memset(object, kPoisonByte, header->size);

  (newestHeld == nullptr ? oldestHeld : newestHeld->nextHeld) = header;
  newestHeld = header;
  heldBytes += header->footprint();
  while (heldBytes > kMaxHeldBytes && oldestHeld != newestHeld) releaseOldest();
}

void releaseHeldObjects() {
  while (oldestHeld != nullptr) releaseOldest();
  newestHeld = nullptr;
}

void heapFault(const char* cause) {
  exitWith(kFaultStatus, {"internal error: ", cause, "; this is a fault in sprout itself"});
}

}  // namespace sprout::runtime
