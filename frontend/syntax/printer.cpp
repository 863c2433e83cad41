// The text of `--emit ast`: a line for each node, with its children indented below it.

#include "frontend/syntax/printer.h"

#include <algorithm>

#include "frontend/base/source/utf8.h"
#include "frontend/base/support/overloaded.h"
#include "frontend/syntax/lex/literals.h"

namespace sprout::syntax {
namespace {

template <class Range, class Describe>
std::string joined(const Range& parts, std::string_view separator, Describe describe) {
  std::string text;
  std::string_view before;
  for (const auto& part : parts) {
    text += std::exchange(before, separator);
    text += describe(part);
  }
  return text;
}

std::string_view when(bool condition, std::string_view text) { return condition ? text : ""; }

std::string describeLiteral(const Literal& literal) {
  return std::visit(
      Overloaded{
          [](const IntegerLiteral& n) {
            const std::string digits = n.overflowed ? "too large " : std::to_string(n.magnitude);
            return digits + std::string(spelling(n.suffix));
          },
          [](const FloatLiteral& n) { return fmt::format("{}{}", n.digits, spelling(n.suffix)); },
          [](BoolLiteral n) { return fmt::format("{}", n.value); },
          [](CharLiteral n) {
            std::string text;
            appendCharacter(text, n.value);
            return fmt::format("char {:?}", text);
          },
          [](ByteLiteral n) { return fmt::format("byte {}", n.value); },
          [](const StringLiteral& n) { return fmt::format("{:?}", n.value); },
          [](const ByteStringLiteral& n) { return fmt::format("bytes {:?}", n.value); },
      },
      literal);
}

std::string describeCount(std::string_view prefix, FormatCount count) {
  if (count.source == FormatCount::Source::None) return "";
  return fmt::format("{}{}{}", prefix, count.value,
                     when(count.source == FormatCount::Source::Argument, "$"));
}

std::string describePiece(const FormatPiece& piece) {
  const auto* hole = std::get_if<FormatHole>(&piece);
  if (hole == nullptr) return fmt::format("{:?}", std::get<std::string_view>(piece));
  std::string options;
  if (hole->align != FormatAlign::Default) {
    appendCharacter(options, hole->fill);
    options += " <^>"[static_cast<int>(hole->align)];
  }
  options += fmt::format("{}{}{}{}{}", when(hole->plus, "+"), when(hole->alternate, "#"),
                         when(hole->zero, "0"), describeCount("", hole->width),
                         describeCount(".", hole->precision));
  if (hole->kind != FormatKind::Display) options += kFormatKindMarks[static_cast<int>(hole->kind)];
  return fmt::format("{{{}{}{}}}", hole->argument, when(!options.empty(), ":"), options);
}

template <class Range>
std::string describeRange(const Range& range) {
  return fmt::format("{}..{}{}", when(range.low, "_"), when(range.inclusive, "="),
                     when(range.high, "_"));
}

std::string_view describeVisibility(Visibility visibility) {
  constexpr std::string_view kTexts[] = {"", "pub(super) ", "pub(crate) ", "pub "};
  return kTexts[static_cast<int>(visibility)];
}

// The line of a node: its kind and all that is not a child. A `_` stands for a child.
class NodeDescriber {
 public:
  using Text = std::string;

  explicit NodeDescriber(const SymbolTable& symbols) : symbols_(symbols) {}

  Text operator()(ErrorType) const { return "ErrorType"; }
  Text operator()(const ImplTraitType& n) const { return "ImplTrait" + bounds(n.bounds); }
  Text operator()(InferType) const { return "InferType"; }
  Text operator()(NeverType) const { return "NeverType"; }
  Text operator()(const PathType& n) const { return "PathType " + of(n.path); }
  Text operator()(const ParenType&) const { return "ParenType"; }
  Text operator()(const TupleType&) const { return "TupleType"; }
  Text operator()(const DynType& n) const { return "DynType " + of(n.trait); }
  Text operator()(const ArrayType&) const { return "ArrayType"; }
  Text operator()(const FunctionType& n) const { return "FunctionType " + signature(n); }

  Text operator()(ErrorPattern) const { return "ErrorPattern"; }
  Text operator()(WildcardPattern) const { return "WildcardPattern"; }
  Text operator()(RestPattern) const { return "RestPattern"; }
  Text operator()(const NamePattern& n) const {
    return fmt::format("NamePattern {}{}", when(n.isMut, "mut "), of(n.name));
  }
  Text operator()(const LiteralPattern& n) const {
    return fmt::format("LiteralPattern {}{}", when(n.negated, "-"), describeLiteral(n.value));
  }
  Text operator()(const RangePattern& n) const { return "RangePattern " + describeRange(n); }
  Text operator()(const PathPattern& n) const { return "PathPattern " + of(n.path); }
  Text operator()(const TupleStructPattern& n) const { return "TupleStructPattern " + of(n.path); }
  Text operator()(const StructPattern& n) const {
    return "StructPattern " + of(n.path) + fieldNames(n.fields, n.hasRest);
  }
  Text operator()(const ParenPattern&) const { return "ParenPattern"; }
  Text operator()(const TuplePattern&) const { return "TuplePattern"; }
  Text operator()(const ArrayPattern&) const { return "ArrayPattern"; }
  Text operator()(const OrPattern&) const { return "OrPattern"; }

  Text operator()(ErrorExpr) const { return "Error"; }
  Text operator()(const LiteralExpr& n) const { return "Literal " + describeLiteral(n.value); }
  Text operator()(const PathExpr& n) const { return "Path " + of(n.path); }
  Text operator()(WildcardExpr) const { return "Wildcard"; }
  Text operator()(const ParenExpr&) const { return "Paren"; }
  Text operator()(const TupleExpr&) const { return "Tuple"; }
  Text operator()(const ArrayExpr&) const { return "Array"; }
  Text operator()(const RepeatExpr&) const { return "Repeat"; }
  Text operator()(const StructExpr& n) const {
    return "Struct " + of(*n.path) + fieldNames(n.fields, n.base != nullptr);
  }
  Text operator()(const UnaryExpr& n) const { return fmt::format("Unary {}", spelling(n.op)); }
  Text operator()(const MutExpr&) const { return "Mut"; }
  Text operator()(const BinaryExpr& n) const { return fmt::format("Binary {}", spelling(n.op)); }
  Text operator()(const AssignExpr& n) const {
    return fmt::format("Assign {}=", n.op ? spelling(*n.op) : "");
  }
  Text operator()(const RangeExpr& n) const { return "Range " + describeRange(n); }
  Text operator()(const CastExpr&) const { return "Cast"; }
  Text operator()(const CallExpr&) const { return "Call"; }
  Text operator()(const MethodCallExpr& n) const { return "MethodCall " + of(n.method); }
  Text operator()(const FieldExpr& n) const { return "Field " + of(n.field); }
  Text operator()(const TupleFieldExpr& n) const { return fmt::format("Field {}", n.index); }
  Text operator()(const IndexExpr&) const { return "Index"; }
  Text operator()(const TryExpr&) const { return "Try"; }
  Text operator()(const ClosureExpr& n) const { return "Closure " + signature(n); }
  Text operator()(const BlockExpr& n) const { return "Block" + after(" ", n.label); }
  Text operator()(const IfExpr&) const { return "If"; }
  Text operator()(const MatchExpr&) const { return "Match"; }
  Text operator()(const WhileExpr& n) const { return "While" + after(" ", n.label); }
  Text operator()(const LoopExpr& n) const { return "Loop" + after(" ", n.label); }
  Text operator()(const ForExpr& n) const { return "For" + after(" ", n.label); }
  Text operator()(const BreakExpr& n) const { return "Break" + after(" ", n.label); }
  Text operator()(const ContinueExpr& n) const { return "Continue" + after(" ", n.label); }
  Text operator()(const ReturnExpr&) const { return "Return"; }
  Text operator()(const MacroExpr& n) const {
    const Text format = n.format ? " " + joined(n.format->pieces, " ", describePiece) : "";
    return fmt::format("Macro {}!{}", spelling(n.kind), format);
  }
  Text operator()(const MatchesExpr&) const { return "Matches"; }

  Text operator()(ErrorStmt) const { return "ErrorStatement"; }
  Text operator()(const LetStmt&) const { return "Let"; }
  Text operator()(const ExprStmt& n) const { return n.hasSemicolon ? "Statement ;" : "Statement"; }
  Text operator()(const ItemStmt&) const { return "ItemStatement"; }

  Text operator()(const ErrorItem& n) const { return "ErrorItem" + after(" ", n.name); }
  Text operator()(const FunctionItem& n) const {
    constexpr std::string_view kReceivers[] = {"", " self ", " mut self ", " &mut self "};
    return fmt::format("Function {}{}{}{}{}", of(n.name), of(n.generics),
                       kReceivers[static_cast<int>(n.receiver.kind)], signature(n),
                       after(" where ", n.generics.predicates));
  }
  Text operator()(const StructItem& n) const {
    return "StructItem " + of(n.name) + of(n.generics) + after(" where ", n.generics.predicates) +
           of(n.fields);
  }
  Text operator()(const EnumItem& n) const {
    return "Enum " + of(n.name) + of(n.generics) + after(" where ", n.generics.predicates) +
           enclosed(" { ", n.variants, " }");
  }
  Text operator()(const AliasItem& n) const {
    return "Alias " + of(n.name) + of(n.generics) + bounds(n.bounds);
  }
  Text operator()(const ConstItem& n) const { return "Const " + of(n.name); }
  Text operator()(const TraitItem& n) const {
    return "Trait " + of(n.name) + of(n.generics) + bounds(n.supertraits) +
           after(" where ", n.generics.predicates);
  }
  Text operator()(const ImplItem& n) const {
    return fmt::format("Impl{} {}_{}", of(n.generics), n.trait ? of(*n.trait) + " for " : "",
                       after(" where ", n.generics.predicates));
  }
  Text operator()(const ModuleItem& n) const {
    return fmt::format("Module {}{}", of(n.name), when(!n.isInline, ";"));
  }
  Text operator()(const UseItem& n) const { return "Use " + of(n.tree); }
  Text operator()(const ExternItem&) const { return "Extern"; }

  Text prefixOf(const Item& item) const {
    return enclosed("#[", item.attributes, "] ") + Text(describeVisibility(item.visibility));
  }

 private:
  template <class T>
  Text list(std::span<const T> parts, std::string_view separator = ", ") const {
    return joined(parts, separator, [&](const T& part) { return of(part); });
  }
  template <class T>
  Text enclosed(const char* open, std::span<const T> parts, const char* close) const {
    return parts.empty() ? "" : open + list(parts) + close;
  }
  template <class T>
  Text after(const char* prefix, std::span<const T> parts) const {
    return enclosed(prefix, parts, "");
  }
  Text after(const char* prefix, Name name) const { return name ? prefix + of(name) : ""; }
  Text bounds(std::span<const Bound> all) const {
    return all.empty() ? "" : ": " + list(all, " + ");
  }
  template <class Callable>
  Text signature(const Callable& callable) const {
    return fmt::format("({}){}", list(callable.parameters), when(callable.result, " -> _"));
  }
  template <class T>
  Text fieldNames(std::span<const T> fields, bool hasRest) const {
    const Text names = joined(fields, ", ", [&](const T& field) { return of(field.name); });
    return fmt::format(" {{ {}{} }}", names, when(hasRest, " .."));
  }

  Text of(Name name) const { return Text(symbols_.text(name.symbol)); }
  Text of(const Type*) const { return "_"; }
  Text of(const PathSegment& n) const {
    if (n.bindings.empty()) return of(n.name) + enclosed("<", n.arguments, ">");
    return of(n.name) + "<" + enclosed("", n.arguments, ", ") + list(n.bindings) + ">";
  }
  Text of(const TypeBinding& n) const { return of(n.name) + " = _"; }
  Text of(const Path& n) const {
    if (n.qualified == nullptr) return list(n.segments, "::");
    const Path* trait = n.qualified->trait;
    return fmt::format("<_{}>::{}", trait ? " as " + of(*trait) : "", list(n.segments, "::"));
  }
  Text of(const Parameter& n) const { return n.byMut ? "&mut _" : "_"; }
  Text of(const Attribute& n) const {
    const Text value = n.value ? " = " + describeLiteral(*n.value) : "";
    return of(n.name) + (n.argument ? "(" + of(n.argument) + value + ")" : value);
  }
  Text of(const Bound& n) const { return (n.relaxed ? "?" : "") + of(n.trait); }
  Text of(const TypeParameter& n) const {
    return of(n.name) + bounds(n.bounds) + (n.defaultType != nullptr ? " = _" : "");
  }
  Text of(const WherePredicate& n) const { return "_" + bounds(n.bounds); }
  Text of(const Generics& n) const { return enclosed("<", n.parameters, ">"); }
  Text of(const Field& n) const {
    return Text(describeVisibility(n.visibility)) + (n.name ? of(n.name) + ": _" : "_");
  }
  Text of(const Fields& n) const {
    if (n.shape == FieldShape::Unit) return "";
    return n.shape == FieldShape::Tuple ? "(" + list(n.list) + ")" : " { " + list(n.list) + " }";
  }
  Text of(const Variant& n) const { return of(n.name) + of(n.fields); }
  Text of(const UseTree& n) const {
    const Text path = list(n.path, "::");
    if (n.kind == UseKind::Single) return path + after(" as ", n.alias);
    const Text rest = n.kind == UseKind::Glob ? "*" : "{" + list(n.children()) + "}";
    return path.empty() ? rest : path + "::" + rest;
  }

  const SymbolTable& symbols_;
};

void printNode(Node node, std::size_t depth, const NodeDescriber& describer, std::string& out) {
  // Past this depth a number takes the place of more spaces, so that a long chain prints in
  // linear space.
  constexpr std::size_t kDeepestIndent = 40;
  out.append(2 * std::min(depth, kDeepestIndent), ' ');
  if (depth > kDeepestIndent) out += fmt::format("[{}] ", depth);
  if (const auto* item = std::get_if<const Item*>(&node)) out += describer.prefixOf(**item);
  out += std::visit([&](const auto* family) { return std::visit(describer, family->node); }, node);
  out += '\n';
  forEachChild(node, [&](Node child) { printNode(child, depth + 1, describer, out); });
}

}  // namespace

std::string printTree(ItemList items, const SymbolTable& symbols) {
  std::string out;
  for (const Item* item : items) printNode(item, 0, NodeDescriber(symbols), out);
  return out;
}

}  // namespace sprout::syntax
