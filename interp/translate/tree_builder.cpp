#include "interp/translate/tree_builder.h"

#include "frontend/ir/places.h"
#include "interp/prepare/changed_locals.h"

namespace sprout::interp {

TreeBuilder::TreeBuilder(Context& context, Functions& functions, const ir::Body& body)
    : context_(context),
      nodes_(context.nodes),
      functions_(functions),
      body_(body),
      code_(context.nodes),
      changed_(findChangedLocals(body)),
      staysUnchanged_(body.locals.size()),
      locals_(body.locals.size()),
      labels_(body.labelCount) {}

Tree TreeBuilder::build(ir::FunctionId function) {
  const ir::Function& definition = context_.program.functions[function];
  hasCallerSite_ = definition.panicsAtCaller;
  std::optional<Emitter::Deferred> capturedSite;
  if (definition.kind == ir::FunctionKind::Closure) {
    const Value closure = code_.allocate(kWordSize);
    capturedSite =
        code_.deferWithSlot(cellOf(closure).part(offsetof(ClosureHeader, site), sizeof(Site)),
                            Value::slot(kCallerSiteSlot));
    bindCaptures(closure);
  }
  bindParameters();

  caller_.target.kind = Target::Kind::Caller;
  if (const std::size_t size = sizeOf(body_.root->type); size > kWordSize) {
    caller_.target.slot =
        Value::slot(-static_cast<Offset>(kFrameHeaderSize + paddedSize(size)), size);
    caller_.target.isFresh = true;
  }
  buildInto(*body_.root, caller_.target);
  if (capturedSite && usesCallerSite_) code_.spill(*capturedSite);
  const Node* entry = code_.finish();
  for (const auto& [node, callee, span] : calls_) {
    auto* call = static_cast<CallNode*>(code_.finished(node));
    if (callee != nullptr) callee->link(&call->body);
    context_.backtracer.addCall(call, span);
  }
  return {entry, code_.frameSize()};
}

void TreeBuilder::bindParameters() {
  std::vector<ir::LocalId> cursors;
  for (const ir::LocalId parameter : body_.parameters) {
    const ir::Local& local = body_.locals[parameter];
    const std::size_t size = sizeOf(local.type);
    const bool isBorrowed = local.storage == ir::Storage::Borrowed;
    staysUnchanged_[parameter] = isBorrowed && !changed_[parameter];
    if (local.storage == ir::Storage::Lent || (isBorrowed && isBorrowedByAddress(size))) {
      bind(parameter, part(cellOf(code_.allocate(kWordSize)), 0, size));
      if (isBorrowed && changed_[parameter]) cursors.push_back(parameter);
    } else {
      declare(parameter);
    }
  }
  // Assigning to a borrowed parameter must not change the caller's value.
  for (const ir::LocalId cursor : cursors) bind(cursor, code_.copyToNewSlot(locals_[cursor]));
}

void TreeBuilder::bindCaptures(const Value& closure) {
  std::vector<ir::TypeId> types;
  types.reserve(body_.captures.size());
  for (const ir::LocalId capture : body_.captures) types.push_back(body_.locals[capture].type);
  const std::vector<ir::FieldLayout> fields = layOutCaptures(types);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    staysUnchanged_[body_.captures[i]] = true;
    // Each was stored as whole words.
    const std::size_t size = sizeOf(types[i]);
    bind(body_.captures[i],
         part(cellOf(closure), fields[i].offset, size == 0 ? 0 : std::max(size, kWordSize)));
  }
}

Value TreeBuilder::build(const ir::Expr& expr, const Target& target) {
  return std::visit([&](const auto& node) { return build(node, expr, target); }, expr.node);
}

void TreeBuilder::buildInto(const ir::Expr& expr, const Target& target) {
  put(build(expr, target), target);
}

void TreeBuilder::put(const Value& value, const Target& target) {
  if (!code_.isReachable()) return;
  if (target.kind == Target::Kind::Branch) {
    if (value.is(Shape::Constant)) {
      return code_.jump(value.operand.constant != 0 ? target.yes : target.no);
    }
    return code_.branch(nodes_.inRange(value, 0, 0), target.no, target.yes);
  }
  if (target.kind == Target::Kind::Caller && target.slot.size == 0) return code_.yield(value);
  code_.store(value, target.slot);
  if (target.kind == Target::Kind::Caller) code_.yield({});
}

Target TreeBuilder::withSlot(const Target& target, ir::TypeId type) {
  if (target.kind != Target::Kind::Anywhere) return target;
  return Target::fresh(code_.allocate(sizeOf(type)));
}

Value TreeBuilder::freshSlot(const Target& target, std::size_t size) {
  return target.isFresh && target.slot.size != 0 ? target.slot : code_.allocate(size);
}

Value TreeBuilder::operand(const ir::Expr& expr, const Target& target) {
  Value value = build(expr, target);
  if (isPlain()) return value.size == 0 ? value : code_.copyToNewSlot(value);
  // By normal form, no later operand changes a place.
  if (ir::isPlace(expr)) value.changes = false;
  return value;
}

std::pair<Value, Value> TreeBuilder::operands(const ir::Expr& left, const ir::Expr& right) {
  const Emitter::Deferred first = code_.defer(operand(left));
  const Value second = operand(right);
  return {code_.resume(first), second};
}

Site TreeBuilder::siteOf(const ir::Expr& expr) {
  if (expr.span) return expr.span.begin;
  usesCallerSite_ = hasCallerSite_;
  return hasCallerSite_ ? kCallerSite : kNoSite;
}

Value TreeBuilder::siteValue(const ir::Expr& expr) {
  const Site site = siteOf(expr);
  return site == kCallerSite ? Value::slot(kCallerSiteSlot) : Value::constant(site);
}

}  // namespace sprout::interp
