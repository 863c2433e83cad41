// Names and paths. They stay as written, apart from the suffix of a member and from those names
// that Rust or the twin has taken.
#include <algorithm>

#include <fmt/format.h>

#include "twin/context.h"
#include "twin/prelude.h"

namespace sprout::twin {
namespace {

constexpr std::string_view kRustKeywords[] = {
    "abstract", "as",      "async",  "await",   "become",   "box",    "break", "const",
    "continue", "do",      "dyn",    "else",    "enum",     "extern", "false", "final",
    "fn",       "for",     "if",     "impl",    "in",       "let",    "loop",  "macro",
    "match",    "mod",     "move",   "mut",     "override", "priv",   "pub",   "ref",
    "return",   "static",  "struct", "trait",   "true",     "try",    "type",  "typeof",
    "unsafe",   "unsized", "use",    "virtual", "where",    "while",  "yield"};

bool isRustKeyword(std::string_view text) {
  return std::ranges::binary_search(kRustKeywords, text);
}

ir::TraitId traitOf(const ir::Program& program, const ir::Function& function) {
  return function.impl ? program.impls[function.impl].trait : function.trait;
}

bool lendsReceiver(const ir::Function& function) {
  return function.hasReceiver && function.parameters.front().isLent;
}

}  // namespace

// The twin's own names are `rt` and those that start with two underscores.
Code Context::name(Symbol symbol) const {
  const Code text(items.text(symbol));
  if (text == "rt" || text.starts_with("__")) return "__own_" + text;
  return isRustKeyword(text) ? "r#" + text : text;
}

Code Context::parameterNames(const ir::Data& data) const {
  return joinEach(data.generics, [&](const ir::TypeParameter& each) { return name(each.name); });
}

Code Context::label(syntax::Name label) const {
  const Code text(items.text(label.symbol));
  return isRustKeyword(text.substr(1)) || text.ends_with('_') ? text + "_" : text;
}

// Sprout prefers inherent methods, then the program's traits, then the standard ones. Rust has no
// order among traits, which the prelude's methods all are, and it prefers `self` to `&mut self`
// wherever they stand. Where that could matter, the program's member gets a suffix of its own.
void Context::findContestedNames() {
  for (const ir::Function& function : program.functions) {
    if (!function.impl && !function.trait) continue;
    if (items.isStandard(function.module)) {
      contestedInTraits_.insert(function.name);
      if (function.trait) contestedInImpls_.insert(function.name);
    } else if (!traitOf(program, function) && lendsReceiver(function)) {
      contestedInTraits_.insert(function.name);
    }
  }
}

Code Context::functionName(ir::FunctionId id, Span use) const {
  const ir::Function& function = program.functions[id];
  const ir::TraitId trait = traitOf(program, function);
  const bool isMember = function.impl || function.trait;
  const Code text(items.text(function.name));
  Code spelling = isMember ? text + "_" : name(function.name);
  if (isOwn(trait ? program.traits[trait].module : function.module)) {
    if (trait && contestedInTraits_.contains(function.name)) return text + "_of_trait";
    if (!trait && lendsReceiver(function) && contestedInImpls_.contains(function.name))
      return text + "_of_impl";
    return spelling;
  }
  // Arrays and floats have these both of their own and from `Ord`.
  if (!trait && isMember && (text == "min" || text == "max" || text == "clamp"))
    spelling = text + "_of_impl";
  if (trait && trait != program.known(ir::KnownTrait::Ord) && (text == "min" || text == "max"))
    spelling = text + "_of_items";
  if (!items.isStandard(trait ? program.traits[trait].module : function.module) ||
      !preludeMentions(spelling)) {
    refuse(use, fmt::format("the twin has no `{}`", text));
  }
  return spelling;
}

Code Context::segments(std::span<const syntax::PathSegment> segments, const Code& last) const {
  return joinEach(
      segments,
      [&](const syntax::PathSegment& segment) {
        if (segment.kind == syntax::SegmentKind::Crate) return Code("crate::program");
        const bool isReplaced = &segment == &segments.back() && !last.empty();
        return (isReplaced ? last : name(segment.name)) + typeArguments(segment.arguments);
      },
      "::");
}

Code Context::path(const syntax::Path& written, const Code& last) const {
  Code rest = segments(written.segments, last);
  const syntax::QualifiedStart* start = written.qualified;
  if (start == nullptr) return rest;
  return "<" + type(*start->type) + (start->trait != nullptr ? " as " + path(*start->trait) : "") +
         ">::" + rest;
}

}  // namespace sprout::twin
