#pragma once

// The standard streams, files, the environment and the clock.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

void sprout_print(const Text* bytes);
void sprout_print_text(const Text* text);
void sprout_print_error(const Text* bytes);
[[noreturn, gnu::cold]] void sprout_panic(Site site, const Text* message);
// For an `Err` from `main`.
void sprout_report_error(const Text* message);
[[noreturn]] void sprout_exit(std::int64_t status);
void sprout_before_calling_c();

// Waits until stdin has another byte, or has ended.
bool sprout_has_input();
// Without its line end. Panics unless it is UTF-8.
Text* sprout_input_line(Site site);
Text* sprout_input_rest();
// The same, but panics unless it is UTF-8.
Text* sprout_input_text(Site site);

// A failure sets `error` to the number whose text `sprout_describe_error` gives; success, to 0.
Text* sprout_read_file(const Text* path, std::int64_t* error);
void sprout_write_file(const Text* path, const Text* bytes, std::int64_t* error);
Text* sprout_describe_error(std::int64_t error);
bool sprout_file_exists(const Text* path);

// Panics unless each is UTF-8.
Array* sprout_arguments(Site site);
// The bytes of an environment variable, as an array of one or none.
Array* sprout_variable(const Text* name);
double sprout_seconds();

// A flag for `--trace`, which starts as true.
bool sprout_swap_tracing(bool on);
}

}  // namespace sprout::runtime
