// A toll is what a portal has lately cost those who crossed it, in metres. The congestion map shows where a
// jam is now; tolls remember where jams form, which is what matters to a route that gets there in a minute.
// They rise while agents are held up and sink slowly, as the prices in congestion control do (Low and
// Lapsley, "Optimization flow control", 1999). A search pays one look-up for each portal that it crosses.
#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "base/arena.hpp"
#include "base/bits.hpp"
#include "base/stream.hpp"
#include "mesh/mesh.hpp"

namespace throng {

/// A hash table of the portals that have a toll, on all of a world's meshes.
class Tolls {
 public:
  Tolls(Arena& arena, std::uint32_t max_agents)
      : entries_(arena.state<Entry>(std::bit_ceil(std::max(max_agents / 2, 256U)))),
        count_(arena.state<std::uint32_t>(1)) {}

  bool empty() const { return count_[0] == 0; }
  /// Of the portal between two polygons, whichever way it is crossed. Meshes for other sizes number their
  /// polygons apart.
  static std::uint32_t key_of(std::uint32_t mesh, PolyId one, PolyId other) {
    return (std::min(one, other) * 0x9E3779B1U + std::max(one, other)) ^ mesh << 29;
  }
  float at(std::uint32_t key) const {
    const Entry& entry = entry_for(key);
    return select_without_branch(entry.key == key, entry.metres, 0.0F);
  }

  /// A portal whose entry is taken wears the other's toll down, so the dearer of the two stays.
  void add(std::uint32_t key, float metres);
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

  Entry& entry_for(std::uint32_t key) const { return entries_[fibonacci_hash(key) & (entries_.size() - 1)]; }

  std::span<Entry> entries_;
  std::span<std::uint32_t> count_;  ///< Of entries with a toll.
};

/// The tolls as one agent weighs them. They hold only until the world next steps.
struct TollCost {
  const Tolls* tolls = nullptr;
  std::uint32_t mesh = 0;
  float weight = 0;
  /// One who is this near to a portal is at the head of its queue, and pays nothing there. Otherwise one who
  /// was pushed into a door would fight its way back out to go round.
  Vec2 payer;
  float free_within = 0;

  /// For the portal between two polygons.
  float of(PolyId from, PolyId to) const {
    return weight == 0 ? 0 : weight * tolls->at(Tolls::key_of(mesh, from, to));
  }
  /// The same, crossed at a point.
  float operator()(PolyId from, PolyId to, Vec2 at) const {
    return dot(at - payer, at - payer) < free_within * free_within ? 0 : of(from, to);
  }
};

}  // namespace throng
