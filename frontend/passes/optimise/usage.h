#pragma once

// How a body uses its locals, for passes that must know whether a variable changes between two
// points. One walk in the order of evaluation gives each read and write a number, its *time*. The
// branches of an `if` or `match` are numbered one after the other, so an answer may be too
// cautious.

#include <array>
#include <cstdint>
#include <vector>

#include "frontend/ir/body.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

using Time = std::uint32_t;
inline constexpr Time kEndOfBody = UINT32_MAX;

// A local, or a field of it, that holds all of some place.
struct Region {
  LocalId root;  // Never a lent local that points into another.
  std::uint8_t depth = 0;
  bool isExact = true;  // Otherwise the place lies somewhere inside.
  std::array<std::uint32_t, 3> fields{};

  bool overlaps(const Region& other) const;
};

struct LocalUsage {
  std::uint32_t reads = 0;
  std::uint32_t projections = 0;  // The reads that only take a field, or that a Match looks into.
  Time definedAt = 0;
  Time lastUsedAt = 0;  // For a use in a loop that does not define it, the end of that loop.
  Time heldUntil = 0;   // Likewise, but to the end of the last node that has it as an operand.
  Time scopeEndsAt = 0;
  Time armEndsAt = 0;  // Of a binding: the other arms lie from here to the end of its Match.
  Time matchEndsAt = 0;
  std::uint32_t loopDepth = 0;
  std::uint32_t deepestReassignment = 0;  // The loop depth of that Assign.
  bool isChanged = false;
  bool isReassigned = false;      // As a whole.
  bool isChangedInPlace = false;  // In any other way.
  bool isUsedInLoop = false;      // In one that does not define it.
  bool outlivesArm = false;       // A binding that is used after its Match.
  Region region;                  // What it is, or points to.
};

class Usage {
 public:
  Usage(const Program& program, const Body& body);

  // Of a local that is newer than this object nothing is known, but that it never changes.
  LocalUsage& operator[](LocalId local);
  std::uint32_t& breaks(LabelId label) { return breaks_.grownTo(label); }

  Region regionOf(const Expr& place);
  // Whether something in the region may change after `from`, up to `to`.
  bool changesBetween(const Region& region, Time from, Time to) const;
  // Whether `source` is needed anyway from where `user` is set up to `until`.
  bool isAliveAnyway(LocalId source, LocalId user, Time until);
  // Whether keeping the Owned local `source` alive for as long as `user` is sure to cause no copy:
  // it is needed that long anyway, or nothing is changed in place meanwhile.
  bool mayKeepAlive(LocalId source, LocalId user);

 private:
  class Walker;

  struct Change {
    Region region;
    Time time;
  };

  IdVector<LocalId, LocalUsage> locals_;
  IdVector<LabelId, std::uint32_t> breaks_;
  std::vector<Change> changes_;   // By root, then by time.
  std::vector<Time> unsharings_;  // When any array or cell may be changed in place.
};

}  // namespace sprout::ir
