// Blocks, branches, loops and jumps.
#include <algorithm>
#include <utility>

#include "twin/body_writer.h"
#include "twin/item_writer.h"

namespace sprout::twin {

Code BodyWriter::labelled(syntax::Name label, const Code& code) const {
  return label ? context_.label(label) + ": " + code : code;
}

Code BodyWriter::block(const Expr& body, Lines prologue) {
  const auto* written = body.as<syntax::BlockExpr>();
  if (prologue.empty() && written != nullptr && !written->label) return write(body);
  // Without brackets, an expression that starts with a block would end there.
  prologue.push_back(written != nullptr ? write(body) : "rt::copy(" + write(body) + ")");
  return braces(prologue);
}

Code BodyWriter::write(const syntax::BlockExpr& node, const Expr& /*expr*/) {
  const ir::ModuleId outer = scope_.module;
  if (node.hasItems) scope_.module = context_.items.blockModules.at(&node);
  Lines lines;
  for (const syntax::Stmt& statement : node.statements) {
    if (const auto* let = statement.as<syntax::LetStmt>()) {
      writeLet(*let, lines);
    } else if (const auto* item = statement.as<syntax::ItemStmt>()) {
      ItemWriter(context_, scope_.module).write(*item->item, lines);
    } else {
      lines.push_back(write(*statement.as<syntax::ExprStmt>()->expr) + ";");
    }
  }
  if (node.tail != nullptr) lines.push_back(write(*node.tail));
  scope_.module = outer;
  return labelled(node.label, braces(lines));
}

void BodyWriter::writeLet(const syntax::LetStmt& node, Lines& out) {
  Lines prologue;
  Code code = "let " + valuePattern(*node.pattern, prologue);
  if (node.type != nullptr) {
    const bool isLent = node.value != nullptr && lentPlace(*node.value) != nullptr;
    code += (isLent ? ": &mut " : ": ") + context_.type(*node.type);
  }
  if (node.value != nullptr) code += " = " + write(*node.value);
  if (node.elseBlock != nullptr) code += " else " + write(*node.elseBlock);
  out.push_back(code + ";");
  out.insert(out.end(), prologue.begin(), prologue.end());
}

BodyWriter::Subject BodyWriter::subject(const Expr& expr) {
  Subject subject{.value = write(expr)};
  if (lentPlace(expr) != nullptr) {
    subject.loan = hold(subject.value, subject.statements);
    subject.value = "rt::copy(*" + subject.loan + ")";
  }
  return subject;
}

// `pattern` or `pattern if guard`.
Code BodyWriter::armHead(const Subject& subject, const Pattern& pattern, const Expr* guard,
                         Lines& prologue) {
  Code head = valuePattern(pattern, prologue);
  if (!subject.loan.empty()) borrowParts(pattern, subject.loan, prologue);
  if (guard == nullptr) return head;
  const std::size_t outerCopies = copies_.size();
  for (const sema::VariableId id : sema::variablesOf(typing_, pattern)) copies_.push_back(id);
  head += " if " + write(*guard);
  copies_.resize(outerCopies);
  return head;
}

// What follows `if` or `while`.
Code BodyWriter::conditional(const Subject& subject, const Pattern* pattern, const Expr& body) {
  Lines prologue;
  const Code binding =
      pattern != nullptr ? "let " + armHead(subject, *pattern, nullptr, prologue) + " = " : "";
  return binding + subject.value + " " + block(body, prologue);
}

Code BodyWriter::write(const syntax::IfExpr& node, const Expr& /*expr*/) {
  const Subject condition = subject(*node.condition);
  Code code = "if " + conditional(condition, node.pattern, *node.thenBlock);
  if (node.elseBranch != nullptr) {
    const Lines branch{write(*node.elseBranch)};
    code += " else " + (branch.front().starts_with('(') ? braces(branch) : branch.front());
  }
  return after(condition.statements, code);
}

Code BodyWriter::write(const syntax::MatchExpr& node, const Expr& /*expr*/) {
  Subject matched = subject(*node.subject);
  // Rust would match the place itself, which a guard could then not change.
  if (std::ranges::any_of(node.arms, [](const auto& arm) { return arm.guard != nullptr; }))
    matched.value = "rt::copy(" + matched.value + ")";
  Lines arms;
  for (const syntax::MatchArm& arm : node.arms) {
    const auto writeArm = [&] {
      Lines prologue;
      const Code head = armHead(matched, *arm.pattern, arm.guard, prologue);
      arms.push_back(head + " => " +
                     (prologue.empty() ? write(*arm.value) : block(*arm.value, prologue)) + ",");
    };
    // The arm must borrow from the alternative for which the guard has passed.
    const bool splits = arm.guard != nullptr && !matched.loan.empty();
    splits ? forEachWay(*arm.pattern, writeArm) : writeArm();
  }
  if (context_.hasEmptyEnum || arms.empty()) arms.emplace_back("_ => unreachable!(),");
  return after(matched.statements, "match " + matched.value + " " + braces(arms));
}

Code BodyWriter::write(const syntax::MatchesExpr& node, const Expr& /*expr*/) {
  Lines prologue;
  const Code value = "rt::copy(" + write(*node.subject) + ")";
  return "matches!(" + value + ", " + armHead({}, *node.pattern, node.guard, prologue) + ")";
}

Code BodyWriter::write(const syntax::WhileExpr& node, const Expr& /*expr*/) {
  Subject condition = subject(*node.condition);
  const Code rest = conditional(condition, node.pattern, *node.body);
  if (condition.loan.empty()) return labelled(node.label, "while " + rest);
  condition.statements.push_back("if " + rest + " else { break }");
  return labelled(node.label, "loop " + braces(condition.statements));
}

Code BodyWriter::write(const syntax::LoopExpr& node, const Expr& /*expr*/) {
  return labelled(node.label, "loop " + write(*node.body));
}

// The Rust iterator for what a `for` walks by value.
Code BodyWriter::walk(const syntax::ForExpr& node, const Expr& expr) {
  const auto* next = typing_[expr].as<ir::Instance>();
  if (const auto* range = node.source->as<syntax::RangeExpr>(); range != nullptr && next == nullptr)
    return scalarOperand(*range->low) + (range->inclusive ? "..=" : "..") +
           scalarOperand(*range->high);
  if (next == nullptr) return "rt::walk(" + write(*node.source) + ")";
  const Code method = located(node.source->span, context_.functionName(next->function, expr.span));
  Code source = write(*node.source);
  if (const auto start = typing_.intoIterators.find(expr.id); start != typing_.intoIterators.end())
    source = "(" + source + ")." + context_.functionName(start->second.function, expr.span) + "()";
  return "rt::walk_by_next(" + source + ", |__source| __source." + method + "())";
}

Code BodyWriter::write(const syntax::ForExpr& node, const Expr& expr) {
  Lines prologue;
  Code head;
  const Expr* lent = lentPlace(*node.source);
  if (lent == nullptr || typing_[expr].as<ir::Instance>() != nullptr) {
    head = valuePattern(*node.pattern, prologue) + " in " + walk(node, expr);
  } else if (sema::isMap(program_, typeOf(*lent))) {
    const syntax::PatternList pair = sema::keyAndValue(*node.pattern);
    const Code value = temporary();
    head = tupleOf(Lines{valuePattern(*pair[0], prologue), value}) + " in (" + write(*node.source) +
           ").lent_entries()";
    borrowParts(*pair[1], value, prologue);
  } else {
    const Code element = temporary();
    head = element + " in rt::elements(" + write(*node.source) + ")";
    borrowParts(*node.pattern, element, prologue);
  }
  return labelled(node.label, "for " + head + " " + block(*node.body, prologue));
}

Code BodyWriter::jump(Code keyword, syntax::Name label, const Expr* value) {
  if (label) keyword += " " + context_.label(label);
  return value != nullptr ? keyword + " " + write(*value) : keyword;
}

Code BodyWriter::write(const syntax::BreakExpr& node, const Expr& /*expr*/) {
  return jump("break", node.label, node.value);
}

Code BodyWriter::write(const syntax::ContinueExpr& node, const Expr& /*expr*/) {
  return jump("continue", node.label, nullptr);
}

Code BodyWriter::write(const syntax::ReturnExpr& node, const Expr& /*expr*/) {
  return jump("return", {}, node.value);
}

Code BodyWriter::write(const syntax::TryExpr& node, const Expr& expr) {
  const auto* conversion = typing_[expr].as<ir::Instance>();
  if (conversion == nullptr) return write(*node.operand) + "?";
  const ir::TypeId target = conversion->arguments.front();
  const Code type = speller(expr).spell(target);
  // In Rust, the conversion of any error into `Error` would overlap that of each type into itself.
  const bool isBuiltIn = conversion->function == program_.known(ir::KnownFunction::ToDyn) ||
                         (type == "rt::types::Error" && !context_.hasOwnFrom(target));
  const Code function =
      isBuiltIn ? "<" + type + ">::__of" : "<" + type + " as rt::prelude::From<_>>::from_";
  return write(*node.operand) + ".map_err(" + function + ")?";
}

}  // namespace sprout::twin
