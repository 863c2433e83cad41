#pragma once

// The memory behind small objects. The system gives it in *chunks* of 2 MiB, which are split into
// pages of 4 KiB. Each page is in one of these states:
//
//   in use    It holds cells of one size. Some may be live, some on the heap's free list, and some
//             have been swept back to the page, which has a bit for each.
//   idle      All of its cells have been swept back. It can take any size next.
//   absent    It costs no memory: it has never been used, or the system has had it back.

#include <cstddef>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

inline constexpr std::size_t kPageSize = 4096;

struct CellList {
  FreeCell* first = nullptr;
  std::size_t length = 0;
};

// The swept cells of one page in use, or else all the cells of an idle page. Empty if there is
// neither.
CellList takeSpareCells(std::size_t sizeClass);
// All the cells of a page that was absent.
CellList takeNewCells(std::size_t sizeClass);

// Moves each cell of a free list back to its page, and returns how many there were.
std::size_t sweepCells(FreeCell* list);

std::size_t idlePageBytes();
// Of the pages that are not absent.
std::size_t residentPageBytes();
// Makes all idle pages absent.
void releaseIdlePages();

}  // namespace sprout::runtime
