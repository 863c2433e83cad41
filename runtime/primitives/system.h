#pragma once

// The standard streams, the environment, and the ways in which a program ends itself.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

void sprout_print(const Text* bytes);
void sprout_print_text(const Text* text);
void sprout_print_error(const Text* bytes);
void sprout_flush();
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

// Panics unless each is UTF-8.
Array* sprout_arguments(Site site);
// The bytes of an environment variable, as an array of one or none.
Array* sprout_variable(const Text* name);
// The bytes of each `NAME=value`.
Array* sprout_all_variables();
std::uint64_t sprout_entropy();

// A flag for `--trace`, which starts as true.
bool sprout_swap_tracing(bool on);
}

}  // namespace sprout::runtime
