// Calls of functions, of function values and of the runtime.

#include <string>

#include "frontend/base/support/internal_error.h"
#include "frontend/ir/places.h"
#include "frontend/ir/walk.h"
#include "interp/nodes/foreign_call.h"
#include "interp/translate/tree_builder.h"

namespace sprout::interp {

using ir::Expr;

// Lays out a callee's frame and gets the arguments there with few nodes. The call itself copies the
// stable ones and evaluates the last of the others.
class TreeBuilder::ArgumentList {
 public:
  // `passing` has a letter for each argument, as an intrinsic has.
  ArgumentList(TreeBuilder& builder, std::span<const Expr* const> arguments,
               std::string_view passing, const Expr& call, const Target& target)
      : builder_(builder), code_(builder.code_), mark_(builder.temporaries_.size()) {
    // What the callee borrows must lie below its frame.
    std::vector<Value> owners(arguments.size());
    std::vector<Value> rooms(arguments.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (passing[i] != 'r') continue;
      const std::size_t size = builder.sizeOf(arguments[i]->type);
      if (isTemporary(*arguments[i])) {
        owners[i] = code_.allocate(size);
      } else if (isBorrowedByAddress(size) && ir::hasIndex(*arguments[i])) {
        rooms[i] = code_.allocate(size);
      }
    }
    placeResult(builder.sizeOf(call.type), target);
    std::vector<Value> parameters;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const std::size_t size = builder.sizeOf(arguments[i]->type);
      const bool isAddress =
          arguments[i]->is<ir::Lend>() || (passing[i] == 'r' && isBorrowedByAddress(size));
      parameters.push_back(code_.allocate(isAddress ? kWordSize : size));
    }

    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i]->is<ir::Lend>()) continue;
      if (passing[i] == 'r') {
        const Value place = borrowed(*arguments[i], owners[i]);
        pass(isBorrowedByAddress(place.size) ? addressOf(place, rooms[i]) : place, parameters[i]);
      } else {
        pass(builder.operand(*arguments[i], Target::fresh(parameters[i])), parameters[i]);
      }
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i]->is<ir::Lend>()) pass(builder.operand(*arguments[i]), parameters[i]);
    }
  }

  void passSite(const Value& site) { pass(site, site_); }

  Arguments remaining() {
    if (computed_ && code_.mustSpill(*computed_)) spillComputed();
    if (!computed_ && !words_.empty()) {
      computed_ = words_.back();
      words_.pop_back();
    }
    for (const Emitter::Deferred& word : words_) {
      sources_.push_back(word.value.source(word.spillSlot.operand.slot));
    }
    std::span<const WordSource> sources = sources_;
    if (sources.size() > kMaxSources) {
      code_.move(sources.subspan(kMaxSources));
      sources = sources.first(kMaxSources);
    }
    // A call node always computes one argument. If none needs it, it copies the site onto itself.
    const Emitter::Deferred computed = computed_.value_or(Emitter::Deferred{site_, site_});
    return {frame_, computed.value, computed.spillSlot.operand.slot, sources};
  }

  Value resultOf(const Value& call, const Target& target) {
    if (result_.size == 0) return builder_.endBorrows(call, mark_, target);
    code_.store(call, site_);
    code_.setTop(frame_ - kFrameHeaderSize);
    return builder_.endBorrows(result_, mark_);
  }

 private:
  bool isTemporary(const Expr& argument) const {
    if (argument.is<ir::Read>()) return false;
    const Expr& base = ir::baseOf(argument);
    const auto* read = base.as<ir::Read>();
    return read != nullptr ? read->moves : !base.is<ir::Text>() && !base.is<ir::ConstantUse>();
  }

  void placeResult(std::size_t size, const Target& target) {
    if (size > kWordSize) {
      const bool isOnTop = target.isFresh && target.slot.operand.slot >= 0 &&
                           target.slot.operand.slot + paddedSize(size) == code_.top();
      result_ = isOnTop ? target.slot : code_.allocate(size);
    }
    code_.allocate(kFrameHeaderSize);
    frame_ = static_cast<Offset>(code_.top());
    site_ = Value::slot(frame_ + kCallerSiteSlot);
  }

  Value borrowed(const Expr& argument, const Value& owner) {
    if (owner.size != 0) {
      builder_.buildInto(argument, Target::fresh(owner));
      builder_.temporaries_.push_back({owner, &builder_.witnessOf(argument.type)});
      return owner;
    }
    Value place = builder_.borrow(argument);
    place.changes = false;
    return place;
  }

  Value addressOf(const Value& place, const Value& room) {
    NodeFactory& nodes = builder_.nodes_;
    return place.isElement() ? nodes.steadyAddressOf(place, room) : nodes.addressOf(place);
  }

  void pass(const Value& value, const Value& parameter) {
    if (value.isSlotOf(parameter) && value.size >= parameter.size) return;
    if (value.isStable() && parameter.size <= kMaxSources * kWordSize) {
      for (std::size_t offset = 0; offset < parameter.size; offset += kWordSize) {
        const Value word = parameter.size == kWordSize ? value : value.part(offset, kWordSize);
        words_.push_back({word, parameter.part(offset, kWordSize)});
      }
      return;
    }
    if (computed_) spillComputed();
    if (parameter.size == kWordSize) {
      computed_ = code_.deferWithSlot(value, parameter);
    } else {
      code_.store(value, parameter);
    }
  }

  void spillComputed() {
    code_.spill(*computed_);
    computed_.reset();
  }

  TreeBuilder& builder_;
  Emitter& code_;
  std::size_t mark_;
  Value result_;  // If it is larger than a word.
  Value site_;
  Offset frame_ = 0;
  std::optional<Emitter::Deferred> computed_;
  std::vector<Emitter::Deferred> words_;
  std::vector<WordSource> sources_;
};

Value TreeBuilder::build(const ir::Call& node, const Expr& expr, const Target& target) {
  const ir::Function& named = context_.program.functions[node.function];
  if (named.kind == ir::FunctionKind::Runtime) return callRuntime(named, node.arguments, target);

  Function& callee = functions_.find(node.function, node.typeArguments);
  const std::string passing = functions_.passingOf(node);
  ArgumentList arguments(*this, node.arguments, passing, expr, target);
  if (context_.program.functions[callee.instance.function].panicsAtCaller) {
    arguments.passSite(siteValue(expr));
  }
  const Value call = nodes_.call(arguments.remaining());
  calls_.push_back({call.operand.tree, &callee, expr.span});
  return arguments.resultOf(call, target);
}

Value TreeBuilder::build(const ir::ValueCall& node, const Expr& expr, const Target& target) {
  std::vector<const Expr*> operands{node.callee};
  operands.insert(operands.end(), node.arguments.begin(), node.arguments.end());
  ArgumentList arguments(*this, operands, 'r' + std::string(node.arguments.size(), 'v'), expr,
                         target);
  const Value call = nodes_.callClosure(arguments.remaining());
  calls_.push_back({call.operand.tree, nullptr, expr.span});
  return arguments.resultOf(call, target);
}

Value TreeBuilder::build(const ir::DynCall& node, const Expr& expr, const Target& target) {
  const Expr& receiver = *node.arguments.front();
  ArgumentList arguments(*this, node.arguments, node.passing, expr, target);
  arguments.passSite(siteValue(expr));
  const Value call = nodes_.callMethod(arguments.remaining(), *witnessOf(receiver.type).cases,
                                       node.slot, receiver.is<ir::Lend>());
  calls_.push_back({call.operand.tree, nullptr, expr.span});
  return arguments.resultOf(call, target);
}

std::vector<Value> TreeBuilder::stableOperands(ir::ExprList arguments, std::string_view passing) {
  std::vector<Value> values(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i]->is<ir::Lend>()) continue;
    if (passing[i] == 'r' && !layoutOf(arguments[i]->type).isTrivial) {
      const Value place = borrow(*arguments[i]);
      values[i] = place.is(Shape::Constant) ? place : code_.inSlot(place);
    } else {
      values[i] = stableOperand(*arguments[i]);
    }
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (const auto* lend = arguments[i]->as<ir::Lend>())
      values[i] = code_.pin(prepareToWrite(*lend->place));
  }
  return values;
}

Value TreeBuilder::callRuntime(const ir::Function& callee, ir::ExprList arguments,
                               const Target& target) {
  const std::string_view name = context_.program.symbols.text(callee.name);
  const runtime::RuntimeFunction* function = runtime::findRuntimeFunction(name);
  if (function == nullptr && !callee.isForeign())
    internalError("the runtime has no function `{}`", name);

  const std::size_t mark = temporaries_.size();
  const std::vector<Value> values = stableOperands(arguments, std::string(arguments.size(), 'r'));
  std::vector<WordSource> sources;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool isLent = arguments[i]->is<ir::Lend>();
    sources.push_back((isLent ? code_.stable(nodes_.addressOf(values[i])) : values[i]).source());
  }
  if (!callee.isForeign())
    return endBorrows(nodes_.callRuntime(function->thunk, sources), mark, target);
  void* address = context_.findSymbol ? context_.findSymbol(std::string(name)) : nullptr;
  return endBorrows(
      callForeign(nodes_, context_.program, context_.layouts, callee, address, sources), mark,
      target);
}

}  // namespace sprout::interp
