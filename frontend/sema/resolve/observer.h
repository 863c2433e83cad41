#pragma once

#include "frontend/base/source/source_map.h"
#include "frontend/syntax/tree/tree.h"

namespace sprout::sema {

struct Items;
struct Typing;

// For tools that work on the syntax tree. They are told of the program's own files and bodies, and
// the trees last as long as the compiler.
class Observer {
 public:
  virtual ~Observer() = default;
  // Comes first, for a tool that looks names up for itself.
  virtual void started(Items& /*items*/) {}
  virtual void parsed(FileId file, syntax::ItemList items) = 0;
  virtual void checked(const syntax::Body& body, const Typing& typing) = 0;
};

}  // namespace sprout::sema
