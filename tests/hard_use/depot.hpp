// A small level and a cast that use every part of a world, and what must hold of any world.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "throng/navigation.hpp"

namespace throng::test {

/// Stops the program unless `holds`, which is how a fuzzer learns of a fault.
inline void insist(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", what);
  std::abort();
}
inline void insist(const Status& status) { insist(status.ok(), status.message()); }
template <typename T>
T insist(Result<T> result) {
  insist(result.status());
  return *std::move(result);
}

inline constexpr float kDepotWidth = 24, kDepotDepth = 20;
inline constexpr std::uint32_t kDepotProfiles = 2, kDepotTrees = 3;

/// Two halls with a door between them, a ramp to a balcony, and an island; in several tiles, for two radii.
const NavigationDef& depot_navigation();
/// Of both meshes: the quarters of the depot, and some of them baked again with a bridge to the island.
const std::vector<NavChunk>& depot_chunks();
/// Adds those that the save needs.
Status add_missing_chunks(World& world, std::span<const std::byte> save);
/// kDepotTrees of them.
const std::vector<Behavior>& depot_trees();

/// Registers kDepotProfiles profiles, the trees and one filter, so each has the ids from 1.
Status set_up_depot(World& world);
/// A world that is set up and has no agents.
World depot_world(const WorldDef& def);
/// Adds agents of every kind, with orders, and a stimulus, an obstacle and links.
void fill_depot(World& world, std::uint32_t agents);

/// Says what is wrong with the agents' columns, handles or count; empty if nothing is.
std::string first_fault(const World& world);

}  // namespace throng::test
