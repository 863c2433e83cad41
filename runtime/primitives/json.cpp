#include "runtime/primitives/json.h"

#include <algorithm>

#include "runtime/primitives/format.h"
#include "runtime/primitives/json_scanner.h"
#include "runtime/process/report.h"

namespace sprout::runtime {
namespace {

constexpr std::int64_t kNodeWords = sizeof(JsonNode) / sizeof(std::uint32_t);
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void appendNodes(Array*& words, const void* first, std::int64_t count) {
  auto* room = reinterpret_cast<char*>(roomFor<std::uint32_t>(words, count * kNodeWords));
  copyBytes(room, static_cast<const char*>(first), count * sizeof(JsonNode));
  words->length += count * kNodeWords;
}

const JsonNode* nodeAt(const Array* nodes, std::int64_t word) {
  return reinterpret_cast<const JsonNode*>(spanOf<std::uint32_t>(nodes).data() + word);
}

// A node waits until its container ends, and then moves with its siblings, so they are neighbours.
class JsonParser : public JsonScanner {
 public:
  explicit JsonParser(std::string_view document) : JsonScanner(document), first_(document.data()) {
    addNode({.kind = 'n'});
    finishNodes(0);
    takeWord(kByteOrderMark);
  }
  JsonParser(const JsonParser&) = delete;
  JsonParser& operator=(const JsonParser&) = delete;
  ~JsonParser() { releasePlain(waiting_); }

  // Call once.
  Array* parse(bool& isGood) {
    isGood = takeValue(0) && (isAtEnd() || fail("expected the end of the text"));
    finishNodes(0);
    return finished_;
  }

 private:
  std::uint32_t offset() const { return position() - first_; }

  bool addNode(JsonNode node) {
    appendNodes(waiting_, &node, 1);
    return true;
  }

  JsonNode finishNodes(std::int64_t firstWord) {
    const JsonNode range{
        .start = static_cast<std::uint32_t>(finished_->length / kNodeWords),
        .count = static_cast<std::uint32_t>((waiting_->length - firstWord) / kNodeWords)};
    appendNodes(finished_, nodeAt(waiting_, firstWord), range.count);
    waiting_->length = firstWord;
    return range;
  }

  bool takeStringNode() {
    const std::uint32_t start = offset() + 1;
    bool hasEscapes = false;
    return takeString(hasEscapes) && addNode({'"', hasEscapes, start, offset() - 1 - start});
  }

  bool takeKey() {
    skipSpace();
    if (!takeStringNode()) return false;
    skipSpace();
    return take(':') || fail("expected `:`");
  }

  bool takeContainer(int depth, char open, char close) {
    if (depth == kMaxJsonDepth) return fail("nesting deeper than 1000");
    const std::int64_t firstWord = waiting_->length;
    take(open);
    skipSpace();
    if (!take(close)) {
      do {
        if ((open == '{' && !takeKey()) || !takeValue(depth + 1)) return false;
      } while (take(','));
      if (!take(close)) return fail(open == '{' ? "expected `,` or `}`" : "expected `,` or `]`");
    }
    JsonNode node = finishNodes(firstWord);
    node.kind = open;
    return addNode(node);
  }

  bool takeBareValue(int depth) {
    const char first = peek();
    const std::uint32_t start = offset();
    if (first == '"') return takeStringNode();
    if (first == '[') return takeContainer(depth, '[', ']');
    if (first == '{') return takeContainer(depth, '{', '}');
    if (first == '-' || isDecimalDigit(first)) {
      return takeNumber() && addNode({'0', false, start, offset() - start});
    }
    if (takeWord("true") || takeWord("false") || takeWord("null")) return addNode({.kind = first});
    return fail("expected a value");
  }

  bool takeValue(int depth) {
    skipSpace();
    if (!takeBareValue(depth)) return false;
    skipSpace();
    return true;
  }

  const char* first_;
  Array* waiting_ = emptyArray();
  Array* finished_ = emptyArray();
};

std::string_view bytesOf(const Text* document, const JsonNode& node) {
  return {view(document).data() + node.start, node.count};
}

Text* unescape(std::string_view contents) {
  JsonScanner scanner(contents);
  Text* text = sprout_array_new(&kPlain<char>, contents.size());
  append(text, scanner.takePlainRun());
  for (std::uint32_t character = 0; scanner.take('\\');) {
    scanner.takeEscape(character);
    appendChar(text, character);
    append(text, scanner.takePlainRun());
  }
  return text;
}

bool isKey(const Text* document, const JsonNode& key, std::string_view name) {
  if (!key.hasEscapes) return equalBytes(bytesOf(document, key), name);
  Text* text = unescape(bytesOf(document, key));
  const bool isEqual = view(text) == name;
  releasePlain(text);
  return isEqual;
}

void appendPieces(Text*& out, Pieces pieces) {
  for (const std::string_view piece : pieces) append(out, piece);
}

Text* withStep(const Text* error, Pieces step) {
  std::string_view rest = view(error);
  const bool hasPath = rest.starts_with("$.") || rest.starts_with("$[") || rest.starts_with("$: ");
  if (hasPath) rest.remove_prefix(1);
  Text* result = makeText("$");
  appendPieces(result, step);
  appendPieces(result, {hasPath ? "" : ": ", rest});
  return result;
}

void appendJsonEscape(Text*& out, char byte) {
  if (byte == 0x7F) return push(out, byte);
  push(out, '\\');
  const std::size_t found = kEscapedBytes.find(byte);
  if (found != std::string_view::npos) return push(out, kEscapeLetters[found]);
  append(out, byte < 0x10 ? "u000" : "u00");
  sprout_write_digits(&out, byte, 16, false);
}

void startIndentedLine(Text*& out, std::int64_t depth) {
  push(out, '\n');
  std::fill_n(roomFor<char>(out, 2 * depth), 2 * depth, ' ');
  out->length += 2 * depth;
}

}  // namespace

Array* sprout_json_scan(const Text* document, Text** problem) {
  if (document->length >= UINT32_MAX) {
    append(*problem, "the text is 4 GiB or longer");
    return emptyArray();
  }
  JsonParser parser(view(document));
  bool isGood = false;
  Array* nodes = parser.parse(isGood);
  if (isGood) return nodes;
  std::string_view before(spanOf<char>(document).data(), parser.position());
  if (before.starts_with(kByteOrderMark)) before.remove_prefix(kByteOrderMark.size());
  const Decimal line(std::ranges::count(before, '\n') + 1);
  const Decimal column(countCharacters(between(before, before.rfind('\n') + 1, before.size())) + 1);
  appendPieces(*problem, {parser.problem(), " at line ", line, " column ", column});
  return nodes;
}

Text* sprout_json_text(const Text* document, const Array* nodes, std::int64_t at) {
  const JsonNode& node = *nodeAt(nodes, at);
  return node.hasEscapes ? unescape(bytesOf(document, node)) : makeText(bytesOf(document, node));
}

std::int64_t sprout_json_member(const Text* document, const Array* nodes, std::int64_t at,
                                const Text* name) {
  const JsonNode& object = *nodeAt(nodes, at);
  const std::int64_t first = object.start;
  for (std::int64_t key = first + object.count - 2; key >= first; key -= 2) {
    if (isKey(document, *nodeAt(nodes, key * kNodeWords), view(name)))
      return (key + 1) * kNodeWords;
  }
  return 0;
}

Text* sprout_json_within_field(const Text* error, const Text* name) {
  return withStep(error, {".", view(name)});
}

Text* sprout_json_within_element(const Text* error, std::int64_t position) {
  return withStep(error, {"[", Decimal(position), "]"});
}

Text* sprout_json_at_root(const Text* error) { return withStep(error, {}); }

bool sprout_json_is_number(const Text* text) {
  JsonScanner scanner(view(text));
  return scanner.takeNumber() && scanner.isAtEnd();
}

void sprout_json_write_string(Text** out, const Text* text) {
  const std::string_view bytes = viewForAppending(*out, text);
  appendQuoted(*out, bytes, '"', [out](char byte) { appendJsonEscape(*out, byte); });
}

Text* sprout_json_indent(const Text* compact) {
  const std::string_view text = view(compact);
  const auto opens = [](char byte) { return byte == '[' || byte == '{'; };
  const auto closes = [](char byte) { return byte == ']' || byte == '}'; };
  Text* out = emptyArray();
  std::int64_t depth = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const char first = text[at];
    end = at + 1;
    if (first == '"') {
      JsonScanner scanner(text, at);
      bool hasEscapes = false;
      scanner.takeString(hasEscapes);
      end = scanner.position() - text.data();
    }
    if (closes(first) && !opens(text[at - 1])) startIndentedLine(out, --depth);
    append(out, between(text, at, end));
    if (opens(first) && !closes(text[end])) startIndentedLine(out, ++depth);
    if (first == ',') startIndentedLine(out, depth);
    if (first == ':') push(out, ' ');
  }
  return out;
}

}  // namespace sprout::runtime
