// Reading templates, and filling them in.

#include <algorithm>
#include <map>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kTemplateAttempts = 4;
constexpr std::size_t kLongestResultName = 60;

Template parseTemplate(Feature feature, const TemplateRow& row) {
  Template form{
      .feature = feature, .weight = row.weight, .multiplies = row.result.starts_with('*')};
  form.result = parseType(row.result.substr(form.multiplies ? 1 : 0));
  std::string_view rest = row.code;
  for (std::size_t at = rest.find('$'); at != Code::npos; at = rest.find('$')) {
    const Type type = parseType(rest.substr(at + 3));
    form.text(rest.substr(0, at)).hole(static_cast<HoleKind>(rest[at + 1]), type);
    rest.remove_prefix(at + type->name.size() + std::size("$v()") - 1);
  }
  return form.text(rest);
}

class Instantiation {
 public:
  Instantiation(Generator& g, const Template& form) : g_(g), form_(form) {}

  // Chooses the types and places. False if the template cannot be used here.
  bool prepare(const Type& wanted) {
    if (!mayRepeat(g_, form_.cost)) return false;
    Types variables;
    collectParameters(form_.result, variables);
    for (const Hole& hole : form_.holes) collectParameters(hole.type, variables);
    if (form_.isClosed) {
      for (const Type& variable : variables) bindings_.emplace_back(variable, variable);
      known_ = variables;
    }
    if (wanted && !matchType(form_.result, wanted, bindings_)) return false;
    for (const Hole& hole : form_.holes) {
      if (hole.kind == HoleKind::Place && !choosePlace(hole.type)) return false;
    }
    if (!form_.holes.empty() && g_.random.percent(85) && !borrowTypes(form_.holes.front())) {
      return false;
    }
    if (!std::ranges::all_of(variables, [&](const Type& variable) { return bind(variable); })) {
      return false;
    }
    result_ = substitute(form_.result, bindings_);
    return wanted || result_->name.size() <= kLongestResultName;
  }

  Code fill() {
    g_.charge(form_.cost);
    // No other operand may undo the checks that the places depend on.
    const auto freeze = [&](int change) {
      for (const Place& place : places_) {
        if (!place.checks.empty()) g_.scope[place.variable].frozen += change;
      }
    };
    freeze(1);
    Code code = form_.start;
    for (const Hole& hole : form_.holes) {
      code += fillHole(hole) + hole.after;
      collectParameters(hole.type, known_);
    }
    freeze(-1);
    if (!form_.multiplies || (g_.context().runsOnce && g_.budget.takeMultiplication())) return code;
    return result_ == kString ? cat({"clipped(", code, ")"}) : asReceiver(code) + ".take(6)";
  }

  const Type& result() const { return result_; }
  const std::vector<Code>& checks() const { return checks_; }

 private:
  bool fits(const Type& pattern, const Type& type) const {
    Bindings attempt = bindings_;
    return matchType(pattern, type, attempt);
  }

  bool choosePlace(const Type& pattern) {
    auto place =
        findPlace(g_, Access::Write, [&](const Type& type) { return fits(pattern, type); });
    const auto overlaps = [&](const Place& other) { return overlap(*place, other); };
    if (!place || std::ranges::any_of(places_, overlaps)) return false;
    matchType(pattern, place->type, bindings_);
    checks_.insert(checks_.end(), place->checks.begin(), place->checks.end());
    // Storing a tree inside itself doubles it.
    const Variable& root = g_.scope[place->variable];
    limitsOperands_ |= !g_.context().runsOnce && !has(place->type, kNoRecursion) &&
                       (place->code != root.name || root.isPart);
    places_.push_back(std::move(*place));
    return true;
  }

  // Takes the types of a variable that fits, so that the template gets to work on earlier results.
  // False if there is none, and the template would have to make a value only to take it apart.
  bool borrowTypes(const Hole& hole) {
    for (const std::size_t index : usableVariables(g_, Access::Read)) {
      const Type& type = g_.scope[index].type;
      if (fits(hole.type, type)) return matchType(hole.type, type, bindings_);
    }
    return hole.kind != HoleKind::Receiver || hole.type->arguments.empty() ||
           (hole.type->data != nullptr && hole.type->data->isOwn);
  }

  bool bind(const Type& variable) {
    Type type = lookUp(bindings_, variable);
    if (!type) {
      type = chooseType(g_, variable->bounds & ~kOwnTraits, 1);
      bindings_.emplace_back(variable, type);
    }
    return satisfy(g_, type, variable->bounds);
  }

  // Inference goes left to right, so the context gives a type once earlier holes have fixed it.
  bool isKnown(const Type& pattern) const {
    if (pattern->kind == Kind::Parameter) return std::ranges::count(known_, pattern) > 0;
    return std::ranges::all_of(pattern->arguments, [&](const Type& part) { return isKnown(part); });
  }

  Typing typingOf(const Type& pattern) const {
    return isKnown(pattern) ? Typing::FromContext : Typing::Own;
  }

  Code value(const Type& pattern, const Type& type) {
    if (pattern->kind == Kind::Function && g_.random.percent(70)) {
      const bool isInferred = std::all_of(pattern->arguments.begin(), pattern->arguments.end() - 1,
                                          [&](const Type& part) { return isKnown(part); });
      return closure(g_, type, isInferred ? ParameterTypes::Inferred : ParameterTypes::Written);
    }
    const Want want{type, typingOf(pattern)};
    return limitsOperands_ ? limitedValue(g_, want) : expression(g_, want);
  }

  Code divisor(const Type& type) {
    if (g_.random.percent(30)) return cat({"(", smallInteger(g_, {type}), " + 1)"});
    const Integer value =
        g_.random.percent(80) ? g_.random.oneOf({1, 2, 3, 4, 7, 8, 10, 64}) : chooseEdge(g_, type);
    return integerLiteral(value == 0 || value == -1 ? 5 : value, expected(type));
  }

  Code fillHole(const Hole& hole) {
    const Type type = substitute(hole.type, bindings_);
    switch (hole.kind) {
      case HoleKind::Value: return value(hole.type, type);
      case HoleKind::Operand: return asOperand(value(hole.type, type));
      case HoleKind::Receiver: return asReceiver(expression(g_, {type}));
      case HoleKind::Limited: return limitedValue(g_, {type});
      case HoleKind::Fresh: return g_.random.percent(75) ? construct(g_, {type}) : leaf(g_, {type});
      case HoleKind::Callee: return cat({"(", expression(g_, {type}), ")"});
      case HoleKind::Small: return smallInteger(g_, {type, typingOf(hole.type)});
      case HoleKind::Divisor: return divisor(type);
      case HoleKind::Edge: {
        const Code edge = integerLiteral(chooseEdge(g_, type), {type});
        return g_.random.percent(70) ? cat({"black_box(", edge, ")"}) : asReceiver(edge);
      }
      case HoleKind::Place: return places_[placesUsed_++].code;
      case HoleKind::TypeName: return type->name;
    }
    return {};
  }

  Generator& g_;
  const Template& form_;
  Bindings bindings_;
  Types known_;
  Type result_;
  std::vector<Place> places_;
  std::size_t placesUsed_ = 0;
  std::vector<Code> checks_;
  bool limitsOperands_ = false;
};

// The built-in templates, by what they may give.
struct TemplateIndex {
  TemplateIndex() {
    Templates all;
    addOperatorTemplates(all);
    addLibraryTemplates(all);

    for (const Template& form : all) {
      const Type& result = form.result;
      if (result == kUnit || std::ranges::count(form.holes, HoleKind::Place, &Hole::kind) > 0) {
        statements.push_back(form);
      }
      if (result == kUnit) continue;
      values.push_back(form);
      for (int i = 0; i <= static_cast<int>(Kind::Parameter); ++i) {
        if (mayGive(result, static_cast<Kind>(i))) byKind[static_cast<Kind>(i)].push_back(form);
      }
    }
  }

  static bool mayGive(const Type& result, Kind kind) {
    if (result->kind != Kind::Parameter) return result->kind == kind;
    if ((result->bounds & kInteger) != 0) return kind == Kind::Integer;
    if ((result->bounds & kFloat) != 0) return kind == Kind::Float;
    return (result->bounds & kNumber) == 0 || kind <= Kind::Float;
  }

  Templates values;
  Templates statements;
  std::map<Kind, Templates> byKind;
};

const TemplateIndex& templateIndex() {
  static const TemplateIndex kIndex;
  return kIndex;
}

}  // namespace

void addTemplates(Templates& templates, Feature feature, std::initializer_list<TemplateRow> rows) {
  for (const TemplateRow& row : rows) templates.push_back(parseTemplate(feature, row));
}

TypedCode instantiate(Generator& g, const Template& form, const Type& wanted) {
  Instantiation instantiation(g, form);
  if (!instantiation.prepare(wanted)) return {};
  return {checked(g, instantiation.checks(), instantiation.fill(), instantiation.result()),
          instantiation.result()};
}

Code instantiateStatement(Generator& g, const Template& form) {
  Instantiation instantiation(g, form);
  if (!instantiation.prepare({})) return {};
  const Code code = instantiation.fill();
  const Type& result = instantiation.result();
  if (result == kUnit || (code.ends_with(')') && !code.starts_with('(') && g.random.percent(15)))
    return checked(g, instantiation.checks(), code + ";\n");
  if (instantiation.checks().empty()) return letStatement(g, {code, result});
  return checked(g, instantiation.checks(),
                 has(result, kShow) ? cat({"println!(\"{:?}\", ", code, ");\n"})
                                    : cat({"let _ = ", code, ";\n"}));
}

TypedCode builtInExpression(Generator& g, const Type& wanted) {
  const Templates& templates =
      wanted ? templateIndex().byKind.at(wanted->kind) : templateIndex().values;
  for (int attempt = 0; attempt < (wanted && wanted->kind > Kind::String ? 1 : kTemplateAttempts);
       ++attempt) {
    if (TypedCode made = instantiate(g, draw(g, templates), wanted); made.type) return made;
  }
  return {};
}

TypedCode builtInChange(Generator& g) {
  for (int attempt = 0; attempt < 2 * kTemplateAttempts; ++attempt) {
    const Template& form = draw(g, templateIndex().statements);
    if (form.result == kUnit) continue;
    if (TypedCode made = instantiate(g, form, {}); made.type) return made;
  }
  return {};
}

Code builtInStatement(Generator& g) {
  Code code;
  for (int attempt = 0; attempt < 2 * kTemplateAttempts && code.empty(); ++attempt) {
    code = instantiateStatement(g, draw(g, templateIndex().statements));
  }
  return code;
}

}  // namespace sprout::difftest::generate
