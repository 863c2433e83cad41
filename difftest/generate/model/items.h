#pragma once

// The items of the program that is being written: their text, and what later code needs to know in
// order to use them. An item is added only once it is complete, so none can call itself by chance.

#include <deque>
#include <string_view>

#include "difftest/generate/model/code.h"
#include "difftest/generate/model/code_template.h"
#include "difftest/generate/model/scoped.h"
#include "difftest/generate/model/types.h"

namespace sprout::difftest::generate {

struct Parameter {
  Type type;               // May be Lent.
  bool isMeasure = false;  // What gets smaller as the function calls itself.
};

struct Signature {
  std::string name;
  Types generics;
  bool hasReceiver = false;
  std::vector<Parameter> parameters;
  Type result;
};

struct OwnTrait {
  std::string name;
  Type self;  // `Self`, whose bounds are the trait and its supertraits.
  // The first is `fn makeN() -> Self`, so that every type parameter can be given a value.
  std::vector<Signature> members;
  std::size_t requiredMembers = 0;
  bool isComplete = false;
  bool isInLibrary = false;
  Types implemented;
  Types claimed;  // Also those whose impls are still being written.
};

struct Constant {
  std::string name;
  Type type;
};

class Items {
 public:
  // A name that nothing else in the program has.
  std::string freshName(std::string_view prefix) { return cat({prefix, std::to_string(++names_)}); }
  void add(std::string_view item) {
    text_.append(item).append("\n\n");
    linesLeft_ -= lineCount(item) + 2;
    lines_ += lineCount(item) + 2;
  }
  const Code& text() const { return text_; }
  int lines() const { return lines_; }

  // The room for further items, which may be overdrawn.
  int linesLeft() const { return linesLeft_; }
  void allow(int lines) { linesLeft_ = lines; }
  Scoped<int> withoutRoom() { return {linesLeft_, 0}; }

  // Between these two calls, items are for a library. Later ones may not hold impls that belong
  // there. Nothing may be half written at either call.
  void beginLibrary() { isForLibrary_ = true; }
  void endLibrary() {
    libraryText_ = std::exchange(text_, {});
    isForLibrary_ = false;
  }
  bool isForLibrary() const { return isForLibrary_; }
  const Code& libraryText() const { return libraryText_; }
  bool mayExtend(const Data* type) const {
    return type != nullptr && type->isOwn && type->isInLibrary == isForLibrary_;
  }

  // References to definitions stay valid.
  Data& define(Data data) { return data_.emplace_back(std::move(data)); }
  OwnTrait& define(OwnTrait trait) { return traits_.emplace_back(std::move(trait)); }
  const Template& define(Template call) { return functions_.emplace_back(std::move(call)); }
  void define(Constant constant) { constants_.push_back(std::move(constant)); }

  const std::deque<Data>& data() const { return data_; }
  const std::deque<OwnTrait>& traits() const { return traits_; }
  OwnTrait& traitToImplement(std::size_t index) { return traits_[index]; }
  // A call of each.
  const std::deque<Template>& functions() const { return functions_; }
  const std::vector<Constant>& constants() const { return constants_; }

 private:
  Code text_;
  Code libraryText_;
  bool isForLibrary_ = false;
  int names_ = 0;
  int lines_ = 0;
  int linesLeft_ = 0;
  std::deque<Data> data_;
  std::deque<OwnTrait> traits_;
  std::deque<Template> functions_;
  std::vector<Constant> constants_;
};

}  // namespace sprout::difftest::generate
