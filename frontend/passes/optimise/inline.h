#pragma once

// Replaces calls by the bodies of their callees. A policy binds the callees and chooses among them:
// the interpreter's is in optimiser.h, and codegen has its own.

#include <cstddef>
#include <functional>

#include "frontend/ir/body.h"
#include "frontend/ir/layout/layout.h"
#include "frontend/ir/program.h"

namespace sprout::ir {

// A Call of a function with a body, or a ValueCall of a closure that is known there.
struct CallSite {
  Instance callee;  // As the Call or Closure node names it, so perhaps a trait's member.
  bool isInLoop;
  // The callee is a known closure, is given one or an iterator that holds one, or is the `zip` or
  // `enumerate` that feeds such a call, so inlining may save making the closure or the array at
  // all.
  bool involvesClosure;
};

// Sizes in nodes, up to which the Optimiser finds a callee worth inlining.
struct InlineLimits {
  std::size_t anywhere = 30;
  std::size_t inLoop = 80;
  std::size_t withClosure = 200;

  std::size_t at(const CallSite& site) const {
    if (site.involvesClosure) return withClosure;
    return site.isInLoop ? inLoop : anywhere;
  }
};

std::size_t countNodes(const Expr& expr);

// Gives the body to put in the call's place, or null to keep the call. That body is not the one
// being changed, has no type parameters and no ownership marks, and borrows only what it is given.
using InlinePolicy = std::function<const Body*(const CallSite&)>;

// Inlines what the policy allows, simplifies (optimise/simplify.h), and leaves the body in normal
// form. Calls of the runtime, and those on the way to a panic, are not offered. Those inside an
// inlined body are offered only if they involve a closure, and only a few levels deep, so work on
// callees before their callers.
void inlineCalls(Program& program, Layouts& layouts, Body& body, const InlinePolicy& policy);

}  // namespace sprout::ir
