// The layouts that many constructs share.

#include "frontend/syntax/format/styler.h"

namespace sprout::syntax {

Doc BracketList::contents(const ListStyle& style) const {
  Doc all;
  for (std::size_t index = 0; index < elements.size(); ++index) {
    if (index != 0) {
      const bool shares =
          style.ownLineAt != SIZE_MAX && index != style.ownLineAt && index != style.ownLineAt + 1;
      all += {Doc::text(","), style.fillsLines || shares ? Doc::line().grouped() : Doc::line()};
    }
    all += {elements[index].before, elements[index].doc};
  }
  if (elements.empty() || style.lastComma == ListStyle::Comma::Never) return {all, afterLast};
  const bool always = style.lastComma == ListStyle::Comma::Always;
  return {all, always ? Doc::text(",") : Doc::optionalComma(), afterLast};
}

// Not yet a group.
Doc BracketList::broken(const ListStyle& style) const {
  const Doc inside = contents(style);
  if (inside.width() == 0) return {opener, closer};
  const Doc edge = padded ? Doc::line() : Doc::softLine();
  std::size_t width = inside.width();
  if (style.lastIsUnmeasured)
    width -= elements.back().doc.width() - elements.back().doc.startWidth();
  return {opener, Doc{edge, inside}.indented(), Doc::breakIf(!compact && width > style.flatWidth),
          edge, closer};
}

Doc BracketList::layOut(const ListStyle& style) const {
  const Doc vertical = broken(style);
  if (!style.lastOverflows || afterLast.width() != 0) return vertical.grouped();

  Doc leading;
  for (const Element& element : elements) {
    leading += element.before;
    if (&element != &elements.back()) leading += {element.doc, Doc::text(","), Doc::space()};
  }
  const Doc& last = elements.back().doc;
  const std::size_t firstLine = leading.width() + last.startWidth();
  if (firstLine > style.flatWidth) return vertical.grouped();
  const bool isAlone = elements.size() == 1;
  const auto overflows = [firstLine, isAlone, width = last.width()](const Room& room) {
    return room.fitsStart(firstLine + 1) && (isAlone || !room.fitsOnNextLine(width));
  };
  if (!last.canBeFlat()) {
    return vertical.orElse({opener, leading, last, closer}, std::not_fn(overflows));
  }
  const bool tooWide = !vertical.canBeFlat() && !style.lastIsUnmeasured;
  return Doc{opener, leading, last, tooWide ? Doc::breakBehind() : Doc(), closer}.orElse(vertical,
                                                                                         overflows);
}

BracketList Styler::readList(const ElementReader& element, Blanks blanks) {
  const char opener = peek().front();
  const char closer = ")]}>|"[std::string_view("([{<|").find(opener)];
  BracketList list{.opener = mark(), .padded = opener == '{', .compact = compact_};
  while (peek().front() != closer) {
    const Doc before = blanks == Blanks::Keep ? gap() : comments();
    list.elements.push_back({before, Doc{element(list.elements.size()), inlineComments()}});
    skip(",");
  }
  list.afterLast = comments();
  list.closer = mark();
  return list;
}

Doc Styler::tuple(const BracketList& list, ListStyle style) {
  if (list.elements.size() == 1) style = {.lastComma = ListStyle::Comma::Always};
  return list.layOut(style);
}

Doc Styler::lines(std::size_t count, const ElementReader& element) {
  const Doc opener = token();
  Doc inside;
  for (std::size_t index = 0; index < count; ++index) {
    inside += {ownLine(), gap(), element(index)};
  }
  inside += comments();
  return Doc{opener, inside.indented(), inside.width() == 0 ? Doc() : Doc::line(), token()}
      .grouped();
}

Doc Styler::rightSide(const Expr* value, Start start) {
  const Doc before = comments();
  const Doc doc = node(value);
  const Doc below = Doc{Doc::line(), before, doc}.indented();
  if (!before.canBeFlat() || start == Start::NextLine) return below.grouped();
  return Doc{Doc::space(), before, doc}.orElse(
      below, [width = doc.width(), first = doc.startWidth()](const Room& room) {
        if (room.fitsOnNextLine(width)) return false;
        return room.fitsStart(first + 1) || !room.fitsOnNextLine(first);
      });
}

}  // namespace sprout::syntax
