#include "codegen/passes/inlining.h"

#include <deque>

#include "frontend/ir/clone.h"
#include "frontend/passes/optimise/inline.h"

namespace sprout::codegen {
namespace {

// The largest callees, in nodes, that are inlined at each sort of call.
constexpr std::size_t kAtRareCall = 8;
constexpr std::size_t kAtFrequentCall = 40;
constexpr std::size_t kInLoop = 60;
constexpr std::size_t kAtOnlyCall = 250;
constexpr std::size_t kWithClosure = 250;
constexpr std::size_t kIfShared = 30;

constexpr std::size_t kMaxUnrolledSize = 24;

std::size_t limitAt(const ir::CallSite& site, const MonoFunction& caller,
                    const MonoFunction& callee) {
  if (callee.calls.selfCalls != 0) return 0;
  if (site.involvesClosure) return kWithClosure;
  if (!site.isInLoop && !caller.calls.runsOften()) return kAtRareCall;
  if (callee.calls.hasLoop) return kAtFrequentCall;
  if (callee.calls.otherCalls == 1) return kAtOnlyCall;
  return site.isInLoop ? kInLoop : kAtFrequentCall;
}

}  // namespace

void inlineCallees(MonoProgram& mono, MonoFunction& function) {
  const ir::Program::Scratch scratch(mono.program);
  std::deque<ir::Body> instantiated;
  const auto policy = [&](const ir::CallSite& site) -> const ir::Body* {
    if (mono.bound(site.callee) == nullptr) return nullptr;
    const MonoFunction& callee = *mono.bound(site.callee);
    if (mono.keepsFrames && !callee.takesSite) return nullptr;
    const bool fits = callee.size != 0 && callee.size <= limitAt(site, function, callee);
    if (!fits || &callee == &function) return nullptr;
    if (!callee.isShared()) return &callee.body;
    if (callee.size > kIfShared) return nullptr;
    const ir::Instance instance = mono.isOpen(site.callee.arguments)
                                      ? site.callee
                                      : mono.table.instances[mono.collected(site.callee)];
    return &instantiated.emplace_back(ir::cloneBody(mono.program, callee.body, instance.arguments));
  };
  ir::inlineCalls(mono.program, mono.layouts, function.body, policy);
  function.body = ir::lastingCopy(mono.program, function.body);
  function.size = ir::countNodes(*function.body.root);
}

void unrollRecursion(MonoProgram& mono, MonoFunction& function) {
  if (mono.keepsFrames || function.calls.selfCalls < 2 ||
      ir::countNodes(*function.body.root) > kMaxUnrolledSize)
    return;
  const ir::Body original = ir::cloneBody(mono.program, function.body, {});
  ir::inlineCalls(mono.program, mono.layouts, function.body, [&](const ir::CallSite& site) {
    return mono.bound(site.callee) == &function ? &original : nullptr;
  });
}

}  // namespace sprout::codegen
