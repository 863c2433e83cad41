#pragma once

#include <cerrno>
#include <cstring>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

// A NUL-terminated copy. C would cut a text with a NUL inside short, so that one is refused.
class CText {
 public:
  explicit CText(const Text* text) : copy_(makeText(view(text))) { push(copy_, '\0'); }
  CText(const CText&) = delete;
  CText& operator=(const CText&) = delete;
  ~CText() { releasePlain(copy_); }

  const char* get() const { return view(copy_).data(); }
  bool isValid() const { return std::strlen(get()) + 1 == view(copy_).size(); }

 private:
  Text* copy_;
};

}  // namespace sprout::runtime
