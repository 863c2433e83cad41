#include "runtime/memory/parts.h"

#include <algorithm>
#include <new>
#include <utility>

#include "runtime/memory/array.h"
#include "runtime/memory/drop_list.h"
#include "runtime/memory/elements.h"
#include "runtime/process/copy_report.h"

namespace sprout::runtime {

struct LinkedPart : Array {
  LinkedPart* previous;
  LinkedPart* next;
};

// What a source and its parts know of each other. It lasts as long as there is a part.
struct Sharing {
  Array* source;
  const ElementType* type;
  std::int64_t capacity;  // The source's, whose header holds the address of this instead.
  LinkedPart* first;
  std::int64_t partsLength;  // The sum of their lengths.
  // Among tasks the count cannot tell, as the thread that took it to 0 may still be on its way
  // here.
  bool isSourceUnlinked = false;
  // Its place among those whose shrinking is postponed.
  Sharing* nextPostponed = nullptr;
  Sharing** postponedLink = nullptr;
};

namespace {

// A source that has died is kept while its parts add up to this fraction of its storage.
constexpr std::int64_t kLeastUsedFraction = 4;
// It drops the elements before and after all its parts, if it has at most this many.
constexpr int kMaxPartsToTrimFor = 8;

struct ElementRange {
  std::int64_t start;
  std::int64_t end;
};

Sharing* postponedSharings = nullptr;

bool hasDied(const Sharing& sharing) {
  return runsTasks() ? sharing.isSourceUnlinked : sharing.source->count == kLinked;
}

void postponeShrinking(Sharing& sharing) {
  if (sharing.postponedLink != nullptr) return;
  sharing.postponedLink = &postponedSharings;
  sharing.nextPostponed = std::exchange(postponedSharings, &sharing);
  if (sharing.nextPostponed != nullptr)
    sharing.nextPostponed->postponedLink = &sharing.nextPostponed;
}

void forgetPostponement(Sharing& sharing) {
  if (!kHasThreads || sharing.postponedLink == nullptr) return;
  if (sharing.nextPostponed != nullptr)
    sharing.nextPostponed->postponedLink = sharing.postponedLink;
  *std::exchange(sharing.postponedLink, nullptr) = sharing.nextPostponed;
}

Sharing& sharingOf(Array* array, const ElementType& type) {
  if (array->role != ArrayRole::Whole) return *array->sharing;
  array->sharing =
      new (allocate(sizeof(Sharing))) Sharing{array, &type, array->capacity, nullptr, 0};
  array->role = ArrayRole::Source;
  if (runsTasks()) {
    __atomic_fetch_or(&array->count, kLinked, __ATOMIC_ACQ_REL);
  } else {
    array->count |= kLinked;
  }
  return *array->sharing;
}

// For a source that has no part left.
void endSharing(Sharing& sharing) {
  forgetPostponement(sharing);
  Array* source = sharing.source;
  source->capacity = sharing.capacity;
  source->role = ArrayRole::Whole;
  source->count &= ~kLinked;
  deallocate(&sharing, sizeof(Sharing));
}

void addPart(Sharing& sharing, LinkedPart* part) {
  part->sharing = &sharing;
  part->previous = nullptr;
  part->next = sharing.first;
  if (part->next != nullptr) part->next->previous = part;
  sharing.first = part;
  sharing.partsLength += part->length;
}

void removePart(Sharing& sharing, LinkedPart* part) {
  (part->previous != nullptr ? part->previous->next : sharing.first) = part->next;
  if (part->next != nullptr) part->next->previous = part->previous;
  sharing.partsLength -= part->length;
}

// Gives each part but `spared` a copy of its elements, as a source that nothing else refers to.
void copyPartsOut(Sharing& sharing, const Array* spared = nullptr) {
  for (LinkedPart* next = sharing.first; next != nullptr;) {
    LinkedPart* part = next;
    next = part->next;
    if (part == spared) continue;
    Array* copy = copyOfRange(part, *sharing.type, 0, part->length);
    copy->count = 0;
    removePart(sharing, part);
    part->elements = copy->elements;
    addPart(sharingOf(copy, *sharing.type), part);
    copy->sharing->isSourceUnlinked = true;
  }
}

// A range of the source that holds all its parts.
ElementRange usedRange(const Sharing& sharing) {
  const Array* source = sharing.source;
  ElementRange used{source->length, 0};
  int seen = 0;
  for (const LinkedPart* part = sharing.first; part != nullptr; part = part->next) {
    if (++seen > kMaxPartsToTrimFor) return {0, source->length};
    const std::int64_t start =
        (elementAt(part, *sharing.type, 0) - elementAt(source, *sharing.type, 0)) /
        sharing.type->size;
    used = {std::min(used.start, start), std::max(used.end, start + part->length)};
  }
  return used;
}

// The caller holds the only reference to the source. Dropping the elements may end the sharing.
void trimToParts(Sharing& sharing) {
  const ElementType& type = *sharing.type;
  Array* source = sharing.source;
  const auto [start, end] = usedRange(sharing);
  char* front = elementAt(source, type, 0);
  const std::int64_t backLength = source->length - end;
  shiftStart(source, type, start);
  source->length = end - start;
  sharing.capacity -= start;
  if (type.release == nullptr) return;
  type.release(&type, front, start);
  type.release(&type, front + end * type.size, backLength);
}

// These two drop elements, which may be parts in turn, so they run from the work list.
void destroySource(void* source, const void* elementType) {
  const auto* type = static_cast<const ElementType*>(elementType);
  auto* array = static_cast<Array*>(source);
  type->release(type, array->elements, array->length);
  freeArray(array);
}

void trimAndRelease(void* source, const void* elementType) {
  auto* array = static_cast<Array*>(source);
  if (array->role == ArrayRole::Source) trimToParts(*array->sharing);
  if (array->count == 1 || releaseShared(array)) destroySource(array, elementType);
}

// Frees what the parts of a source that has died do not need.
void shrinkToParts(Sharing& sharing) {
  const ElementType& type = *sharing.type;
  Array* source = sharing.source;
  if (runsTasks() && sharing.first != nullptr) return postponeShrinking(sharing);
  const std::int64_t room = roomInFront(source, type) + sharing.capacity;
  if (sharing.partsLength < room / kLeastUsedFraction) copyPartsOut(sharing);
  if (sharing.first == nullptr) {
    endSharing(sharing);
    destroyArray(source, type);
  } else if (type.release != nullptr) {
    const auto [start, end] = usedRange(sharing);
    if (end - start == source->length) return;
    ++source->count;
    sprout_destroy_deep(source, trimAndRelease, &type);
  }
}

}  // namespace

void destroyArray(Array* array, const ElementType& type) {
  type.release == nullptr ? freeArray(array) : sprout_destroy_deep(array, destroySource, &type);
}

Array* sprout_array_part(const Array* source, const ElementType* type, std::int64_t start,
                         std::int64_t end) {
  if (!isWorthSharing((end - start) * type->size)) return copyOfRange(source, *type, start, end);
  const HeapLock lock;
  const Array* owner = source;
  while (owner->role == ArrayRole::View) owner = owner->viewed;
  // A count that has reached the mark by itself leaves no room for it.
  if (owner->role == ArrayRole::Whole && owner->count >= kLinked) {
    return copyOfRange(source, *type, start, end);
  }
  auto* part = new (allocate(sizeof(LinkedPart))) LinkedPart{
      {.count = kLinked | 1, .role = ArrayRole::Part, .isDisplaced = true, .length = end - start}};
  part->elements = elementAt(source, *type, start);
  addPart(sharingOf(const_cast<Array*>(owner), *type), part);
  return part;
}

void sprout_array_unlink(Array* array) {
  const HeapLock lock;
  if (array->role == ArrayRole::Whole) return;
  Sharing& sharing = *array->sharing;
  if (array->role == ArrayRole::Part) {
    removePart(sharing, static_cast<LinkedPart*>(array));
    deallocate(array, sizeof(LinkedPart));
  } else {
    sharing.isSourceUnlinked = true;
  }
  if (hasDied(sharing)) return shrinkToParts(sharing);
  // A source whose count another task may be changing stays linked until it is written or dies.
  const bool isSteady = !runsTasks() || (sharing.source->count & kStaticCount) != 0;
  if (sharing.first == nullptr && isSteady) endSharing(sharing);
}

void shrinkPostponedSources() {
  while (Sharing* sharing = postponedSharings) {
    forgetPostponement(*sharing);
    shrinkToParts(*sharing);
  }
}

Array* takeOverStorage(Array* array) {
  const HeapLock lock;
  if (array->role == ArrayRole::Whole) return nullptr;
  Sharing& sharing = *array->sharing;
  Array* source = sharing.source;
  const bool isPart = array != source;
  const std::int64_t othersLength = sharing.partsLength - (isPart ? array->length : 0);
  if ((isPart && !hasDied(sharing)) || othersLength > (runsTasks() ? 0 : array->length))
    return nullptr;
  if (countCopy != nullptr && othersLength != 0) countCopy(othersLength * sharing.type->size);
  copyPartsOut(sharing, array);
  if (isPart) {
    ++source->count;
    trimToParts(sharing);
    deallocate(array, sizeof(LinkedPart));
  }
  endSharing(sharing);
  return source;
}

}  // namespace sprout::runtime
