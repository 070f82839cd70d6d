#pragma once

#include <optional>
#include <tuple>

#include "base/arena.hpp"
#include "base/stream.hpp"
#include "query/filtered_view.hpp"

namespace throng {

/// A world's off-mesh links: the game's, and those that came with its mesh.
class LinkTable {
 public:
  LinkTable(Arena& arena, std::uint32_t capacity, std::span<const std::optional<MeshLink>> of_mesh)
      : end_(arena.state<std::uint32_t>(1)),
        links_(arena.state<Link>(capacity + of_mesh.size())),
        of_mesh_(of_mesh) {}

  std::uint32_t capacity() const { return static_cast<std::uint32_t>(links_.size()); }
  /// Indices from here on have never been used.
  std::uint32_t end() const { return end_[0]; }
  bool has(std::uint32_t index) const { return index < end() && links_[index].used; }
  const LinkDef& operator[](std::uint32_t index) const { return links_[index].def; }
  LinkId id(std::uint32_t index) const { return {index, links_[index].generation}; }
  Status check(LinkId link) const;

  /// Both ends need ground within `distance`, unless their tiles are unloaded.
  Status add(const LinkDef& def, const NavGraph& baked, float distance, LinkId& added);
  void remove(std::uint32_t index) { links_[index] = {{}, links_[index].generation}; }
  /// Replaces the links that came with another mesh by this one's. The game's own keep their handles.
  Status take_links_of_mesh();

  void save(Writer& writer) const;
  Status load(Reader& reader, bool same_level);
  bool has_flags() const;
  void save_flags(Writer& writer) const;
  void load_flags(Reader& reader);
  /// Equal only for equal tables. It takes in their padding too, since it is only for telling that nothing
  /// changed.
  std::uint64_t hash(std::uint64_t seed) const {
    return hash_bytes(std::as_bytes(links_.first(end())), seed);
  }
  auto arrays() { return std::tuple(end_, links_); }

 private:
  struct Link {
    LinkDef def;
    std::uint32_t generation;
    bool used;
    bool came_with_mesh;
  };

  void put(std::uint32_t index, const LinkDef& def, bool came_with_mesh);

  std::span<std::uint32_t> end_;
  std::span<Link> links_;
  std::span<const std::optional<MeshLink>> of_mesh_;
};

}  // namespace throng
