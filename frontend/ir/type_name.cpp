#include "frontend/ir/dyn_types.h"
#include "frontend/ir/program.h"

namespace sprout::ir {
namespace {

constexpr std::size_t kLongestTypeName = 120;

class TypeNameWriter {
 public:
  explicit TypeNameWriter(const Program& program) : program_(program) {}

  std::string nameOf(TypeId type) {
    write(type);
    if (isFull()) text_.replace(kLongestTypeName, std::string::npos, "...");
    return std::move(text_);
  }

 private:
  bool isFull() const { return text_.size() > kLongestTypeName; }

  void write(TypeId id) {
    if (isFull()) return;
    const Type type = program_.types[id];
    switch (type.kind) {
      case TypeKind::Tuple:
        return writeList("(", type.arguments, type.arguments.size() == 1 ? ",)" : ")");
      case TypeKind::Array: return writeList("[", type.arguments, "]");
      case TypeKind::Lent: return writeList("&mut ", type.arguments, "");
      case TypeKind::Function:
        writeList("fn(", type.parameters(), ")");
        if (type.result() != kUnit) writeList(" -> ", type.arguments.last(1), "");
        return;
      case TypeKind::Data:
        text_ += program_.symbols.text(program_.data[type.data()].name);
        if (!type.arguments.empty()) writeList("<", type.arguments, ">");
        return;
      case TypeKind::Dyn: return writeDyn(id);
      case TypeKind::Parameter: text_ += type.name ? program_.symbols.text(type.name) : "_"; return;
      case TypeKind::Projection: return writeProjection(type);
      case TypeKind::Opaque: return writeName(program_.associatedTypes[type.associated()]);
      case TypeKind::Variable:
      case TypeKind::Error: text_ += '_'; return;
      default: text_ += type.kind == TypeKind::Never ? "!" : scalarName(type.kind);
    }
  }

  void writeName(const Declaration& named) { text_ += program_.symbols.text(named.name); }

  void writeDyn(TypeId dyn) {
    const std::vector<Predicate> bounds = dynBounds(program_, dyn, dyn);
    text_ += "dyn ";
    writeName(program_.traits[bounds.front().trait]);
    if (program_.types[dyn].arguments.empty()) return;
    writeList("<", bounds.front().arguments.subspan(1), "");
    for (const Predicate& binding : std::span(bounds).subspan(1)) {
      if (!text_.ends_with('<')) text_ += ", ";
      writeName(program_.associatedTypes[binding.associated]);
      writeList(" = ", {&binding.value, 1}, "");
    }
    text_ += '>';
  }

  void writeProjection(const Type& type) {
    const AssociatedType& member = program_.associatedTypes[type.associated()];
    const TypeId self = type.arguments.front();
    if (type.arguments.size() == 1 && program_.types.kind(self) == TypeKind::Parameter &&
        !program_.symbols.text(program_.types[self].name).starts_with("impl ")) {
      write(self);
    } else {
      writeList("<", {&self, 1}, " as ");
      writeName(program_.traits[member.trait]);
      if (type.arguments.size() > 1) writeList("<", type.arguments.subspan(1), ">");
      text_ += '>';
    }
    text_ += "::";
    writeName(member);
  }

  void writeList(std::string_view open, TypeList types, std::string_view close) {
    text_ += open;
    for (std::size_t i = 0; i < types.size() && !isFull(); ++i) {
      if (i != 0) text_ += ", ";
      write(types[i]);
    }
    text_ += close;
  }

  const Program& program_;
  std::string text_;
};

}  // namespace

std::string typeName(const Program& program, TypeId type) {
  return TypeNameWriter(program).nameOf(type);
}

}  // namespace sprout::ir
