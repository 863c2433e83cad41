#include "frontend/passes/instances/collector.h"

#include <algorithm>
#include <unordered_map>

#include "frontend/base/support/prefetch.h"
#include "frontend/ir/walk.h"

namespace sprout::ir {
namespace {

constexpr std::size_t kMaxTypeDepth = 1024;

template <class Used>
struct Use {
  Used used;
  Span span;
};

// What a generic body needs, found once for all its instances.
struct Needs {
  std::vector<Use<Instance>> callees;  // In source order.
  std::vector<Use<TypeId>> types;
};

class NeedFinder {
 public:
  explicit NeedFinder(Program& program) : program_(program) {}

  Needs find(FunctionId function) {
    const Body& body = program_.requireBody(function).body;
    prefetchTree(body.root, body.root->span.end - body.root->span.begin);
    function_ = function;
    for (const Local& local : body.locals) note(local.type, local.span);
    visit(*body.root);
    const auto start = [](const Use<Instance>& use) { return use.span.begin; };
    const bool isWritten = !program_.functions[function].panicsAtCaller;
    if (isWritten && !std::ranges::is_sorted(needs_.callees, {}, start)) {
      std::ranges::stable_sort(needs_.callees, {}, start);
    }
    return std::exchange(needs_, {});
  }

 private:
  void visit(const Expr& expr) {
    note(expr.type, expr.span);
    if (const auto* call = expr.as<Call>()) {
      needs_.callees.push_back({{call->function, call->typeArguments}, expr.span});
    } else if (const auto* closure = expr.as<Closure>()) {
      needs_.callees.push_back({{closure->function, closure->typeArguments}, expr.span});
    } else if (const auto* made = expr.as<MakeDyn>()) {
      note(program_.dynCell(made->value->type), expr.span);
      for (const FunctionId method : made->methods) needs_.callees.push_back({{method}, expr.span});
    } else if (const auto* intrinsic = expr.as<IntrinsicCall>()) {
      for (const TypeId type : intrinsic->typeArguments) note(type, expr.span);
    }
    forEachChild(expr, [this](const Expr* child) { visit(*child); });
  }

  // Patterns need no visit: their types lie inside their subject's.
  void note(TypeId type, Span span) {
    if (std::exchange(lastUser_.grownTo(type), function_) != function_) {
      needs_.types.push_back({type, span});
    }
  }

  Program& program_;
  IdVector<TypeId, FunctionId> lastUser_;
  FunctionId function_;
  Needs needs_;
};

class InstanceCollector {
 public:
  InstanceCollector(Program& program, std::uint32_t depthLimit, Diagnostics& diagnostics)
      : program_(program), depthLimit_(depthLimit), diagnostics_(diagnostics), finder_(program) {}

  // These three give false once they have reported a limit.
  bool findInstances(std::span<const FunctionId> roots) {
    for (const FunctionId root : roots) add({root, {}}, program_.functions[root].span);
    for (const InstanceId root : table.instances.ids()) {
      if (!explore(root)) return false;
    }
    return true;
  }

  bool findTypes() {
    for (const InstanceId id : table.instances.ids()) {
      const Instance instance = table.instances[id];
      for (const Use<TypeId>& use : functions_.at(instance.function.index).needs->types) {
        const TypeId type = program_.types.substitute(use.used, instance.arguments);
        if (!addType(type, siteIn(id, use.span))) return false;
      }
    }
    return true;
  }

  bool checkSizes(Layouts& layouts) {
    for (const auto& [type, site] : withAssociatedFields_) {
      if (const TypeId endless = findEndlessType(layouts, type))
        return reportEndless(endless, site);
    }
    for (std::size_t i = 0; i < table.types.size(); ++i) {
      if (isTooLarge(layouts, table.types[i])) {
        reportSize(table.types[i], typeSites_[i]);
        return false;
      }
    }
    return true;
  }

  InstanceTable table;

 private:
  struct FunctionState {
    std::optional<Needs> needs;
    std::uint32_t depth = 0;  // How many of its instances are on the chain.
  };

  // Where the user's program asks for something that stands at `span` in an instance.
  Span siteIn(InstanceId instance, Span span) const {
    const bool isUsers = !program_.functions[table.instances[instance].function].panicsAtCaller;
    return isUsers && span ? span : sites_[instance];
  }

  std::pair<InstanceId, bool> add(Instance instance, Span site) {
    const auto [entry, isNew] = table.callees.try_emplace(instance, table.instances.size());
    if (isNew) {
      table.instances.add(instance);
      sites_.add(site);
    }
    return {entry->second, isNew};
  }

  bool explore(InstanceId id) {
    const Instance instance = table.instances[id];
    const Function& function = program_.functions[instance.function];
    FunctionState& state = functions_[instance.function.index];
    chain_.push_back(instance);
    const bool counts = !function.panicsAtCaller && function.kind != FunctionKind::Closure;
    if (++state.depth > depthLimit_ && counts) return reportDepth(sites_[id]);
    if (table.instances.size() > kMaxInstances) return reportCount("functions", sites_[id]);
    // A constant may fail for these type arguments alone, and no body is compiled after an error.
    if (diagnostics_.hasErrors()) return false;
    if (!state.needs) state.needs = finder_.find(instance.function);
    for (const Use<Instance>& use : state.needs->callees) {
      Instance callee = use.used;
      if (!instance.arguments.empty()) {
        callee.arguments = program_.types.substitute(callee.arguments, instance.arguments);
      }
      if (!call(callee, siteIn(id, use.span))) return false;
    }
    --state.depth;
    chain_.pop_back();
    return true;
  }

  bool call(Instance callee, Span site) {
    if (table.callees.contains(callee)) return true;
    // The solver has reported a type that grows without end.
    if (program_.types[program_.types.tuple(callee.arguments)].hasError) return false;
    const Instance bound = program_.bind(callee);
    const Function& function = program_.functions[bound.function];
    if (function.isForeign()) table.foreignFunctions.push_back(bound.function);
    if (function.kind == FunctionKind::Runtime) return true;
    const auto [id, isNew] = add(bound, site);
    table.callees.emplace(callee, id);
    return !isNew || explore(id);
  }

  // A type follows those inside it, so the first that is too large is the cause.
  bool addType(TypeId id, Span site) {
    if (!table.typeSet.insert(id).second) return true;
    const Type type = program_.types[id];
    if (type.hasError) return false;
    const auto addAll = [&](TypeList parts) {
      return std::ranges::all_of(parts, [&](TypeId part) {
        const Type shape = program_.types[part];
        return addType(shape.kind == TypeKind::Lent ? shape.element() : part, site);
      });
    };
    if (type.kind == TypeKind::Data) {
      if (++dataCount_ > kMaxInstances) return reportCount("types", site);
      const bool mayGrow = hasAssociatedFields(program_.data[type.data()]);
      if (mayGrow) withAssociatedFields_.push_back({id, site});
      if (mayGrow && ++typeDepth_ > kMaxTypeDepth) return reportTypeDepth(type.data(), site);
      for (std::uint32_t i = 0; i < program_.data[type.data()].variants.size(); ++i) {
        if (!addAll(program_.fieldTypes(id, i))) return false;
      }
      if (mayGrow) --typeDepth_;
    } else if (!addAll(type.arguments)) {
      return false;
    }
    table.types.push_back(id);
    typeSites_.push_back(site);
    return true;
  }

  // What such fields hold is hidden from the checks on definitions, in layout/recursion.h.
  bool hasAssociatedFields(const Data& data) const {
    return std::ranges::any_of(data.variants, [&](const Variant& variant) {
      return std::ranges::any_of(variant.fields, [&](const FieldDefinition& field) {
        return program_.types[field.type].hasProjection;
      });
    });
  }

  // A type at or inside `id` that holds itself in place. Unset if there is none.
  TypeId findEndlessType(Layouts& layouts, TypeId id) {
    const Type type = program_.types[id];
    const bool isData = type.kind == TypeKind::Data;
    if (isData ? layouts.isBoxed(type.data()) : type.kind != TypeKind::Tuple) return {};
    if (const auto [entry, isNew] = isFinite_.try_emplace(id, false); !isNew)
      return entry->second ? TypeId() : id;
    for (std::uint32_t i = 0; i < (isData ? program_.data[type.data()].variants.size() : 1); ++i) {
      for (const TypeId field : program_.fieldTypes(id, i)) {
        if (const TypeId endless = findEndlessType(layouts, field)) return endless;
      }
    }
    isFinite_[id] = true;
    return {};
  }

  static bool isTooLarge(Layouts& layouts, TypeId type) {
    return std::ranges::any_of(layouts.of(type).variants, [&](const VariantLayout& variant) {
      std::uint64_t parts = 0;
      for (const FieldLayout& field : variant.fields) parts += layouts.of(field.type).scalarParts;
      return parts > kMaxScalarParts;
    });
  }

  std::string nameOf(Instance instance) const {
    std::string name(program_.symbols.text(program_.functions[instance.function].name));
    for (std::size_t i = 0; i < instance.arguments.size(); ++i) {
      name += (i == 0 ? "<" : ", ") + typeName(program_, instance.arguments[i]);
    }
    return instance.arguments.empty() ? name : name + ">";
  }

  bool reportDepth(Span site) {
    std::string chain;
    int shown = 0;
    for (const Instance& link : chain_) {
      if (link.function == chain_.back().function && shown++ < 2) chain += nameOf(link) + " → ";
    }
    diagnostics_.report(Diag::InstanceDepthLimit, site, "monomorphization depth limit exceeded")
        .note("instantiation chain: {}...", chain)
        .note("reached level {}; the limit is {} (--mono-depth-limit)", shown, depthLimit_);
    return false;
  }

  bool reportTypeDepth(DataId definition, Span site) {
    diagnostics_
        .report(Diag::TraitDepthLimit, site,
                "type depth limit exceeded: `{}` holds ever larger types",
                program_.symbols.text(program_.data[definition].name))
        .note("types with associated types as fields may nest {} deep", kMaxTypeDepth);
    return false;
  }

  bool reportEndless(TypeId type, Span site) {
    diagnostics_
        .report(Diag::StructContainsItself, site, "`{}` contains itself through an associated type",
                typeName(program_, type))
        .help("let the associated type be an array, which holds its elements apart");
    return false;
  }

  bool reportCount(std::string_view what, Span site) {
    diagnostics_
        .report(Diag::InstanceCountLimit, site,
                "the program needs more than the limit of 1,000,000 instances")
        .note("generic {} are instantiated once for each list of type arguments", what);
    return false;
  }

  void reportSize(TypeId id, Span site) {
    const Type type = program_.types[id];
    const bool isPlainDefinition = type.kind == TypeKind::Data && type.arguments.empty();
    diagnostics_
        .report(Diag::ScalarPartLimit, isPlainDefinition ? program_.data[type.data()].span : site,
                "`{}` has more than the limit of 65,536 scalar parts", typeName(program_, id))
        .help("keep large amounts of data in an array, which counts as one part");
  }

  Program& program_;
  std::uint32_t depthLimit_;
  Diagnostics& diagnostics_;
  NeedFinder finder_;
  // Not a table of all functions: each entry of a REPL reaches few of them.
  std::unordered_map<std::uint32_t, FunctionState> functions_;
  IdVector<InstanceId, Span> sites_;
  std::vector<Instance> chain_;
  std::vector<Span> typeSites_;
  std::size_t dataCount_ = 0;
  std::vector<Use<TypeId>> withAssociatedFields_;
  std::size_t typeDepth_ = 0;
  HashMap<TypeId, bool> isFinite_;  // False while the search is inside the type.
};

}  // namespace

std::optional<InstanceTable> collectInstances(Program& program, Layouts& layouts,
                                              std::span<const FunctionId> roots,
                                              std::uint32_t depthLimit, Diagnostics& diagnostics) {
  InstanceCollector collector(program, depthLimit, diagnostics);
  if (collector.findInstances(roots) && collector.findTypes() && collector.checkSizes(layouts)) {
    return std::move(collector.table);
  }
  return std::nullopt;
}

}  // namespace sprout::ir
