#pragma once

// Tells whether a call does nothing with some of its `&mut` arguments but change them. If nothing
// reads those afterwards, the call is a lost write; if it also prints them, say, it is not.
//
// This is a taint analysis. The chosen arguments are tainted, and so is whatever is computed from
// them or under a branch on them. A function *leaks* them if tainted data can reach output, a
// `Cell`, C code, an unknown function value or another `&mut` argument. Each function gets a
// summary for each set of tainted parameters, and the summaries form a graph along the calls.

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "frontend/ir/program.h"

namespace sprout::sema {

// One bit for each position. The positions from 61 on share a bit.
using ArgumentSet = std::uint64_t;

constexpr ArgumentSet argumentBit(std::size_t position) {
  return ArgumentSet{1} << std::min<std::size_t>(position, 61);
}

// The arguments of any of the three kinds of call; unset for another node.
std::optional<ir::ExprList> argumentsOfCall(const ir::Expr& expr);

// Whether it calls an intrinsic or a standard function that only computes.
bool callsPureLibrary(const ir::Program& program, const ir::Expr& call);

class CallEffects {
 public:
  // Gives a function's lowered body, or null if there is none.
  using BodyLookup = std::function<const ir::Body*(ir::FunctionId)>;

  CallEffects(const ir::Program& program, BodyLookup bodyOf)
      : program_(program), bodyOf_(std::move(bodyOf)) {}

  enum class Effect : std::uint8_t {
    Leak,
    Change,
    Assert,  // Whether `panic!` or an assertion ends the program depends on them.
  };

  // What the call may do with these arguments. `closure` is the function that a ValueCall is known
  // to call, or unset.
  bool mayHave(Effect effect, const ir::Expr& call, ir::FunctionId closure, ArgumentSet arguments);

 private:
  class Scanner;

  struct Callee {
    ir::FunctionId function;
    ArgumentSet tainted;
    bool getsLoan;  // It is lent one of the caller's tainted `&mut` parameters.
  };
  struct Summary {
    // By Effect. Set from the start for what the body does itself, and later by `mayHave`.
    std::array<std::optional<bool>, 3> effects;
    std::vector<Callee> callees;

    std::optional<bool>& operator[](Effect effect) { return effects[static_cast<int>(effect)]; }
  };

  void addCall(const ir::Expr& call, Callee callee, Summary& summary);
  void addImplementations(const ir::Call& call, Callee callee, Summary& summary);
  Summary& summaryOf(ir::FunctionId function, ArgumentSet tainted);

  const ir::Program& program_;
  BodyLookup bodyOf_;
  std::deque<Summary> summaries_;
  HashMap<std::pair<ArgumentSet, ir::FunctionId>, Summary*> byFunction_;
  HashMap<ir::TraitId, std::vector<ir::ImplId>> implsByTrait_;
  std::size_t indexedImpls_ = 0;
};

}  // namespace sprout::sema
