#include "frontend/ir/verify/verifier.h"

#include <cstdlib>

#include "frontend/base/support/internal_error.h"
#include "frontend/ir/printer.h"
#include "frontend/ir/verify/checks.h"

namespace sprout::ir {
namespace {

constexpr std::size_t kLongestListing = 8000;

[[noreturn]] void reportBrokenRule(const Program& program, const Body& body,
                                   std::string_view context, const BrokenRule& broken) {
  std::string listing;
  if (broken.where != body.root) {
    Expr node = *broken.where;
    const Body part{.locals = body.locals, .root = &node};
    printFunction(program, "{the node}", part, listing);
  }
  printFunction(program, context, body, listing);
  std::string place;
  if (const Span span = broken.where->span) {
    const Position position = program.sources.position(span.begin);
    place = fmt::format(" at {}:{}:{}", program.sources.file(position.file).path, position.line,
                        position.column);
  }
  internalError("bad IR in `{}`{}: {}\n{}", context, place, broken.rule,
                std::string_view(listing).substr(0, kLongestListing));
}

void checkSignature(const Function& function, const Body& body) {
  const Expr& root = *body.root;
  require(root.type == function.result, root, "the body has the function's result type");
  require(body.parameters.size() == function.parameters.size(), root, "one local a parameter");
  for (std::size_t i = 0; i < body.parameters.size(); ++i) {
    const Local& local = body.locals[body.parameters[i]];
    require(local.type == function.parameters[i].type &&
                (local.storage == Storage::Lent) == function.parameters[i].isLent,
            root, "a parameter's local agrees with the signature");
  }
  require(body.captures.empty() || function.kind == FunctionKind::Closure, root,
          "only a closure has captures");
}

}  // namespace

void verify(const Program& program, const Body& body, Stage stage, std::string_view context) try {
  checkStructure(program, body, stage == Stage::Owned);
  if (stage >= Stage::Normal) checkNormalForm(program, body);
  if (stage == Stage::Owned) checkOwnership(program, body);
} catch (const BrokenRule& broken) {
  reportBrokenRule(program, body, context, broken);
}

void verifyFunction(const Program& program, FunctionId function, const Body& body, Stage stage) {
  const Symbol name = program.functions[function].name;
  const std::string_view context = name ? program.symbols.text(name) : "{closure}";
  try {
    checkSignature(program.functions[function], body);
  } catch (const BrokenRule& broken) {
    reportBrokenRule(program, body, context, broken);
  }
  verify(program, body, stage, context);
}

Verification requestedVerification() {
#ifdef NDEBUG
  const char* setting = std::getenv("SPROUT_VERIFY");
  if (setting == nullptr) return Verification::Off;
  if (std::string_view(setting) == "final") return Verification::Final;
  return std::string_view(setting) == "1" ? Verification::EachStep : Verification::Off;
#else
  return Verification::EachStep;
#endif
}

}  // namespace sprout::ir
