#include "difftest/mutate/rewrites.h"

#include <algorithm>
#include <cctype>
#include <set>

#include <fmt/core.h>
#include <utf8/unchecked.h>

#include "difftest/generate/model/random.h"
#include "frontend/syntax/lex/lexer.h"

namespace sprout::difftest {
namespace {

using namespace syntax;

std::string respelledInteger(const IntegerLiteral& literal, std::string_view written,
                             Random& random) {
  std::string digits =
      fmt::format(fmt::runtime(random.oneOf({"{}", "00{}", "{:#x}", "0x_{:X}", "0o{:o}", "{:#b}"})),
                  literal.magnitude);
  if (random.percent(40))
    digits.insert(digits.size() - (digits.size() > 3 ? random.below(2) : 0), "_");
  return digits.append(written.substr(std::min(written.find_first_of("iu"), written.size())));
}

std::string respelledCharacter(char32_t code, Random& random) {
  if (code < 0x80 && std::isalnum(static_cast<int>(code)) != 0 && random.percent(60))
    return {static_cast<char>(code)};
  const char* escape = code < 0x80 && random.percent(50)
                           ? random.oneOf({"\\x{:02x}", "\\x{:02X}"})
                           : random.oneOf({"\\u{{{:x}}}", "\\u{{{:06X}}}", "\\u{{{:x}_}}"});
  return fmt::format(fmt::runtime(escape), static_cast<std::uint32_t>(code));
}

std::string respelledText(std::string_view value, Random& random) {
  const bool fitsRaw =
      value.find("\"##") == std::string_view::npos && value.find("//") == std::string_view::npos &&
      value.find('\r') == std::string_view::npos && value.find('\0') == std::string_view::npos;
  if (fitsRaw && random.percent(30)) return fmt::format("r##\"{}\"##", value);
  std::string literal = "\"";
  for (const auto* at = value.begin(); at != value.end();) {
    if (random.percent(10)) literal += random.oneOf({"\\\n", "\\\n\t ", "\\\r\n\r\n  "});
    const char32_t code = utf8::unchecked::next(at);
    literal += code == '\n' ? random.oneOf({"\\n", "\\x0a"}) : respelledCharacter(code, random);
  }
  return literal + '"';
}

bool isJump(const Expr& expr) {
  return isOneOf<ReturnExpr, TryExpr, BreakExpr, ContinueExpr>(expr);
}

bool mentions(std::string_view code, std::string_view name) {
  return code.find(name) != std::string_view::npos;
}

}  // namespace

class Rewriter {
 public:
  Rewriter(const std::string& source, std::uint64_t seed) : outline_(source), seed_(seed) {}

  std::string result() const { return edits_.apply(); }

  void respellLiterals() {
    replaceExpressions([&](const ExprSite& site, Random& random) -> std::string {
      const auto* literal = site.expr->as<LiteralExpr>();
      if (literal == nullptr) return {};
      if (const auto* integer = std::get_if<IntegerLiteral>(&literal->value))
        return respelledInteger(*integer, text(site.expr), random);
      if (const auto* character = std::get_if<CharLiteral>(&literal->value))
        return "'" + respelledCharacter(character->value, random) + "'";
      if (const auto* byte = std::get_if<ByteLiteral>(&literal->value))
        return fmt::format("{}u8", byte->value);
      const auto* string = std::get_if<StringLiteral>(&literal->value);
      return string != nullptr ? respelledText(string->value, random) : "";
    });
  }

  void respace() {
    Diagnostics ignored;
    const std::vector<Token> tokens = lex(outline_.document().file(), ignored).tokens;
    for (const Token& token : tokens) {
      if (token.kind == TokenKind::End) break;
      const std::string written = outline_.text(token.span);
      Random random = randomFor(written);
      const char* space = random.oneOf(
          {"", "", "", "", "\t", "\r\n", " /**/", " /* /* \" */ ' // */", " // */ \"\n", " /***/"});
      const bool isRaw = token.kind == TokenKind::Identifier && std::islower(written[0]) != 0 &&
                         !written.starts_with("r#") && written != "dyn" &&
                         (&token)[1].kind != TokenKind::Bang && random.percent(15);
      // With space after its dot, `12.abs()` would start with a float.
      const bool mayEndFloat =
          token.kind == TokenKind::Dot && (&token)[-1].kind == TokenKind::Number;
      edits_.add({{token.span, (isRaw ? "r#" : "") + written + (mayEndFloat ? "" : space)}});
    }
  }

  // A variable takes the name of a function that its own function has no use for.
  void renameVariables() {
    std::set<std::pair<const Item*, std::string>> taken;
    for (const VariableSite& variable : outline_.variables()) {
      Random random = randomFor(outline_.text(variable.pattern->name.span));
      const std::string name = unusedFunctionName(*variable.function, random);
      if (name.empty() || !isPlainlyNamed(variable) ||
          !taken.emplace(variable.function, name).second)
        continue;
      Cut cut = {{variable.pattern->name.span, name}};
      for (const Expr* use : variable.uses) cut.push_back({use->span, name});
      edits_.add(cut);
    }
  }

  // A call reaches its function through an import that hides another function.
  void importUnderOtherNames() {
    replaceExpressions([&](const ExprSite& site, Random& random) -> std::string {
      const auto* call = site.expr->as<CallExpr>();
      if (call == nullptr || !namesRootFunction(*call->callee)) return {};
      const std::string name = unusedFunctionName(*site.function, random);
      if (name.empty()) return {};
      const std::string import = fmt::format("use crate::{} as {};", text(call->callee), name);
      return fmt::format(
          "({{ {} {}{} }})",
          random.percent(50) ? import : "mod detour { pub(crate) " + import + " } use detour::*;",
          name, outline_.text({call->callee->span.end, site.expr->span.end}));
    });
  }

  void moveIntoConstants() {
    replaceExpressions([&](const ExprSite& site, Random&) -> std::string {
      const bool isConstant =
          site.isValue && !site.expr->as<LiteralExpr>() &&
          holdsThroughout(*site.expr, [&](const Expr& part) {
            const ir::TypeId type = outline_.document().typed(part).type;
            const auto* binary = part.as<BinaryExpr>();
            if (binary != nullptr)
              return ir::isScalar(outline_.kindOf(outline_.document().typed(*binary->left).type));
            return type && isOneOf<LiteralExpr, ParenExpr, TupleExpr, ArrayExpr, RepeatExpr,
                                   UnaryExpr, CastExpr, TupleFieldExpr, IndexExpr>(part);
          });
      if (!isConstant || mentions(text(site.expr), "[]")) return {};
      return fmt::format("({{ const MOVED: {} = {}; MOVED }})", outline_.typeName(site.type),
                         text(site.expr));
    });
  }

  void passThroughGenericFunctions() {
    replaceExpressions([&](const ExprSite& site, Random& random) -> std::string {
      if (!isSelfContainedValue(site)) return {};
      return fmt::format(
          fmt::runtime(random.oneOf(
              {"({{ fn through<T>(value: T) -> T {{ value }} through({}) }})",
               "({{ fn through<T, U>(pair: (T, U)) -> U {{ pair.1 }} through((1u8, {})) }})"})),
          text(site.expr));
    });
  }

  void moveIntoClosures() {
    const auto changesNothing = [&](const Expr& part) {
      const sema::TypedNode typed = outline_.document().typed(part);
      const auto* method =
          part.as<MethodCallExpr>() != nullptr ? typed.as<ir::Instance>() : nullptr;
      return !isJump(part) && !isOneOf<AssignExpr, MutExpr>(part) &&
             (method == nullptr ||
              !outline_.document().program().functions[method->function].parameters[0].isLent);
    };
    replaceExpressions([&](const ExprSite& site, Random&) {
      return isSelfContainedValue(site) && holdsThroughout(*site.expr, changesNothing)
                 ? "(|| " + text(site.expr) + ")()"
                 : "";
    });
  }

  // Says with simpler constructs what the frontend would otherwise lower by itself.
  void spellOutControl() {
    replaceExpressions([&](const ExprSite& site, Random&) -> std::string {
      if (const auto* loop = site.expr->as<ForExpr>();
          loop != nullptr && !loop->source->withoutParens().as<MutExpr>()) {
        return fmt::format("{{ let walked_source = {}; {}walked_source {} }}", text(loop->source),
                           outline_.text({site.expr->span.begin, loop->source->span.begin}),
                           text(loop->body));
      }
      if (const auto* branch = site.expr->as<IfExpr>();
          branch != nullptr && (site.isValue || branch->elseBranch != nullptr)) {
        return fmt::format("{{ match {} {{ {} => {}, _ => {} }} }}", text(branch->condition),
                           testOf(branch->pattern), text(branch->thenBlock),
                           branch->elseBranch != nullptr ? text(branch->elseBranch) : "{}");
      }
      if (const auto* loop = site.expr->as<WhileExpr>()) {
        return fmt::format("{}loop {{ match {} {{ {} => {}, _ => break }} }}",
                           loop->label ? outline_.text(loop->label.span) + ": " : "",
                           text(loop->condition), testOf(loop->pattern), text(loop->body));
      }
      const auto* binary = site.expr->as<BinaryExpr>();
      if (binary == nullptr || (binary->op != BinaryOp::And && binary->op != BinaryOp::Or))
        return {};
      return fmt::format(
          fmt::runtime(binary->op == BinaryOp::And ? "(if ({}) {{ {} }} else {{ false }})"
                                                   : "(if ({}) {{ true }} else {{ {} }})"),
          text(binary->left), text(binary->right));
    });
  }

  void addDeadCode() {
    for (const StatementSite& site : outline_.statements()) {
      const std::string written = outline_.text(site.statement->span);
      Random random = randomFor(written);
      if (site.statement->as<ItemStmt>() != nullptr || !random.percent(30)) continue;
      edits_.add({{site.statement->span,
                   fmt::format("{} {{ {} }} {}",
                               random.oneOf(
                                   {"if false", "if std::hint::black_box(false)", "for _ in 0..0"}),
                               written, written)}});
    }
  }

 private:
  std::string text(const Expr* expr) const { return outline_.text(expr->span); }
  std::string testOf(const Pattern* pattern) const {
    return pattern != nullptr ? outline_.text(pattern->span) : "true";
  }

  // A reducer may lay the text out anew, so white space does not count.
  Random randomFor(std::string_view written) const {
    std::uint64_t hash = seed_;
    for (const unsigned char byte : written) hash = byte <= ' ' ? hash : mixHash(hash, byte);
    return Random(hash);
  }

  // Half of the sites get what `replacement` gives, unless that is empty.
  void replaceExpressions(const std::function<std::string(const ExprSite&, Random&)>& replacement) {
    for (const ExprSite& site : outline_.expressions()) {
      Random random = randomFor(text(site.expr));
      if (random.percent(50) || edits_.covers(site.expr->span)) continue;
      if (std::string changed = replacement(site, random); !changed.empty())
        edits_.add({{site.expr->span, std::move(changed)}});
    }
  }

  // A closure takes the types of its parameters from where it stands.
  bool isSelfContainedValue(const ExprSite& site) {
    const ir::TypeKind kind = outline_.kindOf(site.isValue ? site.type : ir::kNever);
    return kind != ir::TypeKind::Never && kind != ir::TypeKind::Function &&
           site.type != ir::kUnit && holdsThroughout(*site.expr, std::not_fn(isOneOf<ClosureExpr>));
  }

  bool namesRootFunction(const Expr& callee) {
    const sema::TypedNode typed = outline_.document().typed(callee);
    const auto* path = callee.as<PathExpr>();
    if (path == nullptr || path->path.single() == nullptr || typed.as<ir::Instance>() == nullptr)
      return false;
    const Span definition =
        outline_.document().program().functions[typed.as<ir::Instance>()->function].span;
    return std::ranges::any_of(outline_.rootFunctions(), [&](const FunctionItem* function) {
      return function->name.span == definition &&
             function->name.symbol == path->path.single()->name.symbol;
    });
  }

  // In `Point { x }` the name is also a field's, and in `A(x) | B(x)` it is declared twice.
  bool isPlainlyNamed(const VariableSite& variable) const {
    const std::string name = outline_.text(variable.pattern->name.span);
    const std::string function = outline_.text(variable.function->span);
    std::size_t count = 0;
    const auto isInName = [&](std::size_t at) {
      return std::isalnum(static_cast<unsigned char>(function[at])) != 0 || function[at] == '_';
    };
    for (std::size_t at = 1; (at = function.find(name, at)) != std::string::npos; at += name.size())
      count += isInName(at - 1) || isInName(at + name.size()) ? 0 : 1;
    return count == variable.uses.size() + 1;
  }

  std::string unusedFunctionName(const Item& function, Random& random) const {
    const std::string name = random.percent(50)
                                 ? random.oneOf({"swap", "replace", "main"})
                                 : outline_.text(random.pick(outline_.rootFunctions())->name.span);
    return mentions(outline_.text(function.span), name) ? "" : name;
  }

  Outline outline_;
  EditSet edits_ = outline_.newEdits();
  std::uint64_t seed_;
};

std::span<const Rewrite> allRewrites() {
  static constexpr Rewrite kRewrites[] = {
      {"literals", &Rewriter::respellLiterals, false},
      {"white space", &Rewriter::respace, false},
      {"variable names", &Rewriter::renameVariables, true},
      {"imports", &Rewriter::importUnderOtherNames, true},
      {"constants", &Rewriter::moveIntoConstants, true},
      {"generic functions", &Rewriter::passThroughGenericFunctions, true, true},
      {"closures", &Rewriter::moveIntoClosures, true, true},
      {"control", &Rewriter::spellOutControl, true},
      {"dead code", &Rewriter::addDeadCode, true},
  };
  return kRewrites;
}

std::string rewritten(const std::string& source, const Rewrite& rewrite, std::uint64_t seed) {
  Rewriter rewriter(source, seed);
  (rewriter.*rewrite.apply)();
  return rewriter.result();
}

}  // namespace sprout::difftest
