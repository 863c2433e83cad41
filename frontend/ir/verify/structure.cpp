#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "frontend/ir/places.h"
#include "frontend/ir/verify/checks.h"

namespace sprout::ir {
namespace {

// A generous guess, as growing the set of nodes costs more than all else here.
constexpr std::size_t kNodesForEachLocal = 16;

class StructureChecker {
 public:
  StructureChecker(const Program& program, const Body& body, bool allowsMarks)
      : program_(program),
        types_(program.types),
        body_(body),
        allowsMarks_(allowsMarks),
        states_(body.locals.size()),
        labelTypes_(body.labelCount),
        seen_(kNodesForEachLocal * body.locals.size()) {}

  void run() {
    current_ = body_.root;
    for (const LocalId local : body_.parameters) define(local);
    for (const LocalId local : body_.captures) {
      define(local);
      need(body_.locals[local].storage != Storage::Lent, "a capture is not lent");
    }
    value(body_.root);
  }

 private:
  enum class State : std::uint8_t { Unset, InScope, Ended };

  void need(bool holds, std::string_view rule) const { require(holds, *current_, rule); }

  void needType(TypeId found, TypeId wanted, std::string_view what) const {
    if (found == wanted) return;
    need(false, fmt::format("{} must be `{}`, not `{}`", what, typeName(program_, wanted),
                            typeName(program_, found)));
  }
  void gives(TypeId type) const { needType(current_->type, type, "the node's type"); }

  // A bounded type parameter may stand for a class of numbers.
  bool isOneOf(TypeId type, bool (*inClass)(TypeKind)) const {
    return inClass(types_.kind(type)) || isAbstract(types_.kind(type));
  }

  void visit(const Expr* expr) {
    need(expr != nullptr, "no child is missing");
    const Expr* parent = std::exchange(current_, expr);
    need(seen_.insert(expr).second, "no node stands in two places");
    need(expr->type && !types_[expr->type].hasVariable && !types_[expr->type].hasError &&
             types_.kind(expr->type) != TypeKind::Lent,
         "every node has the type of a value");
    std::visit([this](const auto& node) { check(node); }, expr->node);
    current_ = parent;
  }

  TypeId value(const Expr* expr) {
    visit(expr);
    need(!expr->is<Lend>(), "a Lend stands only where an address is wanted");
    return expr->type;
  }
  void value(const Expr* expr, TypeId type, std::string_view what) {
    needType(value(expr), type, what);
  }

  void pass(const Expr* expr, TypeId type, bool isLent) {
    visit(expr);
    need(expr->is<Lend>() == isLent, "exactly the `&mut` positions get a Lend");
    needType(expr->type, type, "an argument or initial value");
  }

  TypeId changedPlace(const Expr* place, bool mayRebind = false) {
    value(place);
    const auto* read = baseOf(*place).as<Read>();
    need(read != nullptr && !read->moves, "what is changed is a place, and does not move");
    need(body_.locals[read->local].storage != Storage::Borrowed || (mayRebind && place->is<Read>()),
         "a Borrowed local is only read");
    return place->type;
  }

  void define(LocalId local) {
    need(local.index < states_.size() && states_[local] == State::Unset, "a local is set once");
    states_[local] = State::InScope;
    scope_.push_back(local);
  }
  void use(LocalId local) const {
    if (local.index < states_.size() && states_[local] == State::InScope) return;
    need(false, fmt::format("local {} is used outside its scope", local.index));
  }
  void endScope(std::size_t start) {
    for (const LocalId local : std::span(scope_).subspan(start)) states_[local] = State::Ended;
    scope_.resize(start);
  }

  void mark(LocalId local) const {
    use(local);
    need(allowsMarks_, "there are no ownership marks at this stage");
    need(body_.locals[local].storage == Storage::Owned, "only an Owned local is moved or dropped");
  }

  bool isText(TypeId type) const {
    return program_.is(type, KnownData::String) || type == types_.array(kU8);
  }

  TypeList fieldsOf(TypeId type, std::uint32_t variant) const {
    const Type shape = types_[type];
    need(shape.kind == TypeKind::Data ? variant < program_.data[shape.data()].variants.size()
                                      : shape.kind == TypeKind::Tuple && variant == 0,
         "the type has that variant");
    return program_.fieldTypes(type, variant);
  }

  TypeId elementOf(TypeId type) const {
    need(types_.kind(type) == TypeKind::Array, "the type is an array");
    return types_[type].element();
  }

  void checkBits(TypeId type, std::uint64_t bits) const {
    need(isOneOf(type, isScalar), "a scalar has a scalar type");
    const TypeKind kind = types_.kind(type);
    if (isAbstract(kind)) return;
    const unsigned unused = kind == TypeKind::Bool ? 63 : 64 - bitWidth(kind);
    const std::uint64_t extended = isSigned(kind)
                                       ? static_cast<std::int64_t>(bits << unused) >> unused
                                       : bits << unused >> unused;
    need(bits == extended, "a scalar's bits are extended as its type asks");
  }

  void check(const Scalar& node) { checkBits(current_->type, node.bits); }
  void check(const Text& /*node*/) { need(isText(current_->type), "text is a String or [u8]"); }
  void check(const ConstantUse& node) { gives(program_.constants[node.constant].type); }

  void check(const Read& node) {
    node.moves ? mark(node.local) : use(node.local);
    gives(body_.locals[node.local].type);
  }

  void check(const Field& node) {
    const Type owner = types_[value(node.base)];
    need(owner.kind != TypeKind::Data || !program_.data[owner.data()].isEnum,
         "an enum has no Field");
    const TypeList fields = fieldsOf(node.base->type, 0);
    need(node.index < fields.size(), "the field exists");
    gives(fields[node.index]);
  }

  void check(const Index& node) {
    gives(elementOf(value(node.base)));
    value(node.index, kI64, "an index");
  }

  void check(const Lend& node) { gives(changedPlace(node.place)); }
  void check(const Take& node) { gives(changedPlace(node.place)); }

  void check(const Construct& node) {
    const TypeList fields = fieldsOf(current_->type, node.variant);
    need(fields.size() == node.fields.size(), "every field is given");
    for (std::size_t i = 0; i < fields.size(); ++i) value(node.fields[i], fields[i], "a field");
  }

  void check(const ArrayLiteral& node) {
    const TypeId element = elementOf(current_->type);
    for (const Expr* item : node.elements) value(item, element, "an element");
  }

  void checkTypeArguments(const Function& function, TypeList arguments) const {
    need(arguments.size() == function.generics.size(), "every type argument is given");
    need(arguments.empty() || types_.list(arguments).data() == arguments.data(),
         "type arguments are interned");
    need(!types_[types_.tuple(arguments)].hasVariable, "type arguments are known");
  }

  void check(const Closure& node) {
    const Function& function = program_.functions[node.function];
    need(function.kind == FunctionKind::Closure, "a Closure node names a closure");
    checkTypeArguments(function, node.typeArguments);
    SmallVector<TypeId> parameters;
    for (const Parameter& parameter : function.parameters) {
      parameters.add(parameter.isLent ? types_.lent(parameter.type) : parameter.type);
    }
    gives(types_.substitute(types_.function(parameters, function.result), node.typeArguments));
    for (const Expr* capture : node.captures) value(capture);
  }

  void check(const MakeDyn& node) {
    need(types_.kind(current_->type) == TypeKind::Dyn, "a MakeDyn gives a `dyn`");
    const TypeId cell = program_.dynCell(value(node.value));
    for (const FunctionId method : node.methods) {
      needType(program_.functions[method].parameters.front().type, cell, "a method's receiver");
    }
  }

  void check(const Unary& node) {
    gives(value(node.operand));
    const TypeId type = current_->type;
    need(node.op == UnaryOp::Negate ? isOneOf(type, isSigned) || isOneOf(type, isFloat)
                                    : isOneOf(type, isInteger) || type == kBool,
         "the operator suits the type");
  }

  void checkOperator(BinaryOp op, TypeId left, TypeId right) const {
    if (op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight) {
      return need(isOneOf(left, isInteger) && isOneOf(right, isInteger), "integers are shifted");
    }
    needType(right, left, "the right operand");
    const bool isBitwise = op == BinaryOp::And || op == BinaryOp::Or || op == BinaryOp::Xor;
    const auto inClass = isComparison(op) ? isScalar : op <= BinaryOp::Rem ? isNumber : isInteger;
    need(isOneOf(left, inClass) || (isBitwise && left == kBool), "the operator suits the type");
  }

  void check(const Binary& node) {
    const TypeId left = value(node.left);
    checkOperator(node.op, left, value(node.right));
    gives(isComparison(node.op) ? kBool : left);
  }

  void check(const Cast& node) {
    const Type from = types_[value(node.operand)];
    need(isOneOf(current_->type, isScalar) &&
             (from.kind == TypeKind::Data ? program_.data[from.data()].isEnum
                                          : isOneOf(node.operand->type, isScalar)),
         "a cast goes from a scalar or an enum to a scalar");
  }

  void check(const Call& node) {
    const Function& function = program_.functions[node.function];
    need(function.kind != FunctionKind::Intrinsic && function.kind != FunctionKind::Closure,
         "a Call names neither an intrinsic nor a closure");
    checkTypeArguments(function, node.typeArguments);
    need(node.arguments.size() == function.parameters.size(), "every argument is given");
    for (std::size_t i = 0; i < node.arguments.size(); ++i) {
      const Parameter& parameter = function.parameters[i];
      pass(node.arguments[i], types_.substitute(parameter.type, node.typeArguments),
           parameter.isLent);
    }
    gives(types_.substitute(function.result, node.typeArguments));
  }

  void check(const ValueCall& node) {
    const Type callee = types_[value(node.callee)];
    need(callee.kind == TypeKind::Function && callee.parameters().size() == node.arguments.size(),
         "the callee is a function of that many arguments");
    for (std::size_t i = 0; i < node.arguments.size(); ++i) {
      const Type parameter = types_[callee.arguments[i]];
      const bool isLent = parameter.kind == TypeKind::Lent;
      pass(node.arguments[i], isLent ? parameter.element() : callee.arguments[i], isLent);
    }
    gives(callee.result());
  }

  void checkOperands(ExprList operands, std::string_view passing) {
    need(operands.size() == passing.size(), "every operand is given");
    for (std::size_t i = 0; i < passing.size(); ++i) {
      pass(operands[i], operands[i]->type, passing[i] == 'm');
    }
  }

  void check(const DynCall& node) {
    checkOperands(node.arguments, node.passing);
    need(types_.kind(node.arguments.front()->type) == TypeKind::Dyn, "the receiver is a `dyn`");
  }

  void check(const IntrinsicCall& node) {
    checkOperands(node.arguments, describe(node.intrinsic).passing);
  }

  void check(const Block& node) {
    const std::size_t start = scope_.size();
    for (const Expr* statement : node.statements) value(statement);
    gives(node.result != nullptr ? value(node.result) : kUnit);
    endScope(start);
  }

  void check(const Let& node) {
    need(node.local.index < states_.size(), "the local exists");
    const Local& local = body_.locals[node.local];
    pass(node.value, local.type, local.storage == Storage::Lent);
    define(node.local);
    gives(kUnit);
  }

  void check(const Assign& node) {
    const TypeId type = value(node.value);
    needType(type, changedPlace(node.place, true), "the assigned value");
    need(!node.initialises || (allowsMarks_ && node.place->is<Read>()), "a local is initialised");
    gives(kUnit);
  }

  void check(const Update& node) {
    const TypeId type = value(node.value);
    need(!isComparison(node.op), "an Update does not compare");
    checkOperator(node.op, changedPlace(node.place), type);
    gives(kUnit);
  }

  void check(const If& node) {
    value(node.condition, kBool, "a condition");
    value(node.then, current_->type, "the first branch");
    value(node.otherwise, current_->type, "the second branch");
  }

  void check(const Match& node) {
    visit(node.subject);
    for (const Arm& arm : node.arms) {
      std::vector<LocalId> bound;
      checkPattern(*arm.pattern, node.subject->type, bound);
      for (const LocalId local : bound) {
        define(local);
        need(body_.locals[local].storage != Storage::Lent || node.subject->is<Lend>(),
             "a lent binding needs a Lend for its subject");
      }
      if (arm.guard != nullptr) value(arm.guard, kBool, "a guard");
      for (const LocalId local : arm.dying) mark(local);
      value(arm.body, current_->type, "an arm");
    }
  }

  void checkPattern(const Pattern& pattern, TypeId type, std::vector<LocalId>& bound) {
    needType(pattern.type, type, "a pattern");
    if (const auto* binding = pattern.as<BindingPattern>()) {
      needType(body_.locals[binding->local].type, type, "a binding");
      bound.push_back(binding->local);
      if (binding->inner != nullptr) checkPattern(*binding->inner, type, bound);
    } else if (const auto* range = pattern.as<RangePattern>()) {
      checkBits(type, range->low);
      checkBits(type, range->high);
    } else if (pattern.as<TextPattern>() != nullptr) {
      need(isText(type), "a text pattern matches a String or [u8]");
    } else if (const auto* variant = pattern.as<VariantPattern>()) {
      const TypeList fields = fieldsOf(type, variant->variant);
      need(fields.size() == variant->fields.size(), "every field has a pattern");
      for (std::size_t i = 0; i < fields.size(); ++i) {
        checkPattern(*variant->fields[i], fields[i], bound);
      }
    } else if (const auto* array = pattern.as<ArrayPattern>()) {
      need(array->frontCount <= array->elements.size(), "the front is among the elements");
      for (const Pattern* item : array->elements) checkPattern(*item, elementOf(type), bound);
      if (array->rest != nullptr) checkPattern(*array->rest, type, bound);
    } else if (const auto* choice = pattern.as<OrPattern>()) {
      checkAlternatives(*choice, type, bound);
    }
  }

  void checkAlternatives(const OrPattern& choice, TypeId type, std::vector<LocalId>& bound) {
    need(!choice.alternatives.empty(), "there is an alternative");
    std::vector<LocalId> first;
    checkPattern(*choice.alternatives.front(), type, first);
    for (const Pattern* alternative : choice.alternatives.subspan(1)) {
      std::vector<LocalId> other;
      checkPattern(*alternative, type, other);
      need(std::ranges::is_permutation(first, other), "alternatives bind the same locals");
    }
    bound.insert(bound.end(), first.begin(), first.end());
  }

  void check(const Labelled& node) {
    need(node.label.index < labelTypes_.size() && !labelTypes_[node.label], "the label is free");
    labelTypes_[node.label] = current_->type;
    gives(value(node.body));
    labelTypes_[node.label] = {};
  }

  void check(const Loop& node) { value(node.body); }

  void check(const CountedLoop& node) {
    value(node.start, kI64, "a loop's start");
    value(node.end, kI64, "a loop's end");
    const std::size_t start = scope_.size();
    define(node.counter);
    needType(body_.locals[node.counter].type, kI64, "a counter");
    value(node.body);
    endScope(start);
    gives(kUnit);
  }

  void check(const Break& node) {
    need(node.label.index < labelTypes_.size() && labelTypes_[node.label], "a Break has a target");
    value(node.value, labelTypes_[node.label], "a Break's value");
  }

  void check(const Return& node) { value(node.value, body_.root->type, "a returned value"); }
  void check(const Unreachable& /*node*/) {}

  void check(const Drop& node) {
    for (const LocalId local : node.locals) mark(local);
    gives(kUnit);
  }

  const Program& program_;
  const TypeTable& types_;
  const Body& body_;
  bool allowsMarks_;
  IdVector<LocalId, State> states_;
  std::vector<LocalId> scope_;
  IdVector<LabelId, TypeId> labelTypes_;
  HashSet<const Expr*> seen_;
  const Expr* current_ = nullptr;
};

}  // namespace

void checkStructure(const Program& program, const Body& body, bool allowsMarks) {
  StructureChecker(program, body, allowsMarks).run();
}

}  // namespace sprout::ir
