// The stored form of bytecode. Each record's fields are listed once, for writing and for reading.
#include <algorithm>

#include "base/heap_guard.hpp"
#include "base/stream.hpp"
#include "bytecode/literals.hpp"
#include "bytecode/program.hpp"

namespace throng {
namespace {

constexpr std::string_view kMagic = "THRONGBT";
constexpr std::uint32_t kVersion = 2;

/// The oldest that can hold it, so that older libraries read all that they can run.
std::uint32_t version_for(const Program& program) {
  return std::ranges::any_of(program.terms, [](const Term& term) { return term.op >= TermOp::absolute; }) ? 2
                                                                                                          : 1;
}

template <typename Record, typename Archive>
void fields(Record& r, Archive& archive) {
  using Plain = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<Plain, Instruction>) {
    archive(r.op, r.operand_count, r.end, r.link, r.hooks, r.first_operand, r.script);
  } else if constexpr (std::is_same_v<Plain, Operand>) {
    archive(r.literal, r.entry, r.given, r.first_point, r.point_count);
  } else if constexpr (std::is_same_v<Plain, Hooks>) {
    for (auto& script : r) archive(script);
  } else if constexpr (std::is_same_v<Plain, Term>) {
    archive(r.op, r.relation, r.component, r.entry, r.end, r.constant);
  } else if constexpr (std::is_same_v<Plain, ProgramEntry>) {
    archive(r.name, r.type, r.narrowest, r.has_initial, r.initial);
  } else if constexpr (std::is_same_v<Plain, PortSignature>) {
    archive(r.name, r.type, r.direction);
  } else if constexpr (std::is_same_v<Plain, LeafSignature>) {
    archive(r.name, r.kind, r.ports);
  } else if constexpr (std::is_same_v<Plain, Origin>) {
    archive(r.type, r.name, r.file, r.line);
  } else {
    static_assert(std::is_same_v<Plain, Program>);
    archive(r.code, r.operands, r.hooks, r.terms, r.points, r.entries, r.leaves);
  }
}

class Saver {
 public:
  explicit Saver(Writer& writer) : writer_(writer) {}
  template <typename... Items>
  void operator()(const Items&... items) {
    (put(items), ...);
  }

 private:
  void put(bool flag) { writer_.put(flag); }
  void put(const std::string& text) { writer_.put_text(text); }
  void put(const Value& value) {
    writer_.put(value.type());
    writer_.put_bytes({static_cast<const std::byte*>(value.data()), size_of(value.type())});
  }
  template <typename Item>
  void put(const std::vector<Item>& items) {
    writer_.put(static_cast<std::uint32_t>(items.size()));
    for (const Item& item : items) put(item);
  }
  template <typename Item>
  void put(const Item& item) {
    if constexpr (Storable<Item>) {
      writer_.put(item);
    } else {
      fields(item, *this);
    }
  }

  Writer& writer_;
};

class Loader {
 public:
  explicit Loader(Reader reader) : reader_(reader) {}
  template <typename... Items>
  void operator()(Items&... items) {
    (get(items), ...);
  }
  Status finish() {
    reader_.require(reader_.at_end(), "a section of the bytecode is too long");
    return reader_.status();
  }

 private:
  void get(bool& flag) { flag = reader_.get_flag(); }
  void get(std::string& text) { text = reader_.get_text(); }
  void get(Value& value) {
    const auto type = reader_.get<ValueType>();
    if (!reader_.require(type < ValueType::points, "a literal has no valid type")) return;
    if (type == ValueType::boolean) {
      value = reader_.get_flag();
      return;
    }
    alignas(Vec3) std::byte bytes[sizeof(Vec3)] = {};
    reader_.get_bytes(std::span(bytes, size_of(type)));
    value = load_value(bytes, type, 0);
  }
  template <typename Item>
  void get(std::vector<Item>& items) {
    const std::uint32_t count = reader_.get_count(4);
    if (!reader_.require(count <= kMaxNodes * kMaxPorts, "a table of the bytecode is too long")) return;
    while (items.size() < count && reader_.ok()) get(items.emplace_back());
  }
  template <typename Item>
  void get(Item& item) {
    if constexpr (Storable<Item>) {
      item = reader_.get<Item>();
    } else {
      fields(item, *this);
    }
  }

  Reader reader_;
};

}  // namespace

std::uint64_t hash_of(const Program& program) {
  Writer writer;
  Saver{writer}(program);
  return writer.hash();
}

std::vector<std::byte> Behavior::to_bytes() const {
  Writer writer(kMagic, version_for(*program_));
  Saver saver(writer);
  writer.section("CODE");
  saver(*program_);
  writer.section("TEXT");
  saver(program_->name, program_->origins, program_->texts);
  return writer.finish();
}

Result<Behavior> Behavior::from_bytes(std::span<const std::byte> bytes) {
  return guard_heap([&]() -> Result<Behavior> {
    const Result<Container> file = Container::open(bytes, kMagic, kVersion, "bytecode");
    THRONG_TRY(file.status());
    Program program;
    Loader code(file->section("CODE"));
    code(program);
    THRONG_TRY(code.finish());
    Loader text(file->section("TEXT"));
    text(program.name, program.origins, program.texts);
    THRONG_TRY(text.finish());
    return BehaviorAccess::seal(std::move(program));
  });
}

}  // namespace throng
