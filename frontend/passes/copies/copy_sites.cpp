#include "frontend/passes/copies/copy_sites.h"

#include <vector>

#include "frontend/ir/builder.h"
#include "frontend/ir/queries.h"

namespace sprout::ir {
namespace {

class CopySiteMarker {
 public:
  CopySiteMarker(Program& program, Body& body)
      : body_(body), build_(program, body, body.root->span) {}

  void run() {
    callersSite_ = build_.temporary(kU32);
    Expr* enter = build_.let(callersSite_, enterSiteOf(*body_.root));
    visit(*body_.root);
    body_.root = build_.block({enter}, thenLeave(body_.root));
  }

 private:
  Expr* enterSiteOf(const Expr& expr) {
    if (expr.span) build_.span = expr.span;
    return build_.call(KnownFunction::SwapCopySite, {},
                       {build_.make(kU32, IntrinsicCall{Intrinsic::CallerSite})});
  }

  // The caller's statement may go on to copy, as in `xs.push(f())`.
  Expr* thenLeave(Expr* value) {
    const LocalId result = build_.temporary(value->type);
    return build_.block({build_.let(result, value),
                         build_.call(KnownFunction::SwapCopySite, {}, {build_.read(callersSite_)})},
                        build_.read(result));
  }

  void visit(Expr& expr) {
    forEachChild(expr, [this](Expr* child) { visit(*child); });
    if (auto* block = expr.as<Block>()) {
      std::vector<Expr*> statements;
      for (Expr* statement : block->statements)
        statements.insert(statements.end(), {enterSiteOf(*statement), statement});
      if (block->result != nullptr) statements.push_back(enterSiteOf(*block->result));
      block->statements = build_.list(statements);
    } else if (auto* match = expr.as<Match>(); match != nullptr && !match->declares) {
      for (Arm& arm : match->arms) arm.body = build_.block({enterSiteOf(*arm.body)}, arm.body);
    } else if (auto* choice = expr.as<If>()) {
      for (Expr** part : {&choice->condition, &choice->then, &choice->otherwise})
        *part = build_.block({enterSiteOf(**part)}, *part);
    } else if (auto* jump = expr.as<Return>()) {
      jump->value = thenLeave(jump->value);
    }
  }

  Body& body_;
  Builder build_;
  LocalId callersSite_;
};

}  // namespace

void markCopySites(Program& program, Body& body) { CopySiteMarker(program, body).run(); }

}  // namespace sprout::ir
