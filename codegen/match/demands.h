#pragma once

// What a pattern asks of the subject, one test at a time.

#include "codegen/match/decision_graph.h"
#include "frontend/base/support/hash_map.h"

namespace sprout::codegen::match {

// An or-pattern, or a pattern that has to be tested, and the part of the subject that it is for.
struct Demand {
  PathId path;
  const ir::Pattern* pattern;

  bool isChoice() const { return pattern->as<ir::OrPattern>() != nullptr; }
};

class Demands {
 public:
  Demands(const ir::Program& program, DecisionGraph& graph) : program_(program), graph_(graph) {}

  // Adds what the pattern asks of the whole subject, from left to right.
  void addWhole(const ir::Pattern& pattern, std::vector<Demand>& out);
  void add(PathId path, const ir::Pattern& pattern, std::vector<Demand>& out);
  // Adds what is left to ask once the demand's own test has passed.
  void addParts(Demand demand, std::vector<Demand>& out);

  // The test for this demand alone. Its one outcome leads nowhere yet.
  Test testFor(Demand demand) const;
  std::size_t variantCount(ir::TypeId type) const;

 private:
  PathId intern(Path path);

  const ir::Program& program_;
  DecisionGraph& graph_;
  HashMap<Path, PathId> paths_;
};

}  // namespace sprout::codegen::match
