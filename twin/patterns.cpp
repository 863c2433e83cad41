// Patterns. They stay as they are, with a `&` in front of what lies behind a pointer.
#include "frontend/base/support/internal_error.h"
#include "twin/body_writer.h"
#include "twin/constant_patterns.h"

namespace sprout::twin {

// Writes a pattern that binds values or, if `lends`, one that binds the parts of a `&mut`. That one
// stops at each array and box, which must be unshared, and goes on in a statement of its own.
class BodyWriter::PatternWriter {
 public:
  PatternWriter(BodyWriter& body, bool lends, Lines& following)
      : body_(body), context_(body.context_), lends_(lends), following_(following) {}

  Code write(const Pattern& pattern) {
    if (lends_ && !sema::isRest(pattern) && !body_.binds(pattern)) return "_";
    const auto* constant = body_.typing_[pattern].as<ir::ConstantId>();
    const ir::TypeId type = body_.typing_[pattern].type;
    if (constant != nullptr && !ir::isScalar(context_.program.types.kind(type)))
      return writeConstantPattern(context_, body_.scope_, *constant, type, pattern.span);
    if (constant != nullptr && context_.isLazy(*constant))
      context_.refuse(pattern.span, "Rust cannot compute the constant in a pattern");
    const Code code =
        std::visit([&](const auto& node) { return write(node, pattern); }, pattern.node);
    return code + context_.marker(body_.typing_[pattern].as<sema::VariantId>());
  }

  static Code binding(const Code& pattern, const Code& loan) {
    return "let " + pattern + " = " + loan + " else { unreachable!() };";
  }

 private:
  // rustc goes through every combination of the alternatives in a pattern.
  static constexpr std::size_t kMaxCombinations = 100'000;

  static Code write(const syntax::ErrorPattern& /*node*/, const Pattern& /*pattern*/) {
    internalError("a checked pattern has an error");
  }
  static Code write(const syntax::WildcardPattern& /*node*/, const Pattern& /*pattern*/) {
    return "_";
  }
  static Code write(const syntax::RestPattern& /*node*/, const Pattern& /*pattern*/) {
    return "..";
  }

  Code write(const syntax::NamePattern& node, const Pattern& pattern) {
    Code name = context_.name(node.name);
    if (sema::isRest(pattern)) {
      if (node.isMut) following_.push_back("let mut " + name + " = " + name + ";");
      return "ref " + name + " @ ..";
    }
    if (node.isMut && !lends_) name = "mut " + name;
    return node.subpattern != nullptr ? name + " @ " + write(*node.subpattern) : name;
  }

  Code write(const syntax::LiteralPattern& node, const Pattern& pattern) const {
    return body_.literal(node.value, pattern.span, body_.typing_[pattern].type);
  }

  Code write(const syntax::RangePattern& node, const Pattern& /*pattern*/) {
    const auto end = [&](const Pattern* bound) { return bound != nullptr ? write(*bound) : ""; };
    return "(" + end(node.low) + (node.inclusive ? "..=" : "..") + end(node.high) + ")";
  }

  Code write(const syntax::PathPattern& node, const Pattern& /*pattern*/) const {
    return context_.path(node.path);
  }

  Code write(const syntax::TupleStructPattern& node, const Pattern& pattern) {
    const sema::VariantId variant = *body_.typing_[pattern].as<sema::VariantId>();
    const std::size_t count =
        context_.program.data[variant.data].variants[variant.index].fields.size();
    Lines parts;
    std::uint32_t index = 0;
    for (const Pattern* element : node.elements) {
      const bool isRest = sema::isRest(*element);
      parts.push_back(isRest ? ".." : field(variant, index, *element));
      index += isRest ? count + 1 - node.elements.size() : 1;
    }
    return context_.path(node.path) + "(" + join(parts) + ")";
  }

  Code write(const syntax::StructPattern& node, const Pattern& pattern) {
    const sema::VariantId variant = *body_.typing_[pattern].as<sema::VariantId>();
    Lines parts;
    for (const syntax::FieldPattern& each : node.fields) {
      const std::uint32_t index = *sema::findField(context_.items, variant, each.name.symbol);
      parts.push_back(context_.name(each.name) + ": " + field(variant, index, *each.pattern));
    }
    if (node.hasRest) parts.emplace_back("..");
    return context_.path(node.path) + " { " + join(parts) + " }";
  }

  Code write(const syntax::ParenPattern& node, const Pattern& /*pattern*/) {
    return "(" + write(*node.inner) + ")";
  }

  Code write(const syntax::TuplePattern& node, const Pattern& /*pattern*/) {
    return tupleOf(writeEach(node.elements));
  }

  Code write(const syntax::ArrayPattern& node, const Pattern& /*pattern*/) {
    if (!lends_) return "&[" + join(writeEach(node.elements)) + "]";
    Code array = body_.temporary();
    // The statements for the elements need this one first.
    const std::size_t slot = following_.size();
    following_.emplace_back();
    const Code elements = "[" + join(writeEach(node.elements)) + "]";
    following_[slot] = binding(elements, "rt::elements(" + array + ")");
    return array;
  }

  Code write(const syntax::OrPattern& node, const Pattern& pattern) {
    if (const auto chosen = body_.chosen_.find(pattern.id); chosen != body_.chosen_.end())
      return write(*chosen->second);
    const std::size_t before = combinations_;
    std::size_t own = 0;
    Lines alternatives;
    for (const Pattern* alternative : node.alternatives) {
      combinations_ = 1;
      alternatives.push_back(write(*alternative));
      own += combinations_;
    }
    combinations_ = before * own;
    if (combinations_ > kMaxCombinations)
      context_.refuse(pattern.span,
                      "a pattern has too many combinations of alternatives for rustc");
    return "(" + join(alternatives, " | ") + ")";
  }

  Lines writeEach(syntax::PatternList patterns) {
    Lines parts;
    for (const Pattern* pattern : patterns) parts.push_back(write(*pattern));
    return parts;
  }

  Code field(sema::VariantId variant, std::uint32_t index, const Pattern& pattern) {
    if (!context_.isBoxed(variant, index)) return write(pattern);
    if (!lends_) return "rt::Boxed(&(" + write(pattern) + "), _)";
    Code box = body_.temporary();
    body_.borrowParts(pattern, box + ".unshare()", following_);
    return box;
  }

  BodyWriter& body_;
  Context& context_;
  bool lends_;
  Lines& following_;
  std::size_t combinations_ = 1;
};

Code BodyWriter::valuePattern(const Pattern& pattern, Lines& prologue) {
  return PatternWriter(*this, false, prologue).write(pattern);
}

void BodyWriter::borrowParts(const Pattern& pattern, const Code& loan, Lines& out) {
  if (!binds(pattern)) return;
  if (firstOpenChoice(pattern) == nullptr) {
    Lines following;
    const Code parts = PatternWriter(*this, true, following).write(pattern);
    out.push_back(PatternWriter::binding(parts, loan));
    out.insert(out.end(), following.begin(), following.end());
    return;
  }
  Lines names;
  for (const sema::VariableId id : sema::variablesOf(typing_, pattern))
    names.push_back(context_.name(typing_.variables[id].name));
  Lines arms;
  forEachWay(pattern, [&] {
    Lines statements;
    const Code head = valuePattern(pattern, statements);
    borrowParts(pattern, loan, statements);
    statements.push_back(tupleOf(names));
    arms.push_back(head + " => " + braces(statements) + ",");
  });
  arms.emplace_back("_ => unreachable!(),");
  out.push_back("let " + tupleOf(names) + " = match rt::copy(*" + loan + ") " + braces(arms) + ";");
}

const syntax::Pattern* BodyWriter::firstOpenChoice(const Pattern& pattern) const {
  if (pattern.as<syntax::OrPattern>() != nullptr && binds(pattern)) {
    const auto chosen = chosen_.find(pattern.id);
    return chosen != chosen_.end() ? firstOpenChoice(*chosen->second) : &pattern;
  }
  const Pattern* found = nullptr;
  syntax::forEachChild(&pattern, [&](syntax::Node child) {
    const auto* part = std::get_if<const Pattern*>(&child);
    if (part != nullptr && found == nullptr) found = firstOpenChoice(**part);
  });
  return found;
}

void BodyWriter::forEachWay(const Pattern& pattern, const std::function<void()>& visit) {
  constexpr std::uint32_t kMaxWays = 10'000;
  const Pattern* choice = firstOpenChoice(pattern);
  if (choice == nullptr) return visit();
  for (const Pattern* alternative : choice->as<syntax::OrPattern>()->alternatives) {
    if (++waysWritten_ > kMaxWays)
      context_.refuse(pattern.span, "patterns under `&mut` have too many alternatives");
    chosen_[choice->id] = alternative;
    forEachWay(pattern, visit);
  }
  chosen_.erase(choice->id);
}

}  // namespace sprout::twin
