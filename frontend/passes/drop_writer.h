#pragma once

#include <functional>

#include "frontend/ir/builder.h"

namespace sprout::ir {

// Puts Drops around expressions, with as few new nodes as it can.
class DropWriter {
 public:
  DropWriter(Program& program, Body& body, const std::function<bool(TypeId)>& needsDrop)
      : arena_(program.arena), builder_(program, body), needsDrop_(needsDrop) {}

  Expr* make(LocalList locals, Span span);
  void before(Expr*& slot, LocalList locals);
  // Once the expression has its value.
  void after(Expr*& slot, LocalList locals);

 private:
  Arena& arena_;
  Builder builder_;
  const std::function<bool(TypeId)>& needsDrop_;
};

}  // namespace sprout::ir
