#pragma once

// Numbers the positions that native code can report. A number is a hash of the function's name and
// of the place within it, so an edit elsewhere leaves that function's code as it was.

#include <map>

#include "codegen/llvm/module.h"
#include "frontend/ir/function_names.h"
#include "runtime/abi/abi.h"

namespace sprout::codegen {

class Sites {
 public:
  explicit Sites(const ir::Program& program) : sources_(program.sources), functions_(program) {}

  // 0 stands for no position, in both.
  runtime::Site numberOf(SourceOffset offset);

  std::size_t count() const { return frames_.size(); }
  // See runtime::SiteRecord.
  Image table() const;

 private:
  struct Frame {
    SourceOffset offset;
    runtime::Site inlinedAt;

    bool operator==(const Frame&) const = default;
  };

  const SourceMap& sources_;
  ir::FunctionIndex functions_;
  HashMap<SourceOffset, runtime::Site> numbers_;
  std::map<runtime::Site, Frame> frames_;
};

}  // namespace sprout::codegen
