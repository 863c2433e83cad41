#include "frontend/ir/printer.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include <fmt/core.h>

#include "frontend/ir/places.h"

namespace sprout::ir {
namespace {

constexpr std::string_view kOperatorSpellings[] = {
    "+",  "-",  "*",  "/",  "%",  "&", "|",  "^", "<<", ">>",
    "+%", "-%", "*%", "==", "!=", "<", "<=", ">", ">="};

std::string_view spellingOf(BinaryOp op) {
  return kOperatorSpellings[static_cast<std::size_t>(op)];
}

class FunctionPrinter {
 public:
  FunctionPrinter(const Program& program, const Body& body, std::string& out,
                  const Retains& retains)
      : program_(program), body_(body), out_(out), retains_(retains) {}

  void function(std::string_view name) {
    put("fn ", name, "(");
    list(body_.parameters, [this](LocalId local) { declare(local); });
    put(")");
    if (!body_.captures.empty()) {
      put(" captures (");
      list(body_.captures, [this](LocalId local) { declare(local); });
      put(")");
    }
    put(" -> ", body_.root->type, " ");
    braced(*body_.root);
    put("\n");
  }

 private:
  // Keeps the text of a deep tree in proportion to the tree.
  static constexpr std::size_t kDeepestIndent = 40;

  void put(const auto&... parts) { (print(parts), ...); }

  void list(const auto& items, auto each, std::string_view separator = ", ") {
    bool isFirst = true;
    for (const auto& item : items) {
      if (!std::exchange(isFirst, false)) put(separator);
      each(item);
    }
  }

  template <class Item>
  void print(std::span<Item> items) {
    list(items, [&](const auto& item) { print(item); });
  }
  void print(std::string_view text) { out_ += text; }
  void print(std::uint32_t number) { out_ += std::to_string(number); }
  void print(Symbol name) { out_ += name ? program_.symbols.text(name) : ""; }
  void print(TypeId type) { out_ += typeName(program_, type); }
  void print(LabelId label) { put("'", label.index); }
  void print(LocalId local) { put(body_.locals[local].name, "%", local.index); }
  void print(const Expr* expr) {
    if (retains_.values.contains(expr)) put("retain ");
    std::visit([&](const auto& node) { write(*expr, node); }, expr->node);
  }
  void print(const Pattern* pattern) {
    std::visit([&](const auto& node) { write(*pattern, node); }, pattern->node);
  }

  void print(FunctionId id) {
    const Function& function = program_.functions[id];
    if (function.kind == FunctionKind::Closure) return put("closure.", id.index);
    if (function.trait) put(program_.traits[function.trait].name, "::");
    if (function.impl) put("<", program_.impls[function.impl].self, ">::");
    put(function.name);
  }

  void declare(LocalId id) {
    const Local& local = body_.locals[id];
    if (retains_.bindings.contains(id)) put("retain ");
    put(local.storage == Storage::Borrowed ? "borrowed " : "", id, ": ");
    put(local.storage == Storage::Lent ? "&mut " : "", local.type);
  }

  void typeArguments(TypeList types) {
    if (!types.empty()) put("::<", types, ">");
  }

  void newLine() {
    out_ += '\n';
    out_.append(2 * std::min(indent_, kDeepestIndent), ' ');
  }

  void braced(Expr& expr) { expr.is<Block>() ? print(&expr) : write(expr, Block{.result = &expr}); }

  void operand(const Expr* expr) {
    const bool isInfix = expr->is<Binary>() || expr->is<Cast>() || expr->is<Unary>();
    put(isInfix ? "(" : "", expr, isInfix ? ")" : "");
  }

  void scalar(TypeId type, std::uint64_t bits) {
    const TypeKind kind = program_.types.kind(type);
    const auto end = std::back_inserter(out_);
    if (kind == TypeKind::Bool) return put(bits != 0 ? "true" : "false");
    if (kind == TypeKind::Char) {
      fmt::format_to(end, "'\\u{{{:x}}}'", bits);
    } else if (kind == TypeKind::F64) {
      fmt::format_to(end, "{}f64", std::bit_cast<double>(bits));
    } else if (kind == TypeKind::F32) {
      fmt::format_to(end, "{}f32", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    } else {
      put(isSigned(kind) ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits));
      if (type != kI64) put(type);
    }
  }

  void text(std::string_view bytes) {
    out_ += '"';
    for (const char byte : bytes) {
      if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
        out_ += byte;
      } else {
        fmt::format_to(std::back_inserter(out_), "\\x{:02x}", static_cast<std::uint8_t>(byte));
      }
    }
    out_ += '"';
  }

  void constructor(TypeId type, std::uint32_t variant, const auto& fields) {
    if (program_.types.kind(type) != TypeKind::Data) {
      return put("(", fields, fields.size() == 1 ? ",)" : ")");
    }
    const Data& data = program_.data[program_.types[type].data()];
    put(type);
    if (data.isEnum) put("::", data.variants[variant].name);
    if (!fields.empty()) put("(", fields, ")");
  }

  void write(const Expr& expr, const Scalar& node) { scalar(expr.type, node.bits); }
  void write(const Expr& /*expr*/, const Text& node) { text(node.bytes); }
  void write(const Expr& /*expr*/, const ConstantUse& node) {
    put(program_.constants[node.constant].name);
  }
  void write(const Expr& /*expr*/, const Read& node) { put(node.moves ? "move " : "", node.local); }

  void write(const Expr& /*expr*/, const Field& node) {
    operand(node.base);
    const Type owner = program_.types[node.base->type];
    const Symbol name = owner.kind == TypeKind::Data
                            ? program_.data[owner.data()].variants[0].fields[node.index].name
                            : Symbol();
    name ? put(".", name) : put(".", node.index);
  }

  void write(const Expr& /*expr*/, const Index& node) {
    operand(node.base);
    put(node.checked ? "[" : "[unchecked ", node.index, "]");
  }

  void write(const Expr& /*expr*/, const Lend& node) { put("&mut ", node.place); }
  void write(const Expr& /*expr*/, const Take& node) { put("take ", node.place); }
  void write(const Expr& expr, const Construct& node) {
    constructor(expr.type, node.variant, node.fields);
  }
  void write(const Expr& /*expr*/, const ArrayLiteral& node) { put("[", node.elements, "]"); }

  void write(const Expr& /*expr*/, const Closure& node) {
    put(node.function);
    typeArguments(node.typeArguments);
    put(" capturing (", node.captures, ")");
  }

  void write(const Expr& expr, const MakeDyn& node) {
    operand(node.value);
    put(" as ", expr.type, " #", node.number);
  }

  void write(const Expr& /*expr*/, const Unary& node) {
    put(node.op == UnaryOp::Negate ? "-" : "!");
    operand(node.operand);
  }

  void write(const Expr& /*expr*/, const Binary& node) {
    operand(node.left);
    put(" ", spellingOf(node.op), " ");
    operand(node.right);
  }

  void write(const Expr& expr, const Cast& node) {
    operand(node.operand);
    put(" as ", expr.type);
  }

  void write(const Expr& /*expr*/, const Call& node) {
    put(node.function);
    typeArguments(node.typeArguments);
    put("(", node.arguments, ")");
  }

  void write(const Expr& /*expr*/, const ValueCall& node) {
    put("(", node.callee, ")(", node.arguments, ")");
  }

  void write(const Expr& /*expr*/, const DynCall& node) {
    put("dyn.", node.slot, "(", node.arguments, ")");
  }

  void write(const Expr& /*expr*/, const IntrinsicCall& node) {
    put("#", describe(node.intrinsic).name);
    typeArguments(node.typeArguments);
    put("(", node.arguments, ")");
  }

  void write(const Expr& /*expr*/, const Block& node) {
    put("{");
    ++indent_;
    for (const Expr* statement : node.statements) {
      newLine();
      put(statement, ";");
    }
    if (node.result != nullptr) {
      newLine();
      put(node.result);
    }
    --indent_;
    newLine();
    put("}");
  }

  void write(const Expr& /*expr*/, const Let& node) {
    put("let ");
    declare(node.local);
    put(" = ", node.value);
  }

  void write(const Expr& /*expr*/, const Assign& node) {
    put(node.initialises ? "init " : "", node.place, " = ", node.value);
  }
  void write(const Expr& /*expr*/, const Update& node) {
    put(node.place, " ", spellingOf(node.op), "= ", node.value);
  }

  void write(const Expr& /*expr*/, const If& node) {
    put("if ", node.condition, " ");
    braced(*node.then);
    if (isUnit(*node.otherwise)) return;
    put(" else ");
    node.otherwise->is<If>() ? print(node.otherwise) : braced(*node.otherwise);
  }

  void write(const Expr& /*expr*/, const Match& node) {
    put("match ", node.subject, " {");
    ++indent_;
    for (const Arm& arm : node.arms) {
      newLine();
      put(arm.pattern);
      if (arm.guard != nullptr) put(" if ", arm.guard);
      if (!arm.dying.empty()) put(" release ", arm.dying);
      put(" => ", arm.body, ",");
    }
    --indent_;
    newLine();
    put("}");
  }

  void write(const Expr& /*expr*/, const Labelled& node) { put(node.label, ": ", node.body); }

  void write(const Expr& /*expr*/, const Loop& node) {
    put("loop ");
    braced(*node.body);
  }

  void write(const Expr& /*expr*/, const CountedLoop& node) {
    put("for ", node.counter, " in ", node.start, node.inclusive ? "..=" : "..", node.end, " ");
    braced(*node.body);
  }

  void write(const Expr& /*expr*/, const Break& node) {
    put("break ", node.label);
    if (!isUnit(*node.value)) put(" ", node.value);
  }
  void write(const Expr& /*expr*/, const Return& node) { put("return ", node.value); }
  void write(const Expr& /*expr*/, const Unreachable& /*node*/) { put("unreachable"); }
  void write(const Expr& /*expr*/, const Drop& node) { put("release ", node.locals); }

  void write(const Pattern& /*pattern*/, const WildcardPattern& /*node*/) { put("_"); }

  void write(const Pattern& /*pattern*/, const BindingPattern& node) {
    declare(node.local);
    if (node.inner != nullptr) put(" @ ", node.inner);
  }

  void write(const Pattern& pattern, const RangePattern& node) {
    scalar(pattern.type, node.low);
    if (node.high == node.low) return;
    put("..=");
    scalar(pattern.type, node.high);
  }

  void write(const Pattern& /*pattern*/, const TextPattern& node) { text(node.bytes); }
  void write(const Pattern& pattern, const VariantPattern& node) {
    constructor(pattern.type, node.variant, node.fields);
  }

  void write(const Pattern& /*pattern*/, const ArrayPattern& node) {
    const PatternList front = node.elements.first(node.frontCount);
    const PatternList back = node.elements.subspan(node.frontCount);
    put("[", front);
    if (node.rest != nullptr) put(front.empty() ? "" : ", ", node.rest, " @ ..");
    put(back.empty() ? "" : ", ", back, "]");
  }

  void write(const Pattern& /*pattern*/, const OrPattern& node) {
    put("(");
    list(node.alternatives, [this](const Pattern* part) { print(part); }, " | ");
    put(")");
  }

  const Program& program_;
  const Body& body_;
  std::string& out_;
  const Retains& retains_;
  std::size_t indent_ = 0;
};

}  // namespace

void printFunction(const Program& program, std::string_view name, const Body& body,
                   std::string& out, const Retains& retains) {
  FunctionPrinter(program, body, out, retains).function(name);
}

}  // namespace sprout::ir
