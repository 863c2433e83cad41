#include "runtime/primitives/regex.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "runtime/process/report.h"

namespace sprout::runtime {
namespace {

// `$` is the very end and classes are Unicode's, as in Rust. `\C` could cut a character.
constexpr std::uint32_t kRegexOptions = PCRE2_UTF | PCRE2_UCP | PCRE2_NO_UTF_CHECK |
                                        PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C |
                                        PCRE2_USE_OFFSET_LIMIT;
// PCRE2 limits only the steps from each starting point. So it gets a low limit, and a search pays
// for the points that need more out of one allowance.
constexpr std::uint64_t kFreeSteps = 1000;
constexpr std::uint64_t kLeastAllowance = 100'000'000;
constexpr std::uint64_t kAllowanceForEachByte = 100;
constexpr std::size_t kMaxBacktrackingBytes = std::size_t{256} << 20;

struct CompiledRegex {
  std::uint64_t key;
  char* pattern;
  std::size_t length;
  pcre2_code* code;
  pcre2_match_data* match;
};

// A pattern lies in the set that its key picks, where the latest to be used comes first.
SPROUT_PER_THREAD std::array<std::array<CompiledRegex, 8>, 64> regexSets{};
SPROUT_PER_THREAD pcre2_match_context* matchContext = nullptr;

PCRE2_SPTR unitsOf(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

struct RegexError {
  int code = 0;
  std::size_t offset = 0;
};

struct RegexMessage {
  explicit RegexMessage(int code) { pcre2_get_error_message(code, text, sizeof text); }
  operator std::string_view() const { return reinterpret_cast<const char*>(text); }

  PCRE2_UCHAR text[256]{};
};

void replaceRegex(CompiledRegex& entry, std::string_view pattern, std::uint64_t key,
                  pcre2_code* code) {
  std::free(entry.pattern);
  pcre2_code_free(entry.code);
  pcre2_match_data_free(entry.match);
  // Where the system forbids new machine code, PCRE2 interprets the pattern.
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
  entry = {key, static_cast<char*>(orOutOfMemory(std::malloc(pattern.size() + 1))), pattern.size(),
           code,
           static_cast<pcre2_match_data*>(
               orOutOfMemory(pcre2_match_data_create_from_pattern(code, nullptr)))};
  std::memcpy(entry.pattern, pattern.data(), pattern.size());
}

// Null if the pattern is wrong.
const CompiledRegex* findRegex(std::string_view pattern, std::uint64_t key, RegexError& error) {
  auto& set = regexSets[key % regexSets.size()];
  CompiledRegex* entry = std::ranges::find_if(set, [&](const CompiledRegex& each) {
    return each.key == key && each.code != nullptr &&
           pattern == std::string_view(each.pattern, each.length);
  });
  if (entry == set.end()) {
    pcre2_code* code = pcre2_compile(unitsOf(pattern), pattern.size(), kRegexOptions, &error.code,
                                     &error.offset, nullptr);
    if (code == nullptr) return nullptr;
    replaceRegex(*--entry, pattern, key, code);
  }
  std::rotate(set.begin(), entry, entry + 1);
  return set.data();
}

class RegexSearch {
 public:
  RegexSearch(const CompiledRegex& regex, std::string_view text)
      : regex_(regex),
        text_(text),
        allowance_(kLeastAllowance + kAllowanceForEachByte * text.size()) {
    if (matchContext != nullptr) return;
    matchContext =
        static_cast<pcre2_match_context*>(orOutOfMemory(pcre2_match_context_create(nullptr)));
    pcre2_jit_stack_assign(matchContext, nullptr,
                           pcre2_jit_stack_create(1, kMaxBacktrackingBytes, nullptr));
    pcre2_set_heap_limit(matchContext, kMaxBacktrackingBytes >> 10);
  }

  // Gives what `pcre2_match` gives.
  int findFrom(std::size_t from) {
    const int result = attempt(from, PCRE2_UNSET, kFreeSteps);
    if (result != PCRE2_ERROR_MATCHLIMIT) return result;
    for (; from <= text_.size(); from = afterCharacterAt(from)) {
      if (const int here = matchAt(from); here != PCRE2_ERROR_NOMATCH) return here;
    }
    return PCRE2_ERROR_NOMATCH;
  }

  std::size_t afterCharacterAt(std::size_t position) const {
    for (++position; position < text_.size() && isContinuationByte(text_[position]);) ++position;
    return position;
  }

 private:
  int matchAt(std::size_t start) {
    for (std::uint64_t steps = kFreeSteps;; allowance_ -= std::exchange(steps, 2 * steps)) {
      const int result = attempt(start, start, steps);
      if (result != PCRE2_ERROR_MATCHLIMIT || steps > allowance_) return result;
    }
  }

  int attempt(std::size_t firstStart, std::size_t lastStart, std::uint64_t steps) const {
    pcre2_set_match_limit(matchContext, std::min<std::uint64_t>(steps, UINT32_MAX));
    pcre2_set_offset_limit(matchContext, lastStart);
    return pcre2_match(regex_.code, unitsOf(text_), text_.size(), firstStart, PCRE2_NO_UTF_CHECK,
                       regex_.match, matchContext);
  }

  const CompiledRegex& regex_;
  std::string_view text_;
  std::uint64_t allowance_;
};

}  // namespace

Text* sprout_compile_regex(const Text* pattern, std::uint64_t key, std::int64_t* groups) {
  RegexError error;
  if (const CompiledRegex* regex = findRegex(view(pattern), key, error)) {
    *groups = pcre2_get_ovector_count(regex->match);
    return emptyArray();
  }
  Text* message = makeText(RegexMessage(error.code));
  append(message, " at byte ");
  append(message, Decimal(error.offset));
  return message;
}

Array* sprout_search_regex(const Text* pattern, std::uint64_t key, const Text* text,
                           std::int64_t groups, bool findsAll, Site site) {
  RegexError error;
  const CompiledRegex* regex = findRegex(view(pattern), key, error);
  if (regex == nullptr) panic(site, {"invalid regular expression: ", RegexMessage(error.code)});
  RegexSearch search(*regex, view(text));
  const std::size_t* offsets = pcre2_get_ovector_pointer(regex->match);
  groups = std::min<std::int64_t>(groups, pcre2_get_ovector_count(regex->match));
  Array* found = emptyArray();
  for (std::size_t from = 0, lastEnd = SIZE_MAX; from <= view(text).size();) {
    const int result = search.findFrom(from);
    if (result == PCRE2_ERROR_NOMATCH) break;
    if (result < 0) panic(site, {"regular expression ran away: ", RegexMessage(result)});
    // An empty match does not count where the one before it ends.
    if (offsets[1] != lastEnd) {
      for (std::int64_t i = 0; i < 2 * groups; ++i)
        push<std::int64_t>(found, i < 2 * result ? offsets[i] : -1);
      if (!findsAll) break;
    }
    lastEnd = offsets[1];
    from = lastEnd > from ? lastEnd : search.afterCharacterAt(from);
  }
  return found;
}

}  // namespace sprout::runtime
