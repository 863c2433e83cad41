#include "codegen/values/dyn_values.h"

#include <algorithm>
#include <vector>

#include "codegen/values/counting.h"

namespace sprout::codegen {
namespace {

constexpr Kind kDynNumberKind = integerOfBytes(ir::kDynNumber.width);
constexpr std::uint64_t kMethodSize = bytesOf(Kind::Pointer);

Reg dynNumberOf(Emitter& e, Reg cell) {
  return e.load(kDynNumberKind, e.offset(cell, ir::kDynNumber.offset));
}

Reg writeMethodTable(Unit& unit, std::span<const DynCase> cases, std::uint32_t slot) {
  const std::uint64_t last = std::ranges::max(cases, {}, &DynCase::number).number;
  Image table{std::string((last + 1) * kMethodSize, '\0')};
  for (const DynCase& each : cases) {
    const Callee method = unit.function(*unit.mono.bound({each.methods[slot]}));
    table.pointers.push_back({each.number * kMethodSize, method.function});
  }
  return unit.module.addGlobal("methods", std::move(table), kMethodSize, Access::ReadOnly);
}

}  // namespace

Value makeDyn(Emitter& e, ir::TypeId type, std::uint32_t number, const Value& value) {
  const ir::TypeId cellType = e.unit.mono.program.dynCell(value.type);
  Reg cell = allocate(e, cellSizeOf(e.shape(cellType), 0));
  construct(e, cellType, 0, {&value, 1}, cell);
  e.store(e.constant(kDynNumberKind, number), e.offset(cell, ir::kDynNumber.offset));
  return valueOf(type, {cell});
}

void forDynCase(Emitter& e, ir::TypeId type, Reg cell,
                const std::function<void(std::size_t)>& body) {
  std::vector<Case> cases;
  for (const DynCase& each : e.unit.mono.dynCases[type]) {
    cases.push_back({each.number, e.newBlock()});
  }
  if (cases.empty()) return e.unreachable();
  BasicBlock done = e.newBlock();
  e.dispatch(dynNumberOf(e, cell), cases, nullptr);
  for (std::size_t i = 0; i < cases.size(); ++i) e.fill(cases[i].target, [&] { body(i); }, done);
  e.enter(done);
}

Callee methodOf(Emitter& e, const ir::DynCall& call, Reg cell) {
  const ir::TypeId type = call.arguments.front()->type;
  const std::span<const DynCase> cases = e.unit.mono.dynCases[type];
  Reg& table = e.unit.methodTables[{type, call.slot}];
  if (table == nullptr) table = writeMethodTable(e.unit, cases, call.slot);
  Reg entry = e.element(table, e.resize(dynNumberOf(e, cell), Kind::I64), kMethodSize);
  const Callee any = e.unit.function(*e.unit.mono.bound({cases.front().methods[call.slot]}));
  return {e.loadConstant(Kind::Pointer, entry), any.type};
}

}  // namespace sprout::codegen
