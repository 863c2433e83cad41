// Calls, and functions as values.
#include <algorithm>

#include "twin/body_writer.h"

namespace sprout::twin {

bool BodyWriter::hasShow(ir::TypeId type) const {
  const ir::TraitId show = program_.known(ir::KnownTrait::Show);
  return context_.items.solver.prove(type, show) == sema::Proof::Holds;
}

// What `expect` says of an error depends on the type at the call, which no bound in Rust can ask.
Code BodyWriter::calleeName(const ir::Instance& callee, Span use) const {
  const bool showsError = callee.function == program_.known(ir::KnownFunction::ExpectResult) &&
                          hasShow(callee.arguments[1]);
  return showsError ? "expect_showing_error" : context_.functionName(callee.function, use);
}

// The path to a function or a constructor.
Code BodyWriter::itemPath(const Expr& expr) {
  const syntax::Path& path = expr.as<syntax::PathExpr>()->path;
  const auto* instance = typing_[expr].as<ir::Instance>();
  if (instance == nullptr) return context_.path(path);
  const ir::Function& function = program_.functions[instance->function];
  const ir::Module& module = program_.modules[function.module];
  if (module.isStandard && context_.items.text(module.name) == "mem" && function.parameters.empty())
    context_.layoutQueries.push_back({function_, instance->arguments.front()});
  const Code name = calleeName(*instance, expr.span);
  // A free function may be imported under another name.
  return context_.path(path, function.impl || function.trait ? name : "");
}

Code BodyWriter::callItem(const Expr& callee, Lines arguments) {
  const auto* variant = typing_[callee].as<sema::VariantId>();
  if (variant == nullptr)
    return located(callee.span, itemPath(callee) + "(" + join(arguments) + ")");
  for (std::uint32_t index = 0; index < arguments.size(); ++index)
    arguments[index] = fieldValue(*variant, index, arguments[index]);
  return itemPath(callee) + "(" + join(arguments) + ")";
}

// For a call that lends a place: all else runs first, and the places are reached in the call
// itself.
Lines BodyWriter::stageArguments(syntax::ExprList arguments, Lines& statements) {
  Lines codes;
  for (const Expr* argument : arguments) {
    const Expr* place = lentPlace(*argument);
    codes.push_back(place != nullptr ? "&mut " + reach(*place, statements)
                                     : hold(*argument, statements));
  }
  return codes;
}

Code BodyWriter::write(const syntax::CallExpr& node, const Expr& expr) {
  const bool lends =
      std::ranges::any_of(node.arguments, [&](auto* each) { return lentPlace(*each); });
  const sema::TypedNode& typed = typing_[*node.callee];
  const bool isItem =
      node.callee->as<syntax::PathExpr>() != nullptr &&
      (typed.as<ir::Instance>() != nullptr || typed.as<sema::VariantId>() != nullptr);
  Lines statements;
  Code callee;
  if (!isItem) callee = lends ? hold(*node.callee, statements) : write(*node.callee);
  Lines arguments = lends ? stageArguments(node.arguments, statements) : writeEach(node.arguments);
  return after(std::move(statements),
               isItem ? callItem(*node.callee, std::move(arguments))
                      : located(expr.span, callee + "(" + join(arguments) + ")"));
}

Code BodyWriter::write(const syntax::MethodCallExpr& node, const Expr& expr) {
  const ir::Instance& method = *typing_[expr].as<ir::Instance>();
  const bool changesReceiver = program_.functions[method.function].parameters.front().isLent;
  const bool lendsReceiver =
      changesReceiver && typing_[sema::placeRoot(*node.receiver)].as<sema::VariableId>() != nullptr;
  const bool lends = lendsReceiver || std::ranges::any_of(node.arguments, [&](auto* each) {
                       return lentPlace(*each);
                     });
  Lines statements;
  Code receiver = lendsReceiver ? reach(*node.receiver, statements) : write(*node.receiver);
  if (lends && !lendsReceiver) receiver = hold(receiver, statements);
  if (changesReceiver && !lendsReceiver) receiver = "rt::copy(" + receiver + ")";
  const Lines arguments =
      lends ? stageArguments(node.arguments, statements) : writeEach(node.arguments);
  const Code name = located(node.method.span, calleeName(method, node.method.span));
  return after(std::move(statements), receiver + "." + name +
                                          context_.typeArguments(node.typeArguments) + "(" +
                                          join(arguments) + ")");
}

// Each closure has a type of its own in Rust, and its body needs those of its parameters at once.
Code BodyWriter::functionValue(const Expr& expr, const Code& closure) {
  return "rt::function::<" + speller(expr).spellCallable(typeOf(expr)) +
         ">(::std::boxed::Box::new(move " + closure + "))";
}

Code BodyWriter::itemAsValue(const Expr& expr) {
  Lines parameters(program_.types[typeOf(expr)].parameters().size());
  for (Code& parameter : parameters) parameter = temporary();
  return functionValue(expr, "|" + join(parameters) + "| " + callItem(expr, parameters));
}

void BodyWriter::findLentCaptures(syntax::Node node, std::vector<sema::VariableId>& found) const {
  if (std::holds_alternative<const syntax::Item*>(node)) return;
  const auto* expr = std::get_if<const Expr*>(&node);
  const auto* id = expr != nullptr ? typing_[**expr].as<sema::VariableId>() : nullptr;
  if (id != nullptr && typing_.variables[*id].isLent &&
      typing_.variables[*id].closureDepth <= closureDepth_ && std::ranges::count(found, *id) == 0) {
    found.push_back(*id);
  }
  syntax::forEachChild(node, [&](syntax::Node child) { findLentCaptures(child, found); });
}

Code BodyWriter::write(const syntax::ClosureExpr& node, const Expr& expr) {
  // `move` would capture the reference behind a `&mut` binding, so its value is copied first.
  const std::size_t outerCopies = copies_.size();
  std::vector<sema::VariableId> captured = copies_;
  findLentCaptures(node.body, captured);
  Lines statements;
  for (const sema::VariableId id : std::span(captured).subspan(outerCopies)) {
    const Code value = variable(id);
    copies_.push_back(id);
    statements.push_back("let " + variable(id) + " = " + value + ";");
  }

  ++closureDepth_;
  Lines prologue;
  const Code parameters = joinEach(node.parameters, [&](const syntax::Parameter& parameter) {
    const Code pattern = valuePattern(*parameter.pattern, prologue);
    return parameter.type != nullptr ? pattern + ": " + context_.parameterType(parameter) : pattern;
  });
  const Code body =
      node.result != nullptr || !prologue.empty() ? block(*node.body, prologue) : write(*node.body);
  --closureDepth_;
  copies_.resize(outerCopies);
  const Code closure = "|" + parameters + "|" + context_.resultType(node.result) + " " + body;
  return after(std::move(statements), functionValue(expr, closure));
}

}  // namespace sprout::twin
