#include "frontend/sema/resolve/attributes.h"

#include <algorithm>

#include "frontend/base/support/internal_error.h"

namespace sprout::sema {
namespace {

constexpr std::string_view kKnownData[] = {
#define SPROUT_KNOWN_DATA(Name) #Name,
#include "frontend/ir/known.def"
};
constexpr std::string_view kKnownTraits[] = {
#define SPROUT_KNOWN_TRAIT(Name) #Name,
#include "frontend/ir/known.def"
};
constexpr std::string_view kKnownFunctions[] = {
#define SPROUT_KNOWN_FUNCTION(Name) #Name,
#include "frontend/ir/known.def"
};

template <class Enum, class Table, class Projection = std::identity>
Enum entryNamed(const Table& table, std::string_view name, Projection projection = {}) {
  const auto found = std::ranges::find(table, name, projection);
  if (found == std::end(table))
    internalError("the standard library declares an unknown `{}`", name);
  return static_cast<Enum>(found - std::begin(table));
}

void markKnown(ir::Program& program, std::string_view name, const Meaning& meaning) {
  if (const auto* data = std::get_if<ir::DataId>(&meaning)) {
    program.setKnown(entryNamed<ir::KnownData>(kKnownData, name), *data);
  } else if (const auto* trait = std::get_if<ir::TraitId>(&meaning)) {
    program.setKnown(entryNamed<ir::KnownTrait>(kKnownTraits, name), *trait);
  } else {
    program.setKnown(entryNamed<ir::KnownFunction>(kKnownFunctions, name),
                     std::get<ir::FunctionId>(meaning));
  }
}

bool applyStandardAttribute(Items& items, const syntax::Attribute& attribute,
                            const Meaning& meaning) {
  const std::string_view name = items.text(attribute.name.symbol);
  if (name == "known" && attribute.value != nullptr) {
    markKnown(items.program, attribute.value->value, meaning);
    return true;
  }
  if (name == "after_traits") {
    // An impl has no meaning, but is the last that was declared.
    items.implsAfterTraits.emplace(items.program.impls.size() - 1);
    return true;
  }
  const auto* id = std::get_if<ir::FunctionId>(&meaning);
  if (id == nullptr) return false;
  ir::Function& function = items.program.functions[*id];
  if (name == "intrinsic") {
    function.kind = ir::FunctionKind::Intrinsic;
    const std::string_view operation =
        attribute.value != nullptr ? attribute.value->value : items.text(function.name);
    function.intrinsic =
        entryNamed<ir::Intrinsic>(ir::kIntrinsics, operation, &ir::IntrinsicInfo::name);
  } else if (name == "runtime") {
    function.kind = ir::FunctionKind::Runtime;
  } else if (name == "in_bounds") {
    function.skipsBoundsChecks = true;
  } else if (name == "moves_by_hand" || name == "keeps_receiver") {
    function.movesByHand = true;
    function.keepsReceiver = name == "keeps_receiver";
  } else {
    return false;
  }
  return true;
}

void markTest(Items& items, const syntax::Item& item, const syntax::Attribute& attribute,
              const Meaning& meaning) {
  const auto* syntax = item.as<syntax::FunctionItem>();
  if (syntax != nullptr && syntax->parameters.empty() && syntax->generics.parameters.empty()) {
    ir::Function& function = items.program.functions[std::get<ir::FunctionId>(meaning)];
    function.isTest = !function.impl && !function.trait;
    if (function.isTest) return;
  }
  items.diagnostics.report(Diag::MisplacedAttribute, attribute.span,
                           "`#[test]` belongs on a free function without parameters");
}

void setLinkName(Items& items, const syntax::Attribute& attribute, const Meaning& meaning) {
  const auto* id = std::get_if<ir::FunctionId>(&meaning);
  if (id != nullptr && items.program.functions[*id].linkName && attribute.value != nullptr) {
    items.program.functions[*id].linkName = items.program.symbols.intern(attribute.value->value);
  } else {
    items.diagnostics.report(Diag::MisplacedAttribute, attribute.span,
                             "`#[link_name = \"…\"]` belongs on a function of an `extern` block");
  }
}

}  // namespace

void applyAttributes(Items& items, const syntax::Item& item, ir::ModuleId module,
                     const Meaning& meaning) {
  if (item.as<syntax::ErrorItem>() != nullptr) return;
  for (const syntax::Attribute& attribute : item.attributes) {
    if (items.isStandard(module) && applyStandardAttribute(items, attribute, meaning)) continue;
    const std::string_view name = items.text(attribute.name.symbol);
    if (name == "test" && attribute.value == nullptr) {
      markTest(items, item, attribute, meaning);
    } else if (name == "link_name") {
      setLinkName(items, attribute, meaning);
    } else {
      items.diagnostics
          .report(Diag::UnknownAttribute, attribute.span, "unknown attribute `{}`", name)
          .note("the attributes are `#[test]` and `#[link_name]`");
    }
  }
}

}  // namespace sprout::sema
