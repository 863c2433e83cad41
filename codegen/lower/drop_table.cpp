#include "codegen/lower/drop_table.h"

#include <algorithm>

#include "codegen/values/counting.h"

namespace sprout::codegen {
namespace {

constexpr std::uint64_t kRowSize = bytesOf(Kind::Pointer);
// A local joins the table if it is in this many long lists of drops.
constexpr std::uint32_t kLongList = 16;
constexpr std::uint32_t kManyLists = 16;

// In the order of their definitions, in which the locals of an exit tend to form few runs.
std::vector<ir::LocalId> oftenDropped(const ir::Body& body) {
  if (body.locals.size() < kLongList) return {};
  std::vector<ir::LocalId> locals = body.parameters;
  IdVector<ir::LocalId, std::uint32_t> lists(body.locals.size());
  const auto count = [&](ir::LocalList dropped) {
    if (dropped.size() < kLongList) return;
    for (const ir::LocalId local : dropped) ++lists[local];
  };
  ir::forEachNode(*body.root, [&](const ir::Expr& expr) {
    if (const auto* let = expr.as<ir::Let>()) locals.push_back(let->local);
    if (const auto* drop = expr.as<ir::Drop>()) count(drop->locals);
    const auto* match = expr.as<ir::Match>();
    if (match == nullptr) return;
    for (const ir::Arm& arm : match->arms) {
      ir::forEachBinding(*arm.pattern, [&](ir::LocalId local) { locals.push_back(local); });
      count(arm.dying);
    }
  });
  std::erase_if(locals, [&](ir::LocalId local) { return lists[local] < kManyLists; });
  return locals;
}

Signature dropperSignature() { return {{Kind::Pointer}}; }

Reg dropperFor(Unit& unit, ir::TypeId type) {
  const auto write = [type](Emitter& e) {
    drop(e, valueAt(type, e.parameter(0)));
    e.leave({});
  };
  return unit.glue({"drop_at", type, dropperSignature(), Inlining::Never}, write).function;
}

// void (droppers, addresses, first, end)
void writeRowDropper(Emitter& e) {
  e.count(e.parameter(2), e.parameter(3), [&](Reg row) {
    Reg dropper = e.load(Kind::Pointer, e.element(e.parameter(0), row, kRowSize));
    Reg address = e.load(Kind::Pointer, e.element(e.parameter(1), row, kRowSize));
    e.call({dropper, e.module().type(dropperSignature())}, {address});
  });
  e.leave({});
}

}  // namespace

DropTable::DropTable(Emitter& e, const ir::Body& body) : e_(e) {
  Image droppers;
  for (const ir::LocalId local : oftenDropped(body)) {
    const ir::TypeId type = body.locals[local].type;
    // Dropping a value of an open type takes the dictionary too.
    if (e.type(type).hasParameter) continue;
    droppers.pointers.push_back({rows_.size() * kRowSize, dropperFor(e.unit, type)});
    rows_.emplace(local, rows_.size());
  }
  if (rows_.empty()) return;
  droppers.bytes.resize(rows_.size() * kRowSize);
  addresses_ = e.stackSlot(rows_.size() * kRowSize, kRowSize);
  droppers_ = e.module().addGlobal("droppers", std::move(droppers), kRowSize, Access::ReadOnly);
}

void DropTable::setAddress(ir::LocalId local, Reg address) {
  e_.store(address, e_.offset(addresses_, rows_.at(local) * kRowSize));
}

std::vector<ir::LocalId> DropTable::dropListed(ir::LocalList locals) {
  std::vector<ir::LocalId> others;
  std::vector<std::uint32_t> rows;
  for (const ir::LocalId local : locals) {
    contains(local) ? rows.push_back(rows_.at(local)) : others.push_back(local);
  }
  std::ranges::sort(rows);
  for (auto first = rows.begin(); first != rows.end();) {
    auto end = first + 1;
    while (end != rows.end() && *end == end[-1] + 1) ++end;
    dropRows(*first, end[-1] + 1);
    first = end;
  }
  return others;
}

void DropTable::dropRows(std::uint32_t first, std::uint32_t end) {
  const Signature signature{{Kind::Pointer, Kind::Pointer, Kind::I64, Kind::I64}};
  e_.call(e_.unit.helper("drop_rows.spr", signature, Inlining::Never, writeRowDropper),
          {droppers_, addresses_, e_.i64(first), e_.i64(end)});
}

}  // namespace sprout::codegen
