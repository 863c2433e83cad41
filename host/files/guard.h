#pragma once

// Keeps an output from replacing something of the user's. The usual slip is a forgotten name:
// the shell turns `sprout build -o *.spr` into a command that would write over the first source.

#include <span>
#include <string>
#include <string_view>

namespace sprout::host {

// Whether both exist and are one file, by whatever names.
bool isSameFile(const std::string& first, const std::string& second);

// Throws a UsageError if `output` is one of the files that the command reads.
void refuseToOverwriteInput(const std::string& output, std::span<const std::string> inputs);

// Throws a UsageError if `output` is a source file that exists: a file with the extension, a
// symbolic link to one, or a script whose `#!` line runs `sprout`.
void refuseToOverwriteSource(const std::string& output, std::string_view extension = ".spr");

}  // namespace sprout::host
