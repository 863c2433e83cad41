#include "frontend/sema/library/metadata_reader.h"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "frontend/ir/dyn_types.h"
#include "frontend/sema/library/first_format.h"
#include "frontend/sema/library/standard_keys.h"
#include "frontend/sema/resolve/generics.h"
#include "frontend/sema/resolve/text_pattern.h"

namespace sprout::sema {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostSourceBytes = std::size_t{256} << 20;

void expect(bool holds, std::string_view what) {
  if (!holds) throw std::runtime_error(std::string(what));
}

template <class Enum>
Enum enumeratorNamed(const Json& name) {
  const auto& all = schema::Names<Enum>::kAll;
  const auto* found =
      std::ranges::find(all, name.get_ref<const std::string&>(), &schema::Named<Enum>::name);
  expect(found != std::end(all), "a kind is unknown");
  return found->value;
}

class MetadataReader {
 public:
  MetadataReader(Items& items, std::span<const Library* const> dependencies)
      : items_(items), program_(items.program), dependencies_(dependencies) {}

  ReadMetadata read(const Json& metadata) {
    isFirstFormat_ = !metadata.contains("associated_types");
    for (const Json& file : metadata.at("files")) addFile(file);
    indexStandardLibrary();
    schema::forEachList(result_.definitions,
                        [&]<class Key>(std::string_view key, std::vector<Key>& list) {
                          const auto stored = metadata.find(key);
                          while (stored != metadata.end() && list.size() < stored->size())
                            list.push_back(tableOf<Key>(items_).add({}));
                        });
    for (const Json& type : metadata.at("types")) addType(type);
    schema::forEachList(result_.definitions, [&]<class Key>(std::string_view key,
                                                            std::vector<Key>& list) {
      for (std::size_t index = 0; index < list.size(); ++index) {
        auto& definition = tableOf<Key>(items_)[list[index]];
        parametersUsed_ = 0;
        get(metadata.at(key).at(index), definition);
        expect(parametersUsed_ <= parameterCount(definition), "a type parameter is out of scope");
      }
    });
    if (isFirstFormat_) upgradeDefinitions(program_, result_.definitions);
    for (const ir::ModuleId id : std::get<std::vector<ir::ModuleId>>(result_.definitions))
      program_.modules[id].derivesForAll = isFirstFormat_;
    for (const ir::TypeId id : types_) checkArgumentCount(program_.types[id]);
    for (const ir::Predicate& predicate : predicates_) checkPredicate(predicate);
    for (const auto& [generics, predicates] : environments_)
      openEnvironment(program_, generics, predicates);
    get(metadata.at("exports"), result_.exports);
    for (const Json& comment : metadata.value("comments", Json::array()))
      items_.comments.push_back(as<Comment>(comment));
    readBodies(metadata.at("bodies"));
    return result_;
  }

 private:
  template <class Definition>
  static std::size_t parameterCount(const Definition& definition) {
    if constexpr (requires { definition.generics; }) return definition.generics.size();
    if constexpr (requires { definition.parameterCount; }) return definition.parameterCount;
    return 0;
  }
  // The impls have been read by now.
  std::size_t parameterCount(const ir::Constant& constant) const {
    const bool isGeneric = constant.impl && program_.types[constant.type].hasParameter;
    return isGeneric ? program_.impls[constant.impl].generics.size() : 0;
  }

  std::size_t parameterCount(const ir::AssociatedType& type) const {
    expect(bool(type.trait) != bool(type.function), "an associated type has no owner");
    return (type.trait ? program_.traits[type.trait].generics
                       : program_.functions[type.function].generics)
        .size();
  }

  void checkArgumentCount(const ir::Type& type) const {
    std::size_t count = type.arguments.size();
    if (type.kind == ir::TypeKind::Data) count = program_.data[type.data()].generics.size();
    if (type.kind == ir::TypeKind::Projection || type.kind == ir::TypeKind::Opaque) {
      const ir::AssociatedType& definition = program_.associatedTypes[type.associated()];
      expect(bool(definition.trait) == (type.kind == ir::TypeKind::Projection),
             "a kind is unknown");
      count = parameterCount(definition);
    }
    if (type.kind == ir::TypeKind::Dyn) {
      count = program_.traits[type.dynTrait()].generics.size() - 1 +
              ir::openAssociatedTypes(program_, type.dynTrait()).size();
    }
    expect(type.arguments.size() == count, "a type has the wrong number of arguments");
  }

  void checkPredicate(const ir::Predicate& predicate) const {
    expect(!predicate.arguments.empty() &&
               predicate.arguments.size() == program_.traits[predicate.trait].generics.size(),
           "a bound has the wrong number of arguments");
    expect(!predicate.associated ||
               (predicate.value &&
                program_.associatedTypes[predicate.associated].trait == predicate.trait),
           "a bound names a type of another trait");
  }

  void readBodies(const Json& list) {
    const auto bodies = program_.arena.list<schema::StoredBody>(list.size());
    for (std::size_t index = 0; index < bodies.size(); ++index) {
      const Json& stored = list.at(index);
      parametersUsed_ = 0;
      localCount_ = stored.at("locals").size();
      labelCount_ = stored.at("label_count").get<std::uint32_t>();
      get(stored, bodies[index]);
      expect(parametersUsed_ <= program_.functions[bodies[index].function].generics.size(),
             "a type parameter is out of scope");
    }
    result_.bodies = bodies;
  }

  void indexStandardLibrary() {
    schema::forEachList(result_.definitions, [&]<class Key>(std::string_view, std::vector<Key>&) {
      for (const Key id : tableOf<Key>(items_).ids()) {
        if (items_.isStandard(moduleOf(items_, id)))
          standard_.emplace(std::pair(&tableOf<Key>(items_), standardKey(items_, id)), id.index);
      }
    });
  }

  // Blank lines of the same lengths give every position its line and column.
  void addFile(const Json& file) {
    std::string text;
    for (const Json& length : file.at("line_lengths")) {
      expect(length.get<std::size_t>() < kMostSourceBytes - text.size(),
             "a source file is too long");
      text.append(length.get<std::size_t>(), ' ').push_back('\n');
    }
    files_.push_back({program_.sources.add(bytesOf(file.at("path")), std::move(text)),
                      file.at("line_lengths").size()});
  }

  void addType(const Json& stored) {
    ir::TypeKind kind{};
    ir::TypeList parts;
    parametersUsed_ = 0;
    get(stored.at("kind"), kind);
    get(stored.at("arguments"), parts);
    ir::TypeTable& table = program_.types;
    const auto oneArgument = [&] {
      expect(parts.size() == 1, "a type has the wrong number of arguments");
      return parts.front();
    };
    ir::TypeId type = ir::simpleType(kind);
    if (kind == ir::TypeKind::Tuple) type = table.tuple(parts);
    if (kind == ir::TypeKind::Array) type = table.array(oneArgument());
    if (kind == ir::TypeKind::Lent) type = table.lent(oneArgument());
    if (kind == ir::TypeKind::Function)
      type = parts.empty() ? oneArgument()
                           : table.function(parts.first(parts.size() - 1), parts.back());
    if (kind == ir::TypeKind::Data) type = table.data(as<ir::DataId>(stored.at("data")), parts);
    if (kind == ir::TypeKind::Projection)
      type = table.projection(as<ir::AssociatedTypeId>(stored.at("associated")), parts);
    if (kind == ir::TypeKind::Opaque)
      type = table.opaque(as<ir::AssociatedTypeId>(stored.at("associated")), parts);
    if (kind == ir::TypeKind::Dyn) type = table.dyn(as<ir::TraitId>(stored.at("trait")), parts);
    if (kind == ir::TypeKind::Parameter) {
      parametersUsed_ = std::size_t{as<std::uint32_t>(stored.at("index"))} + 1;
      type = table.parameter(parametersUsed_ - 1, as<Symbol>(stored.at("name")));
    }
    types_.push_back(type);
    parametersUsedBy_.push_back(parametersUsed_);
  }

  template <class T>
  T as(const Json& stored) {
    T value{};
    get(stored, value);
    return value;
  }

  void get(const Json& stored, bool& value) { value = stored; }
  void get(const Json& stored, std::uint32_t& value) { value = stored; }
  void get(const Json& stored, std::uint64_t& value) { value = stored; }
  void get(const Json& stored, std::string_view& bytes) {
    bytes = program_.arena.text(bytesOf(stored));
  }
  void get(const Json& stored, Symbol& symbol) {
    symbol = program_.symbols.intern(bytesOf(stored));
  }
  void get(const Json& stored, ir::LocalId& local) {
    local.index = stored;
    expect(local.index < localCount_, "a local does not exist");
  }
  void get(const Json& stored, ir::LabelId& label) {
    label.index = stored;
    expect(label.index < labelCount_, "a label does not exist");
  }
  void get(const Json& stored, ir::Intrinsic& intrinsic) {
    const auto* found = std::ranges::find(ir::kIntrinsics, stored.get_ref<const std::string&>(),
                                          &ir::IntrinsicInfo::name);
    expect(found != std::end(ir::kIntrinsics), "an intrinsic is unknown");
    intrinsic = static_cast<ir::Intrinsic>(found - ir::kIntrinsics);
  }

  void get(const Json& stored, Span& span) {
    if (stored.is_null()) return;
    const File file = files_.at(stored.at(0));
    const auto offset = [&](std::uint32_t line, std::uint32_t column) {
      expect(line >= 1 && line <= file.lineCount && column >= 1, "a position is outside its file");
      const Span whole = program_.sources.line(file.id, line);
      return whole.begin + std::min(column - 1, whole.end - whole.begin);
    };
    span.begin = offset(stored.at(1), stored.at(2));
    span.end = std::max(span.begin, offset(stored.at(3), stored.at(4)));
  }

  void get(const Json& stored, ir::TypeId& type) {
    type = types_.at(stored);
    parametersUsed_ = std::max(parametersUsed_, parametersUsedBy_.at(stored));
  }

  template <schema::DefinitionId Key>
  void get(const Json& stored, Key& id) {
    if (stored.is_string()) {
      const auto found = standard_.find({&tableOf<Key>(items_), stored});
      expect(found != standard_.end(),
             fmt::format("the standard library has no `{}`", stored.get<std::string>()));
      id = Key(found->second);
    } else if (stored.is_array()) {
      expect(stored.at(0).get<std::size_t>() < dependencies_.size(), "a dependency does not exist");
      id = dependencies_[stored.at(0).get<std::size_t>()]->all<Key>().at(stored.at(1));
    } else {
      id = std::get<std::vector<Key>>(result_.definitions).at(stored);
    }
  }

  // Format 1 has only the parameters, each with a list of traits.
  void get(const Json& stored, ir::Generics& generics) {
    std::span<ir::TypeParameter> parameters;
    get(isFirstFormat_ ? stored : stored.at("parameters"), parameters);
    generics = parameters;
    std::vector<ir::Predicate> predicates;
    for (std::uint32_t index = 0; isFirstFormat_ && index < parameters.size(); ++index) {
      const ir::TypeId type = program_.types.parameter(index, parameters[index].name);
      for (const ir::TraitId trait :
           as<std::span<const ir::TraitId>>(stored.at(index).at("bounds")))
        addFirstFormatBound(program_, type, trait, predicates);
    }
    const ir::Predicates all = isFirstFormat_ ? program_.arena.copy(predicates)
                                              : as<ir::Predicates>(stored.at("predicates"));
    if (!all.empty() || ir::hasMoveOnlyParameter(generics))
      environments_.emplace_back(parameters, all);
  }

  template <class T>
  void get(const Json& stored, std::span<T>& values) {
    expect(stored.is_array(), "a list is none");
    const auto list = program_.arena.list<std::remove_const_t<T>>(stored.size());
    for (std::size_t index = 0; index < list.size(); ++index) get(stored[index], list[index]);
    values = list;
    if constexpr (std::is_same_v<T, const ir::TypeId>) values = program_.types.list(list);
  }

  template <class... Kinds>
  void get(const Json& stored, std::variant<Kinds...>& value) {
    const auto& name = stored.at(0).get_ref<const std::string&>();
    expect(!name.empty() && ((name == schema::Tag<Kinds>::kName) || ...), "a kind is unknown");
    ((name == schema::Tag<Kinds>::kName ? get(stored.at(1), value.template emplace<Kinds>())
                                        : void()),
     ...);
  }

  template <class T>
  void get(const Json& stored, T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = enumeratorNamed<T>(stored);
    } else if constexpr (std::is_pointer_v<T>) {
      value = program_.arena.make(as<std::remove_cv_t<std::remove_pointer_t<T>>>(stored));
    } else {
      const auto field = [&](const char* key, auto&& member) {
        if constexpr (schema::kIsOptional<std::remove_cvref_t<decltype(member)>>) {
          if (stored.contains(key)) get(stored.at(key), member.value);
        } else {
          get(stored.at(key), member);
        }
      };
      schema::describe(value, field);
      if constexpr (std::is_same_v<T, ir::Predicate>) predicates_.push_back(value);
      if constexpr (std::is_same_v<T, ir::Call>) {
        if (isFirstFormat_) upgradeCall(program_, value);
      }
      if constexpr (std::is_same_v<T, ir::Call>) addPatternType(value);
      if constexpr (std::is_same_v<T, ir::Expr> || std::is_same_v<T, ir::Pattern>)
        checkPositions(value);
    }
  }

  // In older files the searches of a String take only a String, and have no type parameter.
  void addPatternType(ir::Call& call) {
    if (call.typeArguments.empty() &&
        takesTextPattern(program_, program_.functions[call.function])) {
      const ir::TypeId text = program_.stringType();
      call.typeArguments = program_.types.list({&text, 1});
    }
  }

  // The verifier, which sees to the rest, takes these to be in range.
  void checkPositions(const ir::Expr& expr) {
    if (const auto* record = expr.as<ir::Construct>())
      expect(record->fields.size() == fieldCount(expr.type, record->variant),
             "a value has the wrong number of fields");
    if (const auto* field = expr.as<ir::Field>())
      expect(field->index < fieldCount(field->base->type, 0), "a field does not exist");
    const auto checkCallee = [&](const auto* call) {
      expect(call == nullptr ||
                 call->typeArguments.size() == program_.functions[call->function].generics.size(),
             "a call has the wrong number of type arguments");
    };
    checkCallee(expr.as<ir::Call>());
    checkCallee(expr.as<ir::Closure>());
  }

  void checkPositions(const ir::Pattern& pattern) {
    if (const auto* record = pattern.as<ir::VariantPattern>())
      expect(record->fields.size() == fieldCount(pattern.type, record->variant),
             "a pattern has the wrong number of fields");
    if (const auto* array = pattern.as<ir::ArrayPattern>())
      expect(array->frontCount <= array->elements.size(), "a pattern has too few elements");
  }

  std::size_t fieldCount(ir::TypeId id, std::uint32_t variant) const {
    const ir::Type type = program_.types[id];
    if (type.kind == ir::TypeKind::Tuple && variant == 0) return type.arguments.size();
    expect(type.kind == ir::TypeKind::Data && variant < program_.data[type.data()].variants.size(),
           "a variant does not exist");
    return program_.data[type.data()].variants[variant].fields.size();
  }

  struct File {
    FileId id;
    std::size_t lineCount;
  };

  Items& items_;
  ir::Program& program_;
  std::span<const Library* const> dependencies_;
  ReadMetadata result_;

  std::map<std::pair<const void*, std::string>, std::uint32_t> standard_;  // By table and key.
  bool isFirstFormat_ = false;
  std::vector<ir::Predicate> predicates_;
  std::vector<std::pair<std::span<ir::TypeParameter>, ir::Predicates>> environments_;
  std::vector<File> files_;
  std::vector<ir::TypeId> types_;
  std::vector<std::size_t> parametersUsedBy_;
  std::size_t parametersUsed_ = 0;  // By the types read for the current definition.
  std::size_t localCount_ = 0;
  std::size_t labelCount_ = 0;
};

}  // namespace

std::string bytesOf(const Json& text) {
  const auto& characters = text.get_ref<const std::string&>();
  std::string bytes;
  for (std::size_t index = 0; index < characters.size(); ++index) {
    const bool isPair = (characters[index] & 0x80) != 0;
    bytes += isPair ? static_cast<char>(characters[index] << 6 | (characters[index + 1] & 0x3F))
                    : characters[index];
    if (isPair) ++index;
  }
  return bytes;
}

ReadMetadata readMetadata(Items& items, const Json& metadata,
                          std::span<const Library* const> dependencies) {
  return MetadataReader(items, dependencies).read(metadata);
}

}  // namespace sprout::sema
