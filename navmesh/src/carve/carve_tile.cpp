// Subtracts convex obstacles from convex polygons by clipping along one side of the obstacle at a time
// (Sutherland and Hodgman, "Reentrant polygon clipping", 1974), and keeping what falls outside. Detour's tile
// cache marks an obstacle's cells in a stored layer and builds the tile's polygons again. Our cuts are exact
// and need no layers. Each edge is labelled with the line that made it, which is how the pieces find their
// neighbours.
#include "carve/carve_tile.hpp"

#include <algorithm>
#include <tuple>

#include "mesh/surface.hpp"
#include "mesh/tile_draft.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kFirstCut = kMaxCorners;
static_assert(kFirstCut % 2 == 0);

template <typename Corners>
Rectangle bounds_of(const Corners& corners) {
  Rectangle bounds{{2 * kMaxCoordinate, 2 * kMaxCoordinate}, {-2 * kMaxCoordinate, -2 * kMaxCoordinate}};
  for (const auto& corner : corners) {
    const Vec2 p{static_cast<float>(corner.x), static_cast<float>(corner.z)};
    bounds = {{std::min(bounds.low.x, p.x), std::min(bounds.low.z, p.z)},
              {std::max(bounds.high.x, p.x), std::max(bounds.high.z, p.z)}};
  }
  return bounds;
}

std::pair<std::uint16_t, std::uint32_t> line_of(const EdgeSource& edge) { return {edge.parent, edge.label}; }

struct Cutter {
  const Obstacle* obstacle;
  Rectangle reach;
  std::vector<Line> outline;
};

struct Piece {
  Convex outline;
  Rectangle bounds;
};

/// Cuts one baked polygon at a time.
class PolyCarver {
 public:
  PolyCarver(const Mesh& mesh, const Tile& tile) : mesh_(mesh), tile_(tile) {}

  /// Returns whether any ground went. Either way pieces() then cover what is left.
  bool carve(const Poly& poly, std::span<const Cutter> cutters) {
    poly_ = &poly;
    slack_ = 0.003 + 2 * rounding_at(poly.corners[0]);
    next_label_ = kFirstCut;
    pieces_.clear();
    keep(convex_of(corners_of(poly)));
    const Rectangle whole = pieces_[0].bounds;
    bool changed = false;
    for (const Cutter& cutter : cutters) {
      if (!cutter.reach.overlaps(whole)) continue;
      for (std::size_t index = pieces_.size(); index-- > 0;) {
        if (!cutter.reach.overlaps(pieces_[index].bounds) || !blocks(cutter, pieces_[index].outline))
          continue;
        Convex outline = std::move(pieces_[index].outline);
        std::swap(pieces_[index], pieces_.back());
        pieces_.pop_back();
        subtract(cutter, std::move(outline));
        changed = true;
      }
    }
    // Halving adds to the list, so the halves are checked in their turn.
    for (std::size_t index = 0; index < pieces_.size();) {
      if (pieces_[index].outline.size() <= kMaxCorners) {
        ++index;
        continue;
      }
      halve(pieces_[index].outline, new_label(), front_, back_);
      pieces_[index].outline = front_;
      keep(back_);
    }
    return changed;
  }

  std::span<const Piece> pieces() const { return pieces_; }

 private:
  std::uint32_t new_label() { return (next_label_ += 2) - 2; }

  void keep(Convex outline) {
    const Rectangle bounds = bounds_of(outline);
    pieces_.push_back({std::move(outline), bounds});
  }

  /// Whether the outlines overlap where the floor is at the obstacle's height.
  bool blocks(const Cutter& cutter, const Convex& outline) {
    shared_ = outline;
    for (const Line& line : cutter.outline) {
      const Side side = side_of(shared_, line, slack_);
      if (side == Side::front) return false;
      if (side == Side::back) continue;
      cut(shared_, line, slack_, 0, front_, back_);
      std::swap(shared_, back_);
    }
    float lowest = kMaxCoordinate;
    float highest = -kMaxCoordinate;
    const auto sample = [&](Vec2 point) {
      const float floor = surface_height(tile_, *poly_, point);
      lowest = std::min(lowest, floor);
      highest = std::max(highest, floor);
    };
    for (const CutCorner& corner : shared_) sample(flat(corner.point()));
    sample(flat(shared_[0].point() + shared_[shared_.size() / 2].point()) * 0.5F);
    // A mesh may float a little over the real floor, and a flat obstacle must still count.
    const float base = cutter.obstacle->position.y;
    const float reach =
        std::max({cutter.obstacle->height, std::min(mesh_.climb, mesh_.agent_height / 2), 0.1F});
    return lowest <= base + reach && highest + mesh_.agent_height > base;
  }

  /// Cuts off the largest part that any side of the obstacle can, again and again. Large parts first
  /// keep later cuts short, and so the pieces stout.
  void subtract(const Cutter& cutter, Convex rest) {
    lines_ = cutter.outline;
    while (true) {
      std::size_t best = lines_.size();
      double most = -1;
      for (std::size_t index = 0; index < lines_.size(); ++index) {
        if (side_of(rest, lines_[index], slack_) != Side::both) continue;
        cut(rest, lines_[index], slack_, 0, front_, back_);
        if (const double area = area_of(front_); area > most) std::tie(best, most) = std::pair(index, area);
      }
      if (best == lines_.size()) return;
      cut(rest, lines_[best], slack_, new_label(), front_, back_);
      keep(front_);
      std::swap(rest, back_);
      lines_.erase(lines_.begin() + static_cast<int>(best));
    }
  }

  const Mesh& mesh_;
  const Tile& tile_;
  const Poly* poly_ = nullptr;
  double slack_ = 0;  ///< Metres by which a cut may miss, to leave no sliver.
  std::uint32_t next_label_ = kFirstCut;
  std::vector<Piece> pieces_;
  std::vector<Line> lines_;
  Convex shared_, front_, back_;
};

struct LabelledPoly {
  Poly poly;
  std::uint16_t parent;
  std::uint32_t labels[kMaxCorners];
};

void add_piece(const Tile& baked, std::uint16_t parent, const Convex& outline, bool whole, Tile& pieces,
               std::vector<LabelledPoly>& out) {
  const Poly& source = baked.polys[parent];
  LabelledPoly piece{{.area = source.area, .flags = source.flags}, parent, {}};
  Poly& poly = piece.poly;
  for (std::size_t k = 0; k < outline.size(); ++k) {
    Vec3 corner = outline[k].point();
    if (flat(corner) == flat(outline[(k + 1) % outline.size()].point())) continue;
    const bool baked_corner = std::count(source.corners, source.corners + source.corner_count, corner) > 0;
    if (!baked_corner && source.triangle_count > 0) corner.y = surface_height(baked, source, flat(corner));
    piece.labels[poly.corner_count] = outline[k].label;
    poly.corners[poly.corner_count++] = corner;
  }
  if (surface_area(poly) <= 1e-8) return;
  const std::span<const Triangle> triangles = triangles_of(baked, source);
  poly.first_triangle = static_cast<std::uint32_t>(pieces.triangles.size());
  if (!whole) append_overlapping(triangles, outline, pieces.triangles);
  if (pieces.triangles.size() == poly.first_triangle) {
    pieces.triangles.insert(pieces.triangles.end(), triangles.begin(), triangles.end());
  }
  poly.triangle_count = static_cast<std::uint16_t>(pieces.triangles.size() - poly.first_triangle);
  out.push_back(piece);
}

/// Finds the portals of one tile's pieces, edge by edge.
class PieceLinker {
 public:
  PieceLinker(const Mesh& baked, std::span<const std::unique_ptr<Carving>> carvings, std::uint32_t tile)
      : baked_(baked), carvings_(carvings), tile_(tile), portals_(polys(tile).size()) {}

  void link(const EdgeSource& source) {
    if (source.label >= kFirstCut) {
      link_to(source, poly_id(tile_, source.parent), source.label ^ 1, nullptr);
    } else {
      link_through_portals(source);
    }
  }

  void link_through_portals(const EdgeSource& source) {
    const PolyId parent = poly_id(tile_, source.parent);
    for (const Portal& portal : baked_.portals(parent)) {
      if (portal.edge != source.label) continue;
      for (const Portal& back : baked_.portals(portal.to)) {
        if (back.to == parent && back.a == portal.b && back.b == portal.a)
          link_to(source, portal.to, back.edge, &portal);
      }
    }
  }

  std::span<Portal> portals_of(std::size_t piece) { return portals_[piece]; }

 private:
  struct Edge {
    Vec3 a, b;
  };

  const std::vector<Poly>& polys(std::uint32_t tile) const {
    return carvings_[tile] ? carvings_[tile]->pieces.polys : baked_.tiles[tile]->polys;
  }

  Edge edge_of(std::uint32_t tile, const EdgeSource& source) const {
    const Poly& poly = polys(tile)[source.piece];
    return {poly.corners[source.edge], edge_end(poly, source.edge)};
  }

  /// To every piece of `parent` with an edge labelled `label`, within the baked portal if there is one.
  void link_to(const EdgeSource& source, PolyId parent, std::uint32_t label, const Portal* within) {
    const std::uint32_t tile = tile_of(parent);
    const auto place = static_cast<std::uint16_t>(index_of(parent));
    if (!carvings_[tile]) {
      join(source, tile, {place, label, place, static_cast<std::uint8_t>(label)}, within);
      return;
    }
    for (const EdgeSource& other : equal_span(carvings_[tile]->sources, std::pair(place, label), line_of)) {
      join(source, tile, other, within);
    }
  }

  void join(const EdgeSource& source, std::uint32_t tile, const EdgeSource& other, const Portal* within) {
    // Both sides work along the lower polygon's edge, and so choose the same two points.
    const PolyId to = poly_id(tile, other.piece);
    const bool first = poly_id(tile_, source.piece) < to;
    const Edge lower = first ? edge_of(tile_, source) : edge_of(tile, other);
    const Edge higher = first ? edge_of(tile, other) : edge_of(tile_, source);
    Edge shared = lower;
    if (within != nullptr) shared = first ? Edge{within->a, within->b} : Edge{within->b, within->a};
    const auto along = [&](Vec3 point) { return along_edge(lower.a, lower.b, point); };
    for (const Edge& limit : {lower, Edge{higher.b, higher.a}}) {
      if (along(limit.a) > along(shared.a)) shared.a = limit.a;
      if (along(limit.b) < along(shared.b)) shared.b = limit.b;
    }
    if (along(shared.b) <= along(shared.a)) return;
    portals_[source.piece].push_back(
        {first ? shared.a : shared.b, first ? shared.b : shared.a, to, source.edge});
  }

  const Mesh& baked_;
  std::span<const std::unique_ptr<Carving>> carvings_;
  std::uint32_t tile_;
  std::vector<std::vector<Portal>> portals_;
};

}  // namespace

std::unique_ptr<Carving> carve_tile(const Mesh& baked, std::uint32_t tile,
                                    std::span<const Obstacle> obstacles) {
  if (obstacles.empty()) return nullptr;
  std::vector<Cutter> cutters;
  cutters.reserve(obstacles.size());
  for (const Obstacle& obstacle : obstacles) {
    cutters.push_back(
        {&obstacle, reach_of(obstacle, baked.agent_radius), outline_of(obstacle, baked.agent_radius)});
  }
  const Tile& source = *baked.tiles[tile];
  auto carving = std::make_unique<Carving>();
  PolyCarver carver(baked, source);
  std::vector<LabelledPoly> pieces;
  bool any = false;
  for (std::size_t parent = 0; parent < source.polys.size(); ++parent) {
    const bool changed = carver.carve(source.polys[parent], cutters);
    any = any || changed;
    for (const Piece& piece : carver.pieces()) {
      add_piece(source, static_cast<std::uint16_t>(parent), piece.outline, !changed, carving->pieces, pieces);
    }
  }
  if (!any) return nullptr;
  if (pieces.size() > kMaxTilePolys) {
    std::ranges::stable_sort(pieces, {}, [](const LabelledPoly& piece) { return -surface_area(piece.poly); });
    carving->pieces_lost = static_cast<std::uint32_t>(pieces.size() - kMaxTilePolys);
    pieces.resize(kMaxTilePolys);
  }
  for (const LabelledPoly& piece : pieces) {
    const auto index = static_cast<std::uint16_t>(carving->pieces.polys.size());
    for (std::uint8_t edge = 0; edge < piece.poly.corner_count; ++edge) {
      carving->sources.push_back({piece.parent, piece.labels[edge], index, edge});
    }
    carving->pieces.polys.push_back(piece.poly);
    carving->parents.push_back(piece.parent);
  }
  std::ranges::stable_sort(carving->sources, {}, line_of);
  return carving;
}

Tile link_carved_tile(const Mesh& baked, std::span<const std::unique_ptr<Carving>> carvings,
                      std::uint32_t tile) {
  const Carving* carving = carvings[tile].get();
  const Tile& source = carving != nullptr ? carving->pieces : *baked.tiles[tile];
  Tile linked{.polys = source.polys, .sight = baked.tiles[tile]->sight, .triangles = source.triangles};
  PieceLinker linker(baked, carvings, tile);
  if (carving != nullptr) {
    for (const EdgeSource& edge : carving->sources) linker.link(edge);
  }
  for (std::uint32_t index = 0; index < linked.polys.size(); ++index) {
    const auto place = static_cast<std::uint16_t>(index);
    for (std::uint8_t edge = 0; carving == nullptr && edge < linked.polys[index].corner_count; ++edge) {
      linker.link_through_portals({place, edge, place, edge});
    }
    set_outline(linked, linked.polys[index], linker.portals_of(index));
  }
  return linked;
}

}  // namespace throng
