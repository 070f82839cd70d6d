// String pulling through a chain of polygons, by the funnel algorithm (Lee and Preparata 1984). As in
// Detour's findStraightPath, it keeps only the funnel's two sides and starts again at each corner. Unlike
// there, a corner with open ground all round it does not stay: the chain is led round its other side.
#pragma once

#include <cstdint>
#include <span>

#include "query/filtered_view.hpp"

namespace throng {

enum class TurnSide : std::int8_t { left = -1, none = 0, right = 1 };

/// Where the taut line first turns.
struct Corner {
  Vec2 at;
  TurnSide side;         ///< Which side of the line it is on; none for the line's end.
  std::uint32_t portal;  ///< It is an end of the portal from chain[portal] to the next; or the last polygon.
  Vec2 beyond;           ///< A point that the line turns towards there.
  bool saw_end;          ///< Whether the whole chain had to be read.
};

/// The search for the first corner from a point in chain[first].
class Funnel {
 public:
  Funnel(std::uint32_t first, Vec2 from) : from_(from), next_(first) {}

  /// `end` is in the last polygon. If the corner saw the end, another call goes on into a longer chain.
  Corner find(const NavGraph& graph, std::span<const PolyId> chain, Vec2 end);

 private:
  struct Side {
    Vec2 point, offset;
    std::uint32_t portal;
  };

  Vec2 from_;
  std::uint32_t next_;  ///< The first portal that it has not passed.
  bool is_open_ = false;
  Side left_{}, right_{};
};

inline Corner first_corner(const NavGraph& graph, std::span<const PolyId> chain, std::uint32_t first,
                           Vec2 from, Vec2 end) {
  return Funnel(first, from).find(graph, chain, end);
}

/// Where a corner is only a meeting of polygons on open ground, leads the chain round its other side,
/// keeping all up to chain[fixed]. False if a wall or dearer ground is there. The search knows only a few
/// points of each portal, and pushes take an agent anywhere; this is what keeps the walk straight.
bool reroute_round_corner(const FilteredView& view, PolyList& chain, std::uint32_t fixed,
                          const Corner& corner);

/// Leads the chain round all false corners.
void string_pull(const FilteredView& view, PolyList& chain, Vec2 from, Vec2 end);

/// Calls visit(corner, first) for each corner and the end, while it returns true. The stretch that leads
/// to the corner starts in chain[first].
template <typename Visit>
void for_each_corner(const NavGraph& graph, std::span<const PolyId> chain, Vec2 from, Vec2 end,
                     const Visit& visit) {
  for (std::uint32_t first = 0;;) {
    const Corner corner = first_corner(graph, chain, first, from, end);
    if (!visit(corner, first) || corner.side == TurnSide::none) return;
    from = corner.at;
    first = corner.portal + 1;
  }
}

struct Walk {
  NavLocation end;
  float cost;
  std::span<const Vec3> points;  ///< Its start, its turns and its end, as far as it was given room.
};

/// Goes along the taut line until it ends or has cost `most_cost`, and cuts the chain there.
Walk walk_along(const FilteredView& view, PolyList& chain, Vec3 from, Vec3 end, float most_cost,
                std::span<Vec3> room = {});

}  // namespace throng
