#include "frontend/passes/optimise/adapters.h"

#include <algorithm>
#include <vector>

#include "frontend/ir/builder.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/passes/hoist.h"

namespace sprout::ir {
namespace {

constexpr std::uint64_t kMostAdapterParts = 64;

bool isStandardStruct(const Program& program, Layouts& layouts, TypeId type) {
  const Type shape = program.types[type];
  if (shape.kind != TypeKind::Data) return false;
  const Data& data = program.data[shape.data()];
  return !data.isEnum && program.modules[data.module].isStandard &&
         layouts.of(type).representation == Representation::Record;
}

class AdapterSplitter {
 public:
  AdapterSplitter(Program& program, Layouts& layouts, Body& body)
      : program_(program), layouts_(layouts), body_(body), builder_(program, body) {}

  bool run() {
    if (std::ranges::none_of(body_.locals, [this](const Local& local) {
          return isAdapter(program_, layouts_, local.type);
        })) {
      return false;
    }
    findWholeChanges(*body_.root);
    rewrite(body_.root);
    return !parts_.empty();
  }

 private:
  void findWholeChanges(const Expr& expr) {
    if (const Expr* place = changedPlace(expr)) changedWhole_.emplace(localOf(*place), place->type);
    forEachChild(expr, [this](const Expr* child) { findWholeChanges(*child); });
  }

  void rewrite(Expr*& slot) {
    if (const Expr* part = partAt(*slot)) {
      slot = copyOf(*part, slot->span);
      return;
    }
    forEachChild(*slot, [this](Expr*& child) { rewrite(child); });
    auto* let = slot->as<Let>();
    if (let == nullptr || !isAdapter(program_, layouts_, let->value->type) ||
        !canSplit(let->local, *let->value)) {
      return;
    }
    std::vector<Expr*> statements;
    split(let->local, let->value, statements);
    parts_[let->local] = let->value;
    // The simplifier merges this Block into its parent.
    slot->node = Block{builder_.list(statements)};
  }

  bool canSplit(LocalId local, const Expr& value) {
    return value.is<Construct>() && isStandardStruct(program_, layouts_, value.type) &&
           !changedWhole_.contains({local, value.type});
  }

  void split(LocalId local, Expr*& value, std::vector<Expr*>& statements) {
    if (!canSplit(local, *value)) return statements.push_back(hoist(builder_, value));
    for (Expr*& field : value->as<Construct>()->fields) split(local, field, statements);
  }

  // The Construct or Read that stands for a place in a split local; otherwise null.
  const Expr* partAt(const Expr& place) {
    if (const auto* read = place.as<Read>())
      return parts_.contains(read->local) ? parts_[read->local] : nullptr;
    const auto* field = place.as<Field>();
    const Expr* whole = field != nullptr ? partAt(*field->base) : nullptr;
    const auto* record = whole != nullptr ? whole->as<Construct>() : nullptr;
    return record != nullptr ? record->fields[field->index] : nullptr;
  }

  Expr* copyOf(const Expr& part, Span span) {
    Expr* copy = program_.arena.make(Expr{part.type, span, part.node});
    if (auto* record = copy->as<Construct>()) {
      record->fields = builder_.list(record->fields);
      for (Expr*& field : record->fields) field = copyOf(*field, span);
    }
    return copy;
  }

  Program& program_;
  Layouts& layouts_;
  Body& body_;
  Builder builder_;
  // A local, and the type of a part of it that is lent or assigned.
  HashSet<std::pair<LocalId, TypeId>> changedWhole_;
  HashMap<LocalId, const Expr*> parts_;
};

}  // namespace

bool isAdapter(const Program& program, Layouts& layouts, TypeId type) {
  if (!isStandardStruct(program, layouts, type)) return false;
  const Layout& layout = layouts.of(type);
  return !layout.isTrivial && layout.scalarParts <= kMostAdapterParts &&
         std::ranges::any_of(layout.variants.front().fields, [&](const FieldLayout& field) {
           return program.types.kind(field.type) == TypeKind::Function ||
                  isAdapter(program, layouts, field.type);
         });
}

bool splitAdapters(Program& program, Layouts& layouts, Body& body) {
  return AdapterSplitter(program, layouts, body).run();
}

}  // namespace sprout::ir
