#pragma once

#include <string_view>

#include "behavior/arena_list.hpp"
#include "bytecode/program.hpp"
#include "core/core.hpp"

namespace throng {

/// One entry of every agent.
struct EntryColumn {
  Name name;
  ValueType type;
  const char* text;
  void* data;
};

/// A world's entries and named lists of points.
class Blackboard {
 public:
  explicit Blackboard(Core& core) : core_(core) {}

  std::span<const EntryColumn> columns() const { return {columns_.begin(), columns_.size()}; }
  const EntryColumn* find(Name name) const;

  /// Whether the entry is new, or the column of that name can serve it.
  Status check(const ProgramEntry& entry) const;
  Status make_room(std::size_t entries) { return columns_.make_room(core_.arena, entries); }
  /// Adds a column unless there is one. If the arena fails, settle it and truncate().
  void require(std::string_view name, ValueType type);
  void truncate(std::size_t count) { columns_.truncate(count); }
  Status declare(std::string_view name, ValueType type);

  Status set_points(Name name, std::span<const Vec3> points);
  std::span<const Vec3> points(Name name) const;

  void clear(Slot slot);
  void save(Writer& writer) const;
  /// Entries that the file lacks become zero, and those that the world lacks are passed over.
  Status load(const Container& file);
  std::uint64_t fingerprint() const;

 private:
  struct PointList {
    Name name;
    std::span<Vec3> points;
    std::uint64_t hash;
  };

  Core& core_;
  ArenaList<EntryColumn> columns_;
  ArenaList<PointList> lists_;
};

/// Fails unless an entry or port of `type` can take the value.
Status check_value(const Value& value, ValueType type);

}  // namespace throng
