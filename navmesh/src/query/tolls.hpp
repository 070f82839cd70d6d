// A toll is what a polygon has lately cost those who crossed it, in metres. The congestion map shows where a
// jam is now; tolls remember where jams form, which is what matters to a route that gets there in a minute.
// They rise while agents are held up and sink slowly, as the prices in congestion control do (Low and
// Lapsley, "Optimization flow control", 1999). A search pays one look-up for each polygon that it enters.
#pragma once

#include <bit>
#include <span>

#include "base/arena.hpp"
#include "base/bits.hpp"
#include "base/stream.hpp"
#include "mesh/mesh.hpp"

namespace throng {

/// A hash table of the polygons that have a toll, on all of a world's meshes.
class Tolls {
 public:
  Tolls(Arena& arena, std::uint32_t max_agents)
      : entries_(arena.state<Entry>(std::bit_ceil(std::max(max_agents / 2, 256U)))),
        count_(arena.state<std::uint32_t>(1)) {}

  bool empty() const { return count_[0] == 0; }
  float at(std::uint32_t mesh, PolyId poly) const {
    const Entry& entry = entry_for(key_of(mesh, poly));
    return entry.key == key_of(mesh, poly) ? entry.metres : 0;
  }

  /// A polygon whose entry is taken wears the other's toll down, so the dearer of the two stays.
  void add(std::uint32_t mesh, PolyId poly, float metres);
  /// Multiplies all by `share`, and drops those that no longer matter.
  void fade(float share);
  void clear();

  void save(Writer& writer) const;
  void load(Reader& reader);

 private:
  struct Entry {
    std::uint32_t key;
    float metres;
  };

  /// Meshes for other sizes number their polygons apart.
  static std::uint32_t key_of(std::uint32_t mesh, PolyId poly) { return poly ^ mesh << 29; }
  Entry& entry_for(std::uint32_t key) const { return entries_[fibonacci_hash(key) & (entries_.size() - 1)]; }

  std::span<Entry> entries_;
  std::span<std::uint32_t> count_;  ///< Of entries with a toll.
};

/// The tolls as one agent weighs them. They hold only until the world next steps.
struct TollCost {
  const Tolls* tolls = nullptr;
  std::uint32_t mesh = 0;
  float weight = 0;

  float operator()(PolyId poly) const { return weight > 0 ? weight * tolls->at(mesh, poly) : 0; }
};

}  // namespace throng
