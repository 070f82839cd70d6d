#include "behavior/blackboard.hpp"

#include <cstring>

#include "bytecode/literals.hpp"

namespace throng {
namespace {

/// Calls visit(first, count) for each run of slots that have agents.
template <typename Visit>
void for_each_run(const AgentTable& agents, const Visit& visit) {
  for (Slot first = 0; first < agents.slot_count(); ++first) {
    Slot end = first;
    while (end < agents.slot_count() && agents.alive(end)) ++end;
    if (end > first) visit(first, end - first);
    first = end;
  }
}

Value read_value(Reader& reader, ValueType type) {
  if (type == ValueType::boolean) return reader.get_flag();
  alignas(Vec3) std::byte bytes[sizeof(Vec3)] = {};
  reader.get_bytes(std::span(bytes, size_of(type)));
  return load_value(bytes, type, 0);
}

}  // namespace

Status check_value(const Value& value, ValueType type) {
  const double number = number_in(value);
  if (value.type() != type && !(is_number(value.type()) && is_number(type))) {
    return Status::error(StatusCode::invalid_argument, "its type is %s, and the value's is %s", name_of(type),
                         name_of(value.type()));
  }
  const auto point = value.as<Vec3>();
  if (std::isnan(number) || std::isnan(point.x) || std::isnan(point.y) || std::isnan(point.z)) {
    return Status::error(StatusCode::invalid_argument, "the value is NaN");
  }
  if (type < ValueType::real && number_in(value.to(type)) != number) {
    return Status::error(StatusCode::invalid_argument, "its type is %s, which cannot hold %g", name_of(type),
                         number);
  }
  return {};
}

const EntryColumn* Blackboard::find(Name name) const {
  for (const EntryColumn& column : columns_) {
    if (column.name == name) return &column;
  }
  return nullptr;
}

Status Blackboard::check(const ProgramEntry& entry) const {
  const EntryColumn* column = find(Name(entry.name));
  if (column == nullptr) return {};
  if (entry.name != column->text) {
    return Status::error(StatusCode::invalid_argument,
                         "the entries \"%s\" and \"%s\" have the same hash; rename one", entry.name.c_str(),
                         column->text);
  }
  // Numbers are converted as they are read and written, so only a narrower column would lose anything.
  const bool numbers = is_number(entry.type) && is_number(column->type);
  if (column->type == entry.type || (numbers && column->type >= entry.narrowest)) return {};
  return Status::error(StatusCode::mismatch,
                       "entry \"%s\" is of type %s here but %s in the world; give it one type with "
                       "NodeCatalog::declare and Minds::declare",
                       column->text, name_of(entry.type), name_of(column->type));
}

void Blackboard::require(std::string_view name, ValueType type) {
  if (find(name) != nullptr) return;
  const char* text = copy_text(core_.arena, name);
  columns_.push(
      {name, type, text, core_.arena.slot_state<std::byte>(core_.agents.capacity, size_of(type)).data()});
}

Status Blackboard::declare(std::string_view name, ValueType type) {
  if (name.empty() || type >= ValueType::points) {
    return Status::error(StatusCode::invalid_argument, "an entry needs a name, and a type other than points");
  }
  if (const EntryColumn* column = find(name)) {
    if (column->type == type && name == column->text) return {};
    return Status::error(StatusCode::mismatch, "the world already has entry \"%s\" of type %s", column->text,
                         name_of(column->type));
  }
  THRONG_TRY(make_room(1));
  const std::uint64_t mark = core_.arena.mark();
  require(name, type);
  if (core_.arena.failed()) truncate(columns_.size() - 1);
  return core_.arena.settle(mark);
}

Status Blackboard::set_points(Name name, std::span<const Vec3> points) {
  if (!name) return Status::error(StatusCode::invalid_argument, "a list of points needs a name");
  for (const Vec3 point : points) THRONG_TRY(validate(point, "point"));
  THRONG_TRY(lists_.make_room(core_.arena, 1));
  const std::uint64_t mark = core_.arena.mark();
  const PointList list{name, core_.arena.scratch<Vec3>(points.size()),
                       hash_bytes(std::as_bytes(points), name.hash)};
  THRONG_TRY(core_.arena.settle(mark));
  std::copy(points.begin(), points.end(), list.points.begin());

  const auto before = [](const PointList& a, const PointList& b) { return a.name.hash < b.name.hash; };
  PointList* place = std::lower_bound(lists_.begin(), lists_.end(), list, before);
  if (place != lists_.end() && place->name == name) {
    core_.arena.release(place->points.data());
    *place = list;
  } else {
    lists_.push(list);
    std::rotate(place, lists_.end() - 1, lists_.end());
  }
  return {};
}

std::span<const Vec3> Blackboard::points(Name name) const {
  const PointList* place = std::partition_point(
      lists_.begin(), lists_.end(), [&](const PointList& list) { return list.name.hash < name.hash; });
  if (place == lists_.end() || place->name != name) return {};
  return place->points;
}

void Blackboard::clear(Slot slot) {
  for (const EntryColumn& column : columns_) {
    const std::size_t size = size_of(column.type);
    std::memset(static_cast<std::byte*>(column.data) + slot * size, 0, size);
  }
}

void Blackboard::save(Writer& writer) const {
  writer.section("BLKB");
  writer.put(static_cast<std::uint32_t>(columns_.size()));
  for (const EntryColumn& column : columns_) {
    writer.put(column.name, column.type);
    const std::size_t size = size_of(column.type);
    for_each_run(core_.agents, [&](Slot first, std::uint32_t count) {
      writer.put_bytes({static_cast<const std::byte*>(column.data) + first * size, count * size});
    });
  }
}

Status Blackboard::load(const Container& file) {
  for (const EntryColumn& column : columns_)
    std::memset(column.data, 0, core_.agents.capacity * size_of(column.type));
  Reader reader = file.section("BLKB");
  for (std::uint32_t left = reader.get_count(5); left > 0 && reader.ok(); --left) {
    const EntryColumn* column = find(reader.get<Name>());
    const auto type = reader.get<ValueType>();
    if (!reader.require(type < ValueType::points, "a blackboard entry has no valid type")) break;
    for (Slot slot = 0; slot < core_.agents.slot_count(); ++slot) {
      if (!core_.agents.alive(slot)) continue;
      const Value value = read_value(reader, type).to(column != nullptr ? column->type : type);
      if (column == nullptr) continue;
      // Not store_value: a NaN that the game wrote through a column comes back as it was.
      const std::size_t size = size_of(column->type);
      std::memcpy(static_cast<std::byte*>(column->data) + slot * size, value.data(), size);
    }
  }
  return reader.status();
}

std::uint64_t Blackboard::fingerprint() const {
  std::uint64_t hash = 0;
  for (const EntryColumn& column : columns_) {
    hash = mix(hash + (std::uint64_t{column.name.hash} << 8 | static_cast<std::uint8_t>(column.type)));
  }
  for (const PointList& list : lists_) hash = mix(hash + list.hash);
  return hash;
}

}  // namespace throng
