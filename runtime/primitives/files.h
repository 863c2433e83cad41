#pragma once

// Open files, on C's streams. A *handle* is the address of the runtime's record of one. Errors are
// those of paths.h.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

// The mode is `r`, `w` or `a`, as for `fopen`.
std::uint64_t sprout_open_file(const Text* path, std::uint32_t mode, std::int64_t* error);
Text* sprout_path_of_file(std::uint64_t handle);

// Without its line end. Sets `error` to -1 at the end of the file.
Text* sprout_read_file_line(std::uint64_t handle, std::int64_t* error);
Text* sprout_read_file_bytes(std::uint64_t handle, std::int64_t count, std::int64_t* error);
std::int64_t sprout_write_file_bytes(std::uint64_t handle, const Text* bytes);
std::int64_t sprout_flush_file(std::uint64_t handle);

std::int64_t sprout_close_file(std::uint64_t handle);
// The same, but a failure ends the program, as there is nobody to tell.
void sprout_drop_file(std::uint64_t* handle);
}

}  // namespace sprout::runtime
