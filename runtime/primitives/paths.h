#pragma once

// Whole files and folders, by their paths. An *error* is 0, or a number whose text
// `sprout_describe_error` gives. Functions that give nothing else return it.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

Text* sprout_describe_error(std::int64_t error);

Text* sprout_read_file(const Text* path, std::int64_t* error);
std::int64_t sprout_write_file(const Text* path, const Text* bytes);
bool sprout_file_exists(const Text* path);
// Gives `d` for a folder, `f` for a regular file or else `?`. It follows links.
std::uint32_t sprout_inspect_path(const Text* path, std::int64_t* length, double* modified,
                                  std::int64_t* error);
// The bytes of each name, followed by such a letter, or by `?` if it takes a look to tell.
Array* sprout_list_folder(const Text* path, std::int64_t* error);
bool sprout_is_link(const Text* path);
Text* sprout_working_folder(std::int64_t* error);

std::int64_t sprout_make_folder(const Text* path);
// The path ends in six `X`, which the result has replaced.
Text* sprout_make_unique_folder(const Text* path, std::int64_t* error);
std::int64_t sprout_unlink_file(const Text* path);
// Gives the path that could not be removed.
Text* sprout_remove_tree(const Text* path, std::int64_t* error);
std::int64_t sprout_rename_path(const Text* from, const Text* to);
// Sets the flag if the error concerns the source.
std::int64_t sprout_copy_file(const Text* from, const Text* to, bool* isOfSource);
}

}  // namespace sprout::runtime
