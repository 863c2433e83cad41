#include <algorithm>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "frontend/base/support/internal_error.h"
#include "frontend/sema/library/libraries.h"
#include "frontend/sema/library/schema.h"
#include "frontend/sema/library/standard_keys.h"

namespace sprout::sema {
namespace {

using Json = nlohmann::json;

// A Latin-1 reading makes any bytes a JSON string.
std::string asJsonText(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
    text += static_cast<char>(byte >= 0x80 ? 0x80 | (byte & 0x3F) : byte);
  }
  return text;
}

bool isGiven(const auto& value) {
  if constexpr (requires { value.empty(); }) {
    return !value.empty();
  } else {
    return static_cast<bool>(value);
  }
}

class MetadataWriter {
 public:
  MetadataWriter(Libraries& libraries, ir::ModuleId root, const Declared& declared)
      : libraries_(libraries), items_(libraries.items), program_(items_.program) {
    schema::forEachList(own_, [&]<class Key>(std::string_view, std::vector<Key>& list) {
      for (const Key id : tableOf<Key>(items_).ids()) {
        if (program_.modules[moduleOf(items_, id)].root == root && isWritten(id, declared))
          list.push_back(id);
      }
      for (std::size_t index = 0; index < list.size(); ++index)
        references_[{&tableOf<Key>(items_), list[index].index}] = index;
      for (std::size_t which = 0; which < libraries.loaded.size(); ++which) {
        const std::vector<Key>& theirs = libraries.loaded[which].all<Key>();
        for (std::size_t index = 0; index < theirs.size(); ++index)
          references_[{&tableOf<Key>(items_), theirs[index].index}] = {which, index};
      }
    });
  }

  Json write(const std::filesystem::path& path) {
    Json metadata = {{"name", asJsonText(path.stem().native())}, {"dependencies", Json::array()}};
    for (const Library& library : libraries_.loaded) {
      const auto folder = std::filesystem::absolute(path).parent_path();
      metadata["dependencies"].push_back(
          {{"name", library.file.name},
           {"checksum", library.checksum},
           {"path", asJsonText(std::filesystem::proximate(library.file.path, folder).native())}});
    }
    schema::forEachList(own_, [&]<class Key>(std::string_view key, const std::vector<Key>& list) {
      Json& stored = metadata[key] = Json::array();
      for (const Key id : list) stored.push_back(put(tableOf<Key>(items_)[id]));
    });
    metadata["exports"] = exports();
    metadata["bodies"] = bodies();
    metadata["comments"] = comments();
    metadata["types"] = std::move(types_);
    metadata["extensions"] = std::move(extensions_);
    metadata["files"] = std::move(files_);
    return metadata;
  }

 private:
  // Derived impls and their members are made again by whoever needs them.
  template <class Key>
  bool isWritten(Key id, const Declared& declared) const {
    if constexpr (std::is_same_v<Key, ir::ImplId>)
      return std::ranges::binary_search(declared.impls, id, {}, &DeclaredImpl::id);
    if constexpr (std::is_same_v<Key, ir::FunctionId>)
      return program_.functions[id].kind != ir::FunctionKind::Derived;
    if constexpr (std::is_same_v<Key, ir::ConstantId>)
      return !program_.constants[id].origin.function;
    return true;
  }

  Json exports() {
    Json list = Json::array();
    for (const ir::ModuleId module : std::get<std::vector<ir::ModuleId>>(own_)) {
      items_.names.forEachName(module, [&](Namespace space, Symbol name, const Binding& binding) {
        list.push_back(put(schema::Export{module, space, name, binding}));
      });
    }
    return list;
  }

  Json comments() {
    const ir::ModuleId root = std::get<std::vector<ir::ModuleId>>(own_).front();
    Json list = Json::array();
    for (const Comment& comment : items_.commentsOf(root)) list.push_back(put(comment));
    return list;
  }

  Json bodies() {
    Json list = Json::array();
    for (const ir::FunctionId id : std::get<std::vector<ir::FunctionId>>(own_)) {
      if (!program_.hasBody(id)) continue;
      const ir::Body& body = program_.requireBody(id).body;
      list.push_back(put(schema::StoredBody{id,
                                            {body.locals.begin(), body.locals.end()},
                                            body.parameters,
                                            body.captures,
                                            body.labelCount,
                                            body.root}));
    }
    return list;
  }

  Json put(bool value) { return value; }
  Json put(std::uint32_t value) { return value; }
  Json put(std::uint64_t value) { return value; }
  Json put(std::string_view bytes) { return asJsonText(bytes); }
  Json put(Symbol symbol) { return put(program_.symbols.text(symbol)); }
  Json put(ir::LocalId local) { return local.index; }
  Json put(ir::LabelId label) { return label.index; }
  Json put(ir::Intrinsic intrinsic) { return ir::describe(intrinsic).name; }

  // The source is not stored, only its lines' lengths.
  Json put(Span span) {
    if (!span) return nullptr;
    const Position start = program_.sources.position(span.begin);
    const auto [entry, isNew] = filePositions_.try_emplace(start.file, files_.size());
    if (isNew) files_.push_back(describeFile(start.file));
    const Position end = program_.sources.position(span.end);
    return {entry->second, start.line, start.column, end.line, end.column};
  }

  Json describeFile(FileId id) const {
    const SourceFile& file = program_.sources.file(id);
    Json lengths = Json::array();
    for (std::uint32_t line = 1;
         line <= program_.sources.position(file.start + file.text.size()).line; ++line) {
      lengths.push_back(program_.sources.position(program_.sources.line(id, line).end).column - 1);
    }
    return {{"path", asJsonText(file.path)}, {"line_lengths", lengths}};
  }

  // A type stands after those inside it.
  Json put(ir::TypeId id) {
    if (const auto found = typePositions_.find(id); found != typePositions_.end())
      return found->second;
    const ir::Type type = program_.types[id];
    Json stored = {{"kind", put(type.kind)}, {"arguments", put(type.arguments)}};
    if (type.kind == ir::TypeKind::Data) stored["data"] = put(type.data());
    if (type.kind == ir::TypeKind::Projection || type.kind == ir::TypeKind::Opaque)
      stored["associated"] = put(type.associated());
    if (type.kind == ir::TypeKind::Dyn) stored["trait"] = put(type.dynTrait());
    if (type.kind == ir::TypeKind::Parameter)
      stored.update({{"index", type.index}, {"name", put(type.name)}});
    types_.push_back(std::move(stored));
    return typePositions_[id] = types_.size() - 1;
  }

  template <schema::DefinitionId Key>
  Json put(const Key& id) {
    Json& reference = references_[{&tableOf<Key>(items_), id.index}];
    if (!reference.is_null()) return reference;
    if constexpr (std::is_same_v<Key, ir::DataId>) noteExtension(program_.data[id]);
    return reference = standardKey(items_, id);
  }

  void noteExtension(const ir::Data& data) {
    const ir::Extension* extension = data.extension;
    if (extension == nullptr || data.span) return;
    Json entry = {{"name", put(data.name)},
                  {"align", extension->alignment},
                  {"is_copy", extension->isCopy},
                  {"allow_zst", true}};
    entry["size"] = extension->isHandle ? Json() : Json(extension->size);
    if (extension->onDrop)
      entry["on_drop"] = items_.text(program_.functions[extension->onDrop].linkName);
    extensions_.push_back(std::move(entry));
  }

  Json put(ir::Generics generics) {
    Json parameters = Json::array();
    for (const ir::TypeParameter& parameter : generics) parameters.push_back(put(parameter));
    return {{"parameters", parameters}, {"predicates", put(program_.predicatesOf(generics))}};
  }

  template <class T>
  Json put(std::span<T> values) {
    Json list = Json::array();
    for (const T& value : values) list.push_back(put(value));
    return list;
  }

  template <class... Kinds>
  Json put(const std::variant<Kinds...>& value) {
    return std::visit(
        [&]<class Kind>(const Kind& kind) {
          return Json::array({schema::Tag<Kind>::kName, put(kind)});
        },
        value);
  }

  template <class T>
  Json put(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      for (const auto& [known, name] : schema::Names<T>::kAll) {
        if (known == value) return name;
      }
      internalError("a library cannot store the kind {}", static_cast<int>(value));
    } else if constexpr (std::is_pointer_v<T>) {
      return put(*value);
    } else {
      Json object = Json::object();
      const auto field = [&](const char* key, const auto& member) {
        if constexpr (schema::kIsOptional<std::remove_cvref_t<decltype(member)>>) {
          if (isGiven(member.value)) object[key] = put(member.value);
        } else {
          object[key] = put(member);
        }
      };
      T copy = value;
      schema::describe(copy, field);
      return object;
    }
  }

  Libraries& libraries_;
  Items& items_;
  ir::Program& program_;
  DefinitionLists own_;

  HashMap<std::pair<const void*, std::uint32_t>, Json> references_;  // By table and id.
  HashMap<ir::TypeId, std::size_t> typePositions_;
  HashMap<FileId, std::size_t> filePositions_;
  Json types_ = Json::array();
  Json extensions_ = Json::array();
  Json files_ = Json::array();
};

}  // namespace

std::string writeLibrary(Libraries& libraries, ir::ModuleId root, const Declared& declared,
                         const std::string& path) {
  std::string metadata;
  Json::to_cbor(MetadataWriter(libraries, root, declared).write(path), metadata);
  return packLibrary(metadata);
}

}  // namespace sprout::sema

namespace sprout {

std::string describeLibrary(std::string_view path, std::string_view bytes) {
  const LibraryContents contents = unpackLibrary(path, bytes);
  nlohmann::json all = nlohmann::json::from_cbor(contents.metadata, true, false);
  if (!all.is_object())
    throw BadLibrary(fmt::format("the library {} is damaged: its metadata cannot be read", path));
  all.update({{"format", contents.format},
              {"compiler", contents.compilerVersion},
              {"checksum", contents.checksum}});
  // Indenting a deep body would take space in proportion to the square of its size.
  std::string text;
  for (const auto& item : all.items()) {
    text +=
        fmt::format("{}  {}: ", text.empty() ? "{\n" : ",\n", nlohmann::json(item.key()).dump());
    if (!item.value().is_array() || item.value().empty()) {
      text += item.value().dump();
      continue;
    }
    for (const auto& entry : item.value())
      text += (&entry == &item.value().front() ? "[\n    " : ",\n    ") + entry.dump();
    text += "\n  ]";
  }
  return text + "\n}\n";
}

}  // namespace sprout
