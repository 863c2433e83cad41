#pragma once

// Writes the error for a value of the wrong type: why that type is expected, and how to fix it. The
// reason is looked for only after the error, in the syntax around the value, so correct code pays
// nothing for it.

#include <vector>

#include "frontend/sema/check/typing.h"
#include "frontend/sema/check/unifier.h"

namespace sprout::sema {

class Mismatch {
 public:
  Mismatch(Items& items, Unifier& unifier, const Typing& typing, ir::TypeId found,
           ir::TypeId expected)
      : items_(items),
        program_(items.program),
        unifier_(unifier),
        typing_(typing),
        found_(unifier.outermost(found)),
        expected_(unifier.outermost(expected)) {}

  // The function whose body is being checked, and the result of its innermost closure, or its own.
  struct Surroundings {
    const syntax::Expr& body;
    const syntax::FunctionItem* function;  // Null in a constant.
    ir::TypeId result;
  };
  void report(Span span, const Surroundings& around);

 private:
  // Each of these returns whether it has also said what to do.
  bool explainPosition(const Surroundings& around);
  bool explainStatement(const syntax::Stmt& statement, const Surroundings& around);
  bool explainOperand(const syntax::Expr& parent, const syntax::Expr& operand,
                      const Surroundings& around);
  bool explainResult(const Surroundings& around);
  bool adviseOnForm(const syntax::Expr& value);
  void labelParameter(const syntax::Expr& callee, syntax::ExprList arguments,
                      const syntax::Expr& argument);
  // `value` is null if only a part of an expression is meant.
  void adviseOnTypes(const syntax::Expr* value);
  void adviseOnNumbers(const syntax::Expr* value);

  bool fits(ir::TypeId left, ir::TypeId right);
  bool wraps(ir::TypeId outer, ir::TypeId inner);
  bool isNumber(ir::TypeId type) const;

  Items& items_;
  const ir::Program& program_;
  Unifier& unifier_;
  const Typing& typing_;
  ir::TypeId found_;
  ir::TypeId expected_;
  std::vector<syntax::Node> ancestors_;  // From the body down to the value.
  Diagnostic* error_ = nullptr;
};

}  // namespace sprout::sema
