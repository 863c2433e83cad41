#include "runtime/embed/function_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>
#include <utility>

#include "runtime/primitives/clock.h"
#include "runtime/primitives/commands.h"
#include "runtime/primitives/files.h"
#include "runtime/primitives/format.h"
#include "runtime/primitives/hash_index.h"
#include "runtime/primitives/json.h"
#include "runtime/primitives/maths.h"
#include "runtime/primitives/parse.h"
#include "runtime/primitives/paths.h"
#include "runtime/primitives/pretty.h"
#include "runtime/primitives/regex.h"
#include "runtime/primitives/sort.h"
#include "runtime/primitives/system.h"
#include "runtime/primitives/text.h"
#include "runtime/primitives/unicode.h"
#include "runtime/process/copy_report.h"
#include "runtime/start/tasks.h"

namespace sprout::runtime {
namespace {

// A type without a letter cannot cross between Sprout and C.
template <class T>
extern const char kLetter;
template <>
constexpr char kLetter<void> = 'v';
template <>
constexpr char kLetter<bool> = 'b';
template <>
constexpr char kLetter<std::int64_t> = 'i';
template <>
constexpr char kLetter<std::uint64_t> = 'u';
template <>
constexpr char kLetter<std::uint32_t> = 'w';
template <>
constexpr char kLetter<float> = 'f';
template <>
constexpr char kLetter<double> = 'd';
template <>
constexpr char kLetter<Array*> = 'a';
template <>
constexpr char kLetter<const Array*> = 'a';
template <>
constexpr char kLetter<const Closure*> = 'a';
template <class T>
constexpr char kLetter<T*> = kLetter<T> - 'a' + 'A';

// The unsigned integer that holds the bits of a float or a pointer.
template <class T>
using BitsOf = std::conditional_t<std::is_same_v<T, float>, std::uint32_t, std::uint64_t>;

template <class T>
T fromWord(std::uint64_t word) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(word);
  } else {
    return std::bit_cast<T>(static_cast<BitsOf<T>>(word));
  }
}

template <class T>
std::uint64_t toWord(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value;
  } else {
    return std::bit_cast<BitsOf<T>>(value);
  }
}

template <auto kFunction, class Result, class... Parameters, std::size_t... kPositions>
std::uint64_t callWithWords([[maybe_unused]] const std::uint64_t* words,
                            std::index_sequence<kPositions...> /*positions*/) {
  if constexpr (std::is_void_v<Result>) {
    kFunction(fromWord<Parameters>(words[kPositions])...);
    return 0;
  } else {
    return toWord(kFunction(fromWord<Parameters>(words[kPositions])...));
  }
}

template <class... Types>
constexpr char kSignature[] = {kLetter<Types>..., '\0'};

template <auto kFunction, class Result, class... Parameters>
constexpr RuntimeFunction makeRow(std::string_view name, Result (* /*function*/)(Parameters...)) {
  static_assert(sizeof...(Parameters) <= kMaxRuntimeArguments);
  const Thunk thunk = [](const std::uint64_t* words) {
    return callWithWords<kFunction, Result, Parameters...>(
        words, std::index_sequence_for<Parameters...>());
  };
  return {name, thunk, kSignature<Result, Parameters...>};
}

#define SPROUT_ROW(name) makeRow<sprout_##name>(#name, sprout_##name)

constexpr RuntimeFunction kFunctions[] = {
    SPROUT_ROW(write_integer),
    SPROUT_ROW(write_digits),
    SPROUT_ROW(write_f64),
    SPROUT_ROW(write_f32),
    SPROUT_ROW(write_fixed),
    SPROUT_ROW(write_integer_exponent),
    SPROUT_ROW(write_float_exponent),
    SPROUT_ROW(write_truncated),
    SPROUT_ROW(write_quoted),
    SPROUT_ROW(new_draft),
    SPROUT_ROW(write_verbatim),
    SPROUT_ROW(lay_out_draft),
    SPROUT_ROW(add_plus),
    SPROUT_ROW(pad_zeros),
    SPROUT_ROW(pad),
    SPROUT_ROW(index_find),
    SPROUT_ROW(index_find_next),
    SPROUT_ROW(index_add),
    SPROUT_ROW(index_remove),
    SPROUT_ROW(index_has),
    SPROUT_ROW(index_start),
    SPROUT_ROW(index_stop),
    SPROUT_ROW(index_compact),
    SPROUT_ROW(index_reseed),
    SPROUT_ROW(index_rehash),
    SPROUT_ROW(json_scan),
    SPROUT_ROW(json_is_number),
    SPROUT_ROW(json_text),
    SPROUT_ROW(json_member),
    SPROUT_ROW(json_within_field),
    SPROUT_ROW(json_within_element),
    SPROUT_ROW(json_at_root),
    SPROUT_ROW(json_write_string),
    SPROUT_ROW(json_indent),
    SPROUT_ROW(parse_integer),
    SPROUT_ROW(parse_float),
    SPROUT_ROW(parse_error),
    SPROUT_ROW(sort_integers),
    SPROUT_ROW(sort_floats),
    SPROUT_ROW(rank_float),
    SPROUT_ROW(rank_text),
    SPROUT_ROW(sort_by_ranks),
    SPROUT_ROW(print),
    SPROUT_ROW(print_error),
    SPROUT_ROW(print_text),
    SPROUT_ROW(panic),
    SPROUT_ROW(report_error),
    SPROUT_ROW(exit),
    SPROUT_ROW(has_input),
    SPROUT_ROW(input_line),
    SPROUT_ROW(input_rest),
    SPROUT_ROW(input_text),
    SPROUT_ROW(read_file),
    SPROUT_ROW(write_file),
    SPROUT_ROW(describe_error),
    SPROUT_ROW(file_exists),
    SPROUT_ROW(arguments),
    SPROUT_ROW(variable),
    SPROUT_ROW(seconds),
    SPROUT_ROW(all_variables),
    SPROUT_ROW(entropy),
    SPROUT_ROW(unix_seconds),
    SPROUT_ROW(sleep_for),
    SPROUT_ROW(date_of),
    SPROUT_ROW(days_before_month),
    SPROUT_ROW(inspect_path),
    SPROUT_ROW(list_folder),
    SPROUT_ROW(is_link),
    SPROUT_ROW(working_folder),
    SPROUT_ROW(make_folder),
    SPROUT_ROW(make_unique_folder),
    SPROUT_ROW(unlink_file),
    SPROUT_ROW(remove_tree),
    SPROUT_ROW(rename_path),
    SPROUT_ROW(copy_file),
    SPROUT_ROW(open_file),
    SPROUT_ROW(path_of_file),
    SPROUT_ROW(read_file_line),
    SPROUT_ROW(read_file_bytes),
    SPROUT_ROW(write_file_bytes),
    SPROUT_ROW(flush_file),
    SPROUT_ROW(close_file),
    SPROUT_ROW(drop_file),
    SPROUT_ROW(run_command),
    SPROUT_ROW(compile_regex),
    SPROUT_ROW(search_regex),
    SPROUT_ROW(task_count),
    SPROUT_ROW(run_tasks),
    SPROUT_ROW(task_index),
    SPROUT_ROW(swap_tracing),
    SPROUT_ROW(swap_copy_site),
    SPROUT_ROW(append_text),
    SPROUT_ROW(append_char),
    SPROUT_ROW(slice_text),
    SPROUT_ROW(panic_range),
    SPROUT_ROW(equal_texts),
    SPROUT_ROW(compare_texts),
    SPROUT_ROW(hash_text),
    SPROUT_ROW(equal_elements),
    SPROUT_ROW(hash_elements),
    SPROUT_ROW(is_utf8),
    SPROUT_ROW(is_whitespace),
    SPROUT_ROW(decode_char),
    SPROUT_ROW(text_to_chars),
    SPROUT_ROW(text_from_chars),
    SPROUT_ROW(text_has_at),
    SPROUT_ROW(find_first),
    SPROUT_ROW(find_last),
    SPROUT_ROW(find_first_char),
    SPROUT_ROW(find_last_char),
    SPROUT_ROW(split_text),
    SPROUT_ROW(split_words),
    SPROUT_ROW(next_text_pieces),
    SPROUT_ROW(next_words),
    SPROUT_ROW(split_lines),
    SPROUT_ROW(next_line),
    SPROUT_ROW(next_word),
    SPROUT_ROW(trim_text),
    SPROUT_ROW(replace_text),
    SPROUT_ROW(change_case),
    SPROUT_ROW(is_alphabetic),
    SPROUT_ROW(is_numeric),
    SPROUT_ROW(is_lowercase),
    SPROUT_ROW(is_uppercase),
    SPROUT_ROW(to_lowercase),
    SPROUT_ROW(to_uppercase),
    SPROUT_ROW(repair_utf8),
    SPROUT_ROW(fma),
    SPROUT_ROW(fmaf),
    SPROUT_ROW(wide_remainder),
    SPROUT_ROW(flush),
    SPROUT_ROW(before_calling_c),
    SPROUT_ROW(panic_index),
    SPROUT_ROW(panic_overflow),
    SPROUT_ROW(panic_negative_length),
#define SPROUT_MATHS_1(name) SPROUT_ROW(name), SPROUT_ROW(name##f),
#define SPROUT_MATHS_2(name) SPROUT_MATHS_1(name)
#include "runtime/primitives/maths.def"
};

}  // namespace

std::span<const RuntimeFunction> runtimeFunctions() { return kFunctions; }

const RuntimeFunction* findRuntimeFunction(std::string_view name) {
  const auto* found = std::ranges::find(kFunctions, name, &RuntimeFunction::name);
  return found == std::end(kFunctions) ? nullptr : found;
}

}  // namespace sprout::runtime
