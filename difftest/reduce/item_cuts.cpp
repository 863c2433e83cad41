#include <algorithm>
#include <map>

#include "difftest/reduce/cuts.h"
#include "frontend/base/support/overloaded.h"
#include "frontend/syntax/lex/lexer.h"

namespace sprout::difftest {
namespace {

using syntax::Expr;
using syntax::Item;

std::vector<Span> wordsIn(const Document& document) {
  Diagnostics ignored;
  std::vector<Span> words;
  for (const syntax::Token& token : syntax::lex(document.file(), ignored).tokens) {
    if (token.kind == syntax::TokenKind::Identifier || syntax::isKeyword(token.kind))
      words.push_back(token.span);
  }
  return words;
}

// A call, or a positional pattern, of a function or constructor.
struct Application {
  Span span;
  std::vector<Span> arguments;  // A method's receiver first.
  ir::TypeList typeArguments;
  bool isMethodCall = false;
};

// By the position of the name in the definition.
std::map<SourceOffset, std::vector<Application>> applicationsIn(Document& document) {
  std::map<SourceOffset, std::vector<Application>> result;
  const ir::Program& program = document.program();
  const auto add = [&](const sema::TypedNode& callee, Application application,
                       const auto& arguments) {
    for (const auto* argument : arguments) application.arguments.push_back(argument->span);
    if (const auto* instance = callee.as<ir::Instance>()) {
      application.typeArguments = instance->arguments;
      result[program.functions[instance->function].span.begin].push_back(application);
    } else if (const auto* variant = callee.as<sema::VariantId>()) {
      result[program.data[variant->data].variants[variant->index].span.begin].push_back(
          application);
    }
  };
  document.forEach<Expr, syntax::CallExpr>([&](const Expr& expr, const syntax::CallExpr& call) {
    add(document.typed(*call.callee), {expr.span}, call.arguments);
  });
  document.forEach<Expr, syntax::MethodCallExpr>(
      [&](const Expr& expr, const syntax::MethodCallExpr& call) {
        add(document.typed(expr), {expr.span, {call.receiver->span}, {}, true}, call.arguments);
      });
  document.forEach<syntax::Pattern, syntax::TupleStructPattern>(
      [&](const syntax::Pattern& pattern, const syntax::TupleStructPattern& parts) {
        add(document.typed(pattern), {pattern.span}, parts.elements);
      });
  return result;
}

template <class Visit>
void forEachEditableFunction(Document& document, const Visit& visit) {
  document.forEach<Item, syntax::FunctionItem>(
      [&](const Item& item, const syntax::FunctionItem& function) {
        if (function.body != nullptr && function.body->value != nullptr &&
            document.isEditable(*function.body->value))
          visit(item, function);
      });
}

// The edits that put `replacement` for each word `name` inside `span`.
void rename(const Document& document, std::span<const Span> words, Span span, std::string_view name,
            std::string_view replacement, Cut& cut) {
  for (const Span word : words) {
    if (span.contains(word) && document.text(word) == name)
      cut.push_back({word, std::string(replacement)});
  }
}

std::string inlined(const Document& document, std::span<const Span> words,
                    const syntax::FunctionItem& function, const Application& call) {
  std::string lets;
  std::span<const Span> arguments = call.arguments;
  if (function.receiver.kind != syntax::ReceiverKind::None) {
    const bool isLent = function.receiver.kind == syntax::ReceiverKind::ByMut;
    lets =
        fmt::format(" let {}this = {}{};",
                    function.receiver.kind == syntax::ReceiverKind::MutValue ? "mut " : "",
                    isLent && call.isMethodCall ? "&mut " : "", document.text(arguments.front()));
    arguments = arguments.subspan(1);
  }
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const syntax::Parameter& parameter = function.parameters[index];
    const bool keepsType = call.typeArguments.empty() && !parameter.byMut;
    lets += fmt::format(" let {} = {};",
                        document.text(keepsType ? parameter.span : parameter.pattern->span),
                        document.text(arguments[index]));
  }
  const Span body = function.body->value->span;
  Cut cut = {{{body.begin, body.begin + 1}, "{" + lets}};
  rename(document, words, body, "self", "this", cut);
  EditSet edits(document.text(body), body.begin);
  edits.add(cut);
  return edits.apply();
}

void addBoundCuts(const Document& document, const syntax::Generics& generics,
                  std::vector<Cut>& cuts) {
  const auto extent = [](const syntax::TypeParameter& parameter) {
    return parameter.bounds.empty() ? parameter.name.span
                                    : parameter.name.span.to(parameter.bounds.back().trait.span);
  };
  for (const syntax::TypeParameter& parameter : generics.parameters) {
    const Span whole = extent(parameter);
    cuts.push_back({{generics.parameters.size() == 1 ? document.withBrackets(whole, whole)
                                                     : document.withComma(whole),
                     ""}});
    if (!parameter.bounds.empty()) cuts.push_back({{{parameter.name.span.end, whole.end}, ""}});
    for (std::size_t index = 1; index < parameter.bounds.size(); ++index) {
      const Span previous = parameter.bounds[index - 1].trait.span;
      const Span current = parameter.bounds[index].trait.span;
      cuts.push_back({{{previous.end, current.end}, ""}});
      if (index == 1) cuts.push_back({{{previous.begin, current.begin}, ""}});
    }
  }
}

}  // namespace

std::vector<Cut> moduleFileCuts(Document& document, const FileReader& readModule) {
  Cut cut;
  std::vector<std::pair<Span, std::string_view>> around;
  document.forEach<Item, syntax::ModuleItem>(
      [&](const Item& item, const syntax::ModuleItem& module) {
        while (!around.empty() && !around.back().first.contains(item.span)) around.pop_back();
        around.emplace_back(item.span, document.text(module.name));
        if (module.isInline) return;
        std::string path;
        for (const auto& [span, name] : around) path.append(path.empty() ? "" : "/").append(name);
        if (const auto text = readModule(path + ".spr").text)
          cut.push_back({{item.span.end - 1, item.span.end}, " {\n" + *text + "\n}"});
      });
  return {cut};
}

std::vector<Cut> unusedItemCuts(Document& document) {
  const std::vector<Span> words = wordsIn(document);
  std::map<std::string_view, std::vector<Span>> mentions;
  for (const Span word : words) mentions[document.text(word)].push_back(word);
  std::vector<Cut> cuts;
  for (const syntax::Node node : document.nodes()) {
    const auto* item = std::get_if<const Item*>(&node);
    if (item == nullptr) continue;
    const syntax::Name name = std::visit(
        Overloaded{
            [](const auto& named) -> decltype(syntax::Name(named.name)) { return named.name; },
            [](const syntax::ImplItem&) { return syntax::Name(); },
            [](const syntax::UseItem&) { return syntax::Name(); },
            [](const syntax::ExternItem&) { return syntax::Name(); }},
        (*item)->node);
    if (!name || document.text(name) == "main") continue;
    if (std::ranges::all_of(mentions[document.text(name)],
                            [&](Span word) { return (*item)->span.contains(word); })) {
      cuts.push_back({{(*item)->span, ""}});
    }
  }
  return cuts;
}

std::vector<Cut> inliningCuts(Document& document) {
  const std::vector<Span> words = wordsIn(document);
  auto applications = applicationsIn(document);
  std::vector<Cut> cuts;
  forEachEditableFunction(document, [&](const Item& item, const syntax::FunctionItem& function) {
    const std::vector<Application>& calls = applications[function.name.span.begin];
    const std::size_t count =
        function.parameters.size() + (function.receiver.kind != syntax::ReceiverKind::None ? 1 : 0);
    if (calls.size() != 1 || item.span.contains(calls[0].span) ||
        calls[0].arguments.size() != count)
      return;
    cuts.push_back(
        {{item.span, ""}, {calls[0].span, inlined(document, words, function, calls[0])}});
  });
  return cuts;
}

std::vector<Cut> parameterCuts(Document& document) {
  auto applications = applicationsIn(document);
  std::vector<Cut> cuts;
  const auto dropEach = [&](syntax::Name owner, const auto& parameters, std::size_t skipped) {
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      Cut& cut = cuts.emplace_back(Cut{{document.withComma(parameters[index].span), ""}});
      for (const Application& use : applications[owner.span.begin]) {
        if (use.arguments.size() == parameters.size() + skipped)
          cut.push_back({document.withComma(use.arguments[index + skipped]), ""});
      }
    }
  };
  forEachEditableFunction(document, [&](const Item&, const syntax::FunctionItem& function) {
    dropEach(function.name, function.parameters,
             function.receiver.kind != syntax::ReceiverKind::None ? 1 : 0);
  });
  document.forEach<Item, syntax::StructItem>([&](const Item&, const syntax::StructItem& record) {
    if (record.fields.shape == syntax::FieldShape::Tuple)
      dropEach(record.name, record.fields.list, 0);
  });
  document.forEach<Item, syntax::EnumItem>([&](const Item&, const syntax::EnumItem& choice) {
    for (const syntax::Variant& variant : choice.variants) {
      if (variant.fields.shape == syntax::FieldShape::Tuple)
        dropEach(variant.name, variant.fields.list, 0);
    }
  });
  return cuts;
}

std::vector<Cut> genericCuts(Document& document) {
  const std::vector<Span> words = wordsIn(document);
  auto applications = applicationsIn(document);
  std::vector<Cut> cuts;
  forEachEditableFunction(document, [&](const Item& item, const syntax::FunctionItem& function) {
    const auto parameters = function.generics.parameters;
    const std::vector<Application>& calls = applications[function.name.span.begin];
    if (!parameters.empty() && !calls.empty() && function.generics.predicates.empty()) {
      const Span last = parameters.back().bounds.empty()
                            ? parameters.back().name.span
                            : parameters.back().bounds.back().trait.span;
      const Span list = document.withBrackets(parameters.front().name.span, last);
      Cut& cut = cuts.emplace_back(Cut{{list, ""}});
      const ir::TypeList types = calls.back().typeArguments.last(parameters.size());
      for (std::size_t index = 0; index < types.size(); ++index) {
        rename(document, words, {list.end, item.span.end}, document.text(parameters[index].name),
               ir::typeName(document.program(), types[index]), cut);
      }
    }
    addBoundCuts(document, function.generics, cuts);
  });
  document.forEach<Item, syntax::ImplItem>([&](const Item&, const syntax::ImplItem& impl) {
    addBoundCuts(document, impl.generics, cuts);
  });
  return cuts;
}

std::vector<Cut> typeCuts(Document& document) {
  std::map<std::string, Cut, std::less<>> byType;
  for (const syntax::Node node : document.nodes()) {
    const auto* type = std::get_if<const syntax::Type*>(&node);
    if (type != nullptr && document.text((*type)->span).size() > 3)
      byType[std::string(document.text((*type)->span))].push_back({(*type)->span, "i64"});
  }
  for (const syntax::Node node : document.nodes()) {
    const auto* expr = std::get_if<const Expr*>(&node);
    const sema::TypedNode typed = expr != nullptr ? document.typed(**expr) : sema::TypedNode();
    if (!typed.type) continue;
    const auto* call = (*expr)->as<syntax::CallExpr>();
    const bool buildsValue =
        (call != nullptr ? document.typed(*call->callee) : typed).as<sema::VariantId>() !=
            nullptr ||
        (*expr)->as<syntax::LiteralExpr>() != nullptr ||
        (*expr)->as<syntax::TupleExpr>() != nullptr ||
        (*expr)->as<syntax::ArrayExpr>() != nullptr || (*expr)->as<syntax::RepeatExpr>() != nullptr;
    const auto found =
        buildsValue ? byType.find(ir::typeName(document.program(), typed.type)) : byType.end();
    if (found != byType.end()) found->second.push_back({(*expr)->span, "0"});
  }
  std::vector<Cut> cuts;
  cuts.reserve(byType.size());
  for (auto& [name, cut] : byType) cuts.push_back(std::move(cut));
  return cuts;
}

}  // namespace sprout::difftest
