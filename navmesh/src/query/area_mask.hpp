#pragma once

#include <compare>
#include <cstdint>

namespace throng {

/// What filters tell ground apart by.
struct GroundKind {
  std::uint8_t area;
  std::uint16_t flags;

  friend bool operator==(GroundKind, GroundKind) = default;
};

/// The kinds of some ground, summed up.
struct GroundKinds {
  static constexpr std::uint32_t kNoFlags = 1 << 16;

  std::uint64_t areas = 0;
  std::uint32_t flags = 0;  ///< Each that any has, and kNoFlags if any has none.

  void add(GroundKind kind) {
    areas |= std::uint64_t{1} << kind.area;
    flags |= kind.flags != 0 ? kind.flags : kNoFlags;
  }
};

class NavGraph;

/// The ground that may be walked into: a bit for each area, and flags as in AreaFilter.
struct AreaMask {
  std::uint64_t open = ~std::uint64_t{0};
  std::uint16_t include = 0, exclude = 0;

  bool tests_flags() const { return (include | exclude) != 0; }
  bool is_total() const { return open == ~std::uint64_t{0} && !tests_flags(); }
  bool allows(GroundKind kind) const {
    return (open >> kind.area & 1) != 0 && (include == 0 || (kind.flags & include) != 0) &&
           (kind.flags & exclude) == 0;
  }
  /// The same for such ground, but without the tests that all of it passes, so as to keep to the fast paths.
  AreaMask on(GroundKinds kinds) const {
    return {open | ~kinds.areas, (kinds.flags & ~include) != 0 ? include : std::uint16_t{0},
            static_cast<std::uint16_t>(exclude & kinds.flags)};
  }

  // Defined in nav_graph.hpp.
  inline bool allows(const NavGraph& graph, std::uint32_t poly) const;
  /// Whoever is caught on closed ground may cross more of its kind to get out.
  inline bool passes(const NavGraph& graph, std::uint32_t from, std::uint32_t to) const;

  friend auto operator<=>(const AreaMask&, const AreaMask&) = default;
};

}  // namespace throng
