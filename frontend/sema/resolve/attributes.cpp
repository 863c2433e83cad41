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
  const auto* id = std::get_if<ir::FunctionId>(&meaning);
  if (syntax != nullptr && id != nullptr && syntax->generics.parameters.empty() &&
      syntax->generics.implTraits.empty()) {
    ir::Function& function = items.program.functions[*id];
    if (function.isTest) return;
    function.isTest = !function.impl && !function.trait && !function.linkName;
    if (function.isTest) return items.tests.push_back({*id});
  }
  items.diagnostics.report(Diag::MisplacedAttribute, attribute.span,
                           "`#[test]` belongs on a free function without type parameters");
}

// Follows the function's `#[test]`, if it has one.
void describeTest(Items& items, const syntax::Item& item, const syntax::Attribute& attribute,
                  const Meaning& meaning) {
  const std::string_view name = items.text(attribute.name.symbol);
  if (items.tests.empty() || meaning != Meaning(items.tests.back().function)) {
    items.diagnostics.report(Diag::MisplacedAttribute, attribute.span,
                             "`#[{}]` belongs on a `#[test]` function", name);
  } else if (name == "ignore") {
    items.tests.back().isIgnored = true;
  } else if (!item.as<syntax::FunctionItem>()->parameters.empty()) {
    items.diagnostics.report(Diag::MisplacedAttribute, attribute.span,
                             "`#[should_panic]` belongs on a test without parameters");
  } else {
    items.tests.back().shouldPanic = true;
    if (attribute.value != nullptr) items.tests.back().expectedPanic = attribute.value->value;
  }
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
  std::vector<const syntax::Attribute*> ofTest;
  for (const syntax::Attribute& attribute : item.attributes) {
    if (items.isStandard(module) && applyStandardAttribute(items, attribute, meaning)) continue;
    const std::string_view name = items.text(attribute.name.symbol);
    if (name == "test" && attribute.value == nullptr) {
      markTest(items, item, attribute, meaning);
    } else if (name == "link_name") {
      setLinkName(items, attribute, meaning);
    } else if (name == "ignore" || name == "should_panic") {
      ofTest.push_back(&attribute);
    } else if (name != "cfg") {
      items.diagnostics
          .report(Diag::UnknownAttribute, attribute.span, "unknown attribute `{}`", name)
          .note("{}", syntax::kListOfAttributes);
    }
  }
  for (const syntax::Attribute* attribute : ofTest) describeTest(items, item, *attribute, meaning);
}

}  // namespace sprout::sema
