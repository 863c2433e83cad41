// Code that is being typed rarely parses. So a name is put at the cursor, the line is finished in a
// few likely ways until that name shows up in the tree, and the result is analysed as usual.

#include "driver/lsp/query/completion.h"

#include <algorithm>
#include <array>

#include "frontend/sema/check/member_lookup.h"
#include "frontend/syntax/lex/lexer.h"
#include "frontend/syntax/lex/scanning.h"

namespace sprout::driver::lsp::query {
namespace {

using sema::Namespace;
using syntax::TokenKind;

constexpr std::string_view kPlaceholder = "sprout_cursor";
constexpr std::string_view kLineEndings[] = {"", ";", " {}", " => {}", " = 0;"};

// The closers that the file lacks for the brackets that are open at `offset`, innermost first.
std::string missingClosers(std::string_view text, std::size_t offset) {
  constexpr std::string_view kOpeners = "([{";
  constexpr std::string_view kClosers = ")]}";
  std::string open;
  std::array<int, 3> surplus{};
  for (const char& c : text) {
    const bool isBefore = &c < text.data() + offset;
    if (const std::size_t kind = kOpeners.find(c); kind != std::string::npos) {
      ++surplus[kind];
      if (isBefore) open += kClosers[kind];
    } else if (kClosers.find(c) != std::string::npos) {
      --surplus[kClosers.find(c)];
      if (isBefore && open.ends_with(c)) open.pop_back();
    }
  }
  std::string closers;
  for (; !open.empty() && surplus[kClosers.find(open.back())]-- > 0; open.pop_back()) {
    closers += open.back();
  }
  return closers;
}

// The text with its comments and literals blanked out, since brackets in those do not count.
std::string bareCode(std::string text) {
  const auto blank = [&](Span span, char filler) {
    std::fill(&text[span.begin], &text[span.end], filler);
  };
  Diagnostics ignored;
  const syntax::LexedFile lexed = syntax::lex({"", text, 0}, ignored);
  for (const Span comment : lexed.comments) blank(comment, ' ');
  for (const syntax::Token& token : lexed.tokens) {
    if (!isPunctuation(token.kind)) blank(token.span, 'x');
  }
  return text;
}

class Completer {
 public:
  Completer(Analysis& analysis, FileId file, std::size_t cursor)
      : analysis_(analysis),
        items_(analysis.items()),
        program_(analysis.program()),
        file_(file),
        cursor_(program_.sources.file(file).start + cursor),
        scope_(analysis.scopeOf(file)) {}

  // False if the cursor is in text that was lost to a syntax error.
  bool locate() {
    analysis_.walk([&](syntax::Node node, const NodeContext& place) {
      noteBindings(node, place);
      if (!touches(syntax::spanOf(node), cursor_)) return false;
      scope_ = place.scope;
      innermost_ = node;
      if (const auto* expr = std::get_if<const syntax::Expr*>(&node); expr && place.typing) {
        noteExpr(**expr, *place.typing);
      }
      return true;
    });
    // The first kind of node in each family is its Error.
    if (!innermost_) return false;
    return std::visit([](const auto* node) { return node->node.index() != 0; }, *innermost_) &&
           !isGap(*innermost_);
  }

  std::vector<Completion> complete() {
    Diagnostics ignored;
    const std::vector<syntax::Token> tokens =
        syntax::lex(program_.sources.file(file_), ignored).tokens;
    const auto here = std::ranges::find(
        tokens, cursor_, [](const syntax::Token& token) { return token.span.begin; });
    if (here == tokens.end()) return {};  // In a comment or a literal.
    const std::span before(tokens.begin(), here);
    const TokenKind previous = before.empty() ? TokenKind::End : before.back().kind;
    if (previous == TokenKind::Dot) {
      addFieldsAndMethods();
    } else if (previous == TokenKind::ColonColon) {
      addContentsOf(pathBefore(before));
    } else {
      addEverythingInScope();
    }
    std::ranges::stable_sort(found_, {}, &Completion::name);
    found_.erase(std::ranges::unique(found_, {}, &Completion::name).begin(), found_.end());
    return std::move(found_);
  }

 private:
  // Whether the cursor can be in this node, and in none of its children, only by a mistake.
  static bool isGap(syntax::Node node) {
    const auto* expr = std::get_if<const syntax::Expr*>(&node);
    return expr != nullptr &&
           ((*expr)->as<syntax::MatchExpr>() || (*expr)->as<syntax::BlockExpr>());
  }

  // The walk offers just the children of the nodes around the cursor, in order. The patterns and
  // `let`s among those that end before the cursor are what is in scope.
  void noteBindings(syntax::Node node, const NodeContext& place) {
    const Span span = syntax::spanOf(node);
    if (std::holds_alternative<const syntax::Item*>(node) && touches(span, cursor_))
      locals_.clear();
    if (place.typing == nullptr || span.end > cursor_ || outOfScope_.contains(span)) return;
    if (const auto* statement = std::get_if<const syntax::Stmt*>(&node)) {
      if (const auto* let = (*statement)->as<syntax::LetStmt>()) bind(let->pattern, *place.typing);
    } else if (std::holds_alternative<const syntax::Pattern*>(node)) {
      bind(node, *place.typing);
    }
  }

  void bind(syntax::Node node, const sema::Typing& typing) {
    const auto* pattern = std::get_if<const syntax::Pattern*>(&node);
    if (pattern == nullptr) return;
    if (const auto* id = typing[**pattern].as<sema::VariableId>())
      locals_.push_back(typing.variables[*id]);
    syntax::forEachChild(node, [&](syntax::Node child) { bind(child, typing); });
  }

  void noteExpr(const syntax::Expr& expr, const sema::Typing& typing) {
    if (typing.receiver) receiver_ = typing.variables[typing.receiver];
    const auto isHere = [&](Span span) { return touches(span, cursor_); };
    if (const auto* access = expr.as<syntax::FieldExpr>(); access && isHere(access->field.span)) {
      subject_ = typing[*access->base].type;
    } else if (const auto* call = expr.as<syntax::MethodCallExpr>();
               call && isHere(call->method.span)) {
      subject_ = typing[*call->receiver].type;
    } else if (const auto* match = expr.as<syntax::MatchExpr>()) {
      const auto arm = std::ranges::find_if(match->arms, isHere, &syntax::MatchArm::span);
      outOfScope_ = {expr.span.begin, arm != match->arms.end() ? arm->span.begin : cursor_};
    } else if (const auto* block = expr.as<syntax::BlockExpr>()) {
      const auto statement = std::ranges::find_if(block->statements, isHere, &syntax::Stmt::span);
      const auto* let =
          statement != block->statements.end() ? statement->as<syntax::LetStmt>() : nullptr;
      if (let != nullptr) outOfScope_ = let->pattern->span;
    } else if (const auto* branch = expr.as<syntax::IfExpr>(); branch && branch->pattern) {
      if (!isHere(branch->thenBlock->span)) outOfScope_ = branch->pattern->span;
    }
  }

  void add(Symbol name, const Entity& entity) {
    const auto* meaning = std::get_if<sema::Meaning>(&entity);
    if (meaning != nullptr && *meaning == sema::Meaning()) return;
    found_.push_back({std::string(items_.text(name)), kindOf(analysis_, entity),
                      signatureOf(analysis_, entity)});
  }

  // Trying each name that the program or the library spells leaves the rules to the name table.
  template <class Find>
  void addEachName(Find find) {
    for (const Symbol symbol : IdRange<Symbol>{program_.symbols.size()}) {
      for (const Namespace space : {Namespace::Types, Namespace::Values}) {
        if (const auto meaning = find(space, syntax::Name{symbol})) add(symbol, *meaning);
      }
    }
  }

  void addEverythingInScope() {
    for (; !locals_.empty(); locals_.pop_back()) add(locals_.back().name.symbol, locals_.back());
    if (receiver_) add(receiver_->name.symbol, *receiver_);
    addEachName([&](Namespace space, syntax::Name name) {
      return items_.names.findInScope(scope_, space, name);
    });
    for (auto kind = TokenKind::As; syntax::isKeyword(kind); kind = TokenKind(int(kind) + 1)) {
      found_.push_back({std::string(spelling(kind)), EntityKind::Keyword});
    }
    for (auto kind = syntax::MacroKind::Print; kind <= syntax::MacroKind::Todo;
         kind = syntax::MacroKind(int(kind) + 1)) {
      found_.push_back({fmt::format("{}!", spelling(kind)), EntityKind::Function});
    }
    found_.push_back({"matches!", EntityKind::Function});
  }

  void addFieldsAndMethods() {
    if (!subject_) return;
    const ir::Type type = program_.types[subject_];
    if (type.kind == ir::TypeKind::Tuple) {
      for (std::size_t index = 0; index < type.arguments.size(); ++index) {
        found_.push_back({std::to_string(index), EntityKind::Field,
                          ir::typeName(program_, type.arguments[index])});
      }
    } else if (type.kind == ir::TypeKind::Data && !program_.data[type.data()].isEnum) {
      const auto fields = program_.data[type.data()].variants.front().fields;
      const ir::TypeList types = program_.fieldTypes(subject_);
      for (std::size_t index = 0; index < fields.size(); ++index) {
        if (!items_.names.isVisible(fields[index].visibleIn, scope_.module)) continue;
        const Symbol name = fields[index].name;
        found_.push_back({name ? std::string(items_.text(name)) : std::to_string(index),
                          EntityKind::Field, ir::typeName(program_, types[index])});
      }
    }
    addMembers(subject_, sema::MemberLookup::Form::MethodCall);
  }

  void addMembers(ir::TypeId type, sema::MemberLookup::Form form) {
    const ir::TypeKind kind = program_.types.kind(type);
    if (kind == ir::TypeKind::Error || kind == ir::TypeKind::Variable) return;
    for (const std::string_view text : items_.members.memberNames(type)) {
      const Symbol name = program_.symbols.intern(text);
      const auto member =
          sema::MemberLookup(items_, analysis_.unifier(), scope_, type, {name}, form).find();
      std::visit([&](auto id) { add(name, sema::Meaning(id)); }, member);
    }
  }

  // The names of `a::b::`.
  std::vector<syntax::PathSegment> pathBefore(std::span<const syntax::Token> tokens) {
    std::vector<syntax::PathSegment> path;
    for (; tokens.size() >= 2 && tokens.back().kind == TokenKind::ColonColon;
         tokens = tokens.first(tokens.size() - 2)) {
      const syntax::Token& word = tokens[tokens.size() - 2];
      using enum syntax::SegmentKind;
      const syntax::SegmentKind kind = word.kind == TokenKind::SelfValue  ? SelfValue
                                       : word.kind == TokenKind::SelfType ? SelfType
                                       : word.kind == TokenKind::Crate    ? Crate
                                       : word.kind == TokenKind::Super    ? Super
                                                                          : Name;
      path.insert(path.begin(),
                  {kind, {program_.symbols.intern(program_.sources.text(word.span)), word.span}});
    }
    return path;
  }

  void addContentsOf(const std::vector<syntax::PathSegment>& path) {
    if (path.empty()) return;
    const auto [meaning, length] = items_.names.resolvePrefix(scope_, Namespace::Types, path);
    if (length != path.size()) return;
    if (const auto* module = std::get_if<ir::ModuleId>(&meaning)) {
      addEachName([&](Namespace space, syntax::Name name) {
        const auto binding = items_.names.findInModule(*module, space, name);
        const bool isVisible = binding && items_.names.isVisible(binding->visibleIn, scope_.module);
        return isVisible ? std::optional(binding->meaning) : std::nullopt;
      });
    } else if (const auto* trait = std::get_if<ir::TraitId>(&meaning)) {
      for (const ir::FunctionId id : program_.traits[*trait].members) {
        const ir::Function& member = program_.functions[id];
        if (items_.names.isVisible(member.visibleIn, scope_.module))
          add(member.name, sema::Meaning(id));
      }
    } else {
      sema::Unifier& unifier = analysis_.unifier();
      unifier.startBody();
      addContentsOfType(sema::TypeResolver(items_, scope_, [&] {
                          return unifier.fresh();
                        }).apply(meaning, path.back(), true));
    }
  }

  void addContentsOfType(ir::TypeId id) {
    const ir::Type type = program_.types[id];
    if (type.kind == ir::TypeKind::Data && program_.data[type.data()].isEnum) {
      const auto variants = program_.data[type.data()].variants;
      for (std::uint32_t index = 0; index < variants.size(); ++index) {
        add(variants[index].name, sema::Meaning(sema::VariantId{type.data(), index}));
      }
    }
    addMembers(id, sema::MemberLookup::Form::Path);
    std::vector<ir::TraitRef> traits = items_.solver.boundsInForce(type.environment, id);
    std::erase_if(traits, [&](ir::TraitRef each) { return each.self() != id; });
    if (scope_.impl && id == scope_.self && program_.impls[scope_.impl].trait)
      traits.push_back(program_.impls[scope_.impl].traitRef());
    for (const ir::TraitRef each : traits) {
      for (const ir::AssociatedTypeId member : program_.traits[each.trait].associatedTypes)
        add(program_.associatedTypes[member].name, member);
    }
  }

  Analysis& analysis_;
  sema::Items& items_;
  ir::Program& program_;
  FileId file_;
  SourceOffset cursor_;

  sema::Scope scope_;
  std::optional<syntax::Node> innermost_;
  std::vector<sema::Variable> locals_;
  std::optional<sema::Variable> receiver_;
  Span outOfScope_;     // Holds patterns that come before the cursor but do not bind there.
  ir::TypeId subject_;  // Of what stands before the `.`.
  std::vector<Completion> found_;
};

}  // namespace

std::vector<Completion> complete(const Project& project, const std::string& path,
                                 std::size_t cursor) {
  std::string text = project.options.readFile(path).text.value_or("");
  cursor = std::min(cursor, text.size());
  const std::size_t wordEnd = syntax::endOfName(&text[cursor]) - text.data();
  while (cursor > 0 && syntax::isNameCharacter(text[cursor - 1])) --cursor;
  text.replace(cursor, wordEnd - cursor, kPlaceholder);

  const std::string code = bareCode(text);
  const std::size_t wordsEnd = std::min(code.find_first_of(";}\r\n", cursor), code.size());
  // A comment may end the line.
  const std::size_t lineEnd =
      std::max(cursor + kPlaceholder.size(), code.find_last_not_of(' ', wordsEnd - 1) + 1);
  const std::string closers = missingClosers(code, lineEnd);
  const std::size_t beforeBraces = std::min(closers.find('}'), closers.size());
  for (const std::string_view& ending : kLineEndings) {
    const std::string finish = std::string(closers).insert(beforeBraces, ending);
    Analysis analysis(project.with(path, std::string(text).insert(lineEnd, finish)));
    const Analysis::File* file = analysis.findFile(path);
    if (file == nullptr) break;
    Completer completer(analysis, file->id, cursor);
    if (completer.locate() || &ending == std::end(kLineEndings) - 1) return completer.complete();
  }
  return {};
}

}  // namespace sprout::driver::lsp::query
