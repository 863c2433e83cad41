#include "codegen/llvm/pipeline.h"

#include <string_view>

#include <fmt/core.h>

namespace sprout::codegen {
namespace {

// LLVM's own pipelines simplify every function again each time it is inlined. Sprout has done the
// inlining that opens up other optimisations, so here callees get only what sizing them needs, and
// what is left after inlining is optimised once.
constexpr std::string_view kInlining =
    "function(sroa,early-cse,simplifycfg),"
    "cgscc(inline,function(sroa,simplifycfg),function-attrs),elim-avail-extern,deadargelim,"
    "globalopt";

constexpr std::string_view kScalar =
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,jump-threading,correlated-propagation,"
    "simplifycfg,tailcallelim,loop-mssa(loop-rotate,licm)";

// Unrolling comes before `gvn`, which can then follow the elements of short arrays.
constexpr std::string_view kUnrolling =
    "loop(indvars),loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>,sroa";

constexpr std::string_view kLoops =
    "constraint-elimination,loop(indvars,loop-idiom,loop-deletion,loop-unroll-full),memcpyopt,dse,"
    "loop-mssa(licm),"
    "loop-vectorize,slp-vectorizer";

constexpr std::string_view kTidying = "instcombine<no-verify-fixpoint>,simplifycfg";

}  // namespace

std::string pipeline(unsigned level) {
  if (level >= 3) return "default<O3>";
  if (level == 1) return fmt::format("{},function({},gvn,{})", kInlining, kScalar, kTidying);
  return fmt::format("{},function({},{},gvn,{},{})", kInlining, kScalar, kUnrolling, kLoops,
                     kTidying);
}

}  // namespace sprout::codegen
