#include "mesh/tile_draft.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "jobs/heap_jobs.hpp"
#include "mesh/surface.hpp"
#include "mesh/tile_box.hpp"

namespace throng {
namespace {

/// Metres by which the two sides of a tile's border may differ. Detour allows the same.
constexpr float kBorderSlack = 0.01F;
/// These bound the work and memory that a hostile file can ask for.
constexpr std::size_t kMaxLooseEdges = 4096;
constexpr std::size_t kMaxPortalsPerEdge = 1024;
constexpr std::size_t kMaxPortalsPerLooseEdge = 8;

struct Link {
  PolyId from;
  Portal portal;
};

struct TileLinks {
  std::vector<Link> links;
  std::vector<OpenEdge> loose;
  const char* fault = nullptr;
};

const char* fault_of(const Mesh& mesh, std::uint32_t index, const Tile& tile, const Poly& poly) {
  const std::uint32_t row = index / mesh.columns;
  const Vec2 middle = mesh.origin + Vec2{index % mesh.columns + 0.5F, row + 0.5F} * mesh.tile_size;
  const auto in_world = [](Vec3 point) { return in_range(point * 0.999F); };
  const auto in_tile = [&](Vec3 point) {
    const float reach = mesh.tile_size / 2 + 2 * kBorderSlack + 4 * rounding_at(point);
    return in_world(point) && std::abs(point.x - middle.x) <= reach && std::abs(point.z - middle.z) <= reach;
  };
  if (poly.area >= kAreaCount) return "a polygon's area is over 63";
  for (std::uint32_t edge = 0; edge < poly.corner_count; ++edge) {
    const Vec3 a = poly.corners[edge];
    const Vec3 b = edge_end(poly, edge);
    if (!in_tile(a)) return "a polygon lies outside its tile, or too far from the origin";
    const double slack = 4 * rounding_at(a) * length(flat(b - a));
    for (const Vec3 corner : corners_of(poly)) {
      if (wound_area(a, b, corner) < -slack) return "a polygon is not convex";
    }
  }
  for (const Triangle& t : triangles_of(tile, poly)) {
    if (!in_world(t.a) || !in_world(t.b) || !in_world(t.c)) return "a height triangle is out of range";
  }
  return nullptr;
}

bool runs_along_x(const OpenEdge& edge) {
  return std::abs(edge.b.z - edge.a.z) < std::abs(edge.b.x - edge.a.x);
}

void link_twins(std::uint32_t index, const TileDraft& draft, TileLinks& result) {
  std::vector<OpenEdge> edges;
  for (std::uint32_t place = 0; place < draft.tile.polys.size(); ++place) {
    const Poly& poly = draft.tile.polys[place];
    for (std::uint8_t edge = 0; edge < poly.corner_count; ++edge) {
      if ((draft.open_edges[place] >> edge & 1) == 0) continue;
      edges.push_back({poly.corners[edge], edge_end(poly, edge), poly_id(index, place), edge});
    }
  }
  const auto key = [](Vec3 a, Vec3 b) { return std::tuple(a.x, a.z, b.x, b.z, a.y, b.y); };
  const auto key_of = [&](const OpenEdge& edge) { return key(edge.a, edge.b); };
  std::ranges::stable_sort(edges, {}, key_of);
  for (const OpenEdge& edge : edges) {
    const auto twins = equal_span(edges, key(edge.b, edge.a), key_of);
    if (twins.size() > 1) {
      result.fault = "three polygons share an edge";
    } else if (twins.size() == 1) {
      if (twins[0].poly != edge.poly)
        result.links.push_back({edge.poly, {edge.a, edge.b, twins[0].poly, edge.edge}});
    } else if (std::min(std::abs(edge.b.x - edge.a.x), std::abs(edge.b.z - edge.a.z)) <= kBorderSlack) {
      result.loose.push_back(edge);
    }
  }
  if (result.loose.size() > kMaxLooseEdges)
    result.fault = "over 4,096 edges lead out of it: use smaller tiles";
}

/// Finds the portals from one tile's loose edges to another's, or to its own other layers.
class BorderLinker {
 public:
  BorderLinker(const Mesh& mesh, std::uint32_t index, const Tile& tile, const Tile& other)
      : mesh_(mesh), index_(index), tile_(tile), other_(other) {}

  void link(TileLinks& own, const std::vector<OpenEdge>& others) const {
    for (const OpenEdge& edge : own.loose) {
      const std::size_t before = own.links.size();
      for (const OpenEdge& other : others) {
        // Both sides ask in the same order, and so get the same two points.
        const bool first = edge.poly < other.poly;
        const auto ends = first ? overlap(edge, other) : overlap(other, edge);
        if (!ends) continue;
        const auto [a, b] = *ends;
        own.links.push_back({edge.poly, {first ? a : b, first ? b : a, other.poly, edge.edge}});
      }
      if (own.links.size() - before > kMaxPortalsPerEdge ||
          own.links.size() > kMaxCorners * kMaxTilePolys + kMaxPortalsPerLooseEdge * kMaxLooseEdges) {
        own.fault = "too many polygons meet at its border";
        return;
      }
    }
  }

 private:
  float height_at(PolyId id, Vec2 point) const {
    const Tile& tile = tile_of(id) == index_ ? tile_ : other_;
    return surface_height(tile, tile.polys[index_of(id)], point);
  }

  /// In the direction of `edge`.
  std::optional<std::pair<Vec3, Vec3>> overlap(const OpenEdge& edge, const OpenEdge& other) const {
    const bool along_x = runs_along_x(edge);
    const float apart = along_x ? edge.a.z - other.a.z : edge.a.x - other.a.x;
    if (std::abs(apart) > kBorderSlack || along_x != runs_along_x(other) || edge.poly == other.poly)
      return {};
    const auto along = [&](Vec3 point) { return along_edge(edge.a, edge.b, point); };
    const Vec3 a = along(other.b) > 0 ? other.b : edge.a;
    const Vec3 b = along(other.a) < along(edge.b) ? other.a : edge.b;
    if (along(b) - along(a) <= rounding_at(a) * length(flat(edge.b - edge.a))) return {};
    const Vec2 middle = flat(a + b) * 0.5F;
    const float rise = std::abs(height_at(edge.poly, middle) - height_at(other.poly, middle));
    if (rise > std::max({mesh_.climb, mesh_.agent_height / 2, mesh_.cell})) return {};
    return std::pair(a, b);
  }

  const Mesh& mesh_;
  std::uint32_t index_;
  const Tile& tile_;
  const Tile& other_;
};

std::shared_ptr<const Tile> finish_tile(const Tile& source, std::vector<Link>& links) {
  auto tile = std::make_shared<Tile>(source);
  tile->portals.clear();
  tile->walls.clear();
  std::ranges::stable_sort(links, {}, &Link::from);
  std::vector<Portal> portals;
  auto link = links.begin();
  for (std::uint32_t place = 0; place < tile->polys.size(); ++place) {
    portals.clear();
    for (; link != links.end() && index_of(link->from) == place; ++link) portals.push_back(link->portal);
    set_outline(*tile, tile->polys[place], portals);
  }
  return tile;
}

Status fault_in(const Mesh& mesh, std::uint32_t index, const char* fault) {
  return Status::error(StatusCode::bad_data, "tile (%u, %u) of the navmesh: %s", index % mesh.columns,
                       index / mesh.columns, fault);
}

/// Runs work(tile), which returns a Status, for all tiles in parallel. The lowest tile's failure counts.
template <typename Work>
Status for_each_tile(Jobs& jobs, std::uint32_t count, const Work& work) {
  std::vector<std::uint8_t> failed(count);
  for_each_on_heap(jobs, "link", count,
                   [&](std::uint32_t index, std::uint32_t) { failed[index] = work(index).ok() ? 0 : 1; });
  const auto first = std::ranges::find(failed, 1);
  return first == failed.end() ? Status() : work(first - failed.begin());
}

}  // namespace

bool TileDraft::add(const PolyDraft& draft) {
  Poly poly{};
  std::uint8_t open = 0;
  for (std::uint32_t k = 0; k < draft.corner_count; ++k) {
    if (flat(draft.corners[k]) == flat(draft.corners[(k + 1) % draft.corner_count])) continue;
    open |= (draft.open_edges >> k & 1) << poly.corner_count;
    poly.corners[poly.corner_count++] = draft.corners[k];
  }
  // A value that is not a number passes here, for link_tiles() to refuse.
  if (surface_area(poly) <= 1e-8) return false;
  poly.area = draft.area;
  poly.flags = draft.flags;
  poly.first_triangle = static_cast<std::uint32_t>(tile.triangles.size());
  for (const Triangle& t : draft.triangles) {
    const double area = wound_area(t.a, t.b, t.c);
    if (std::abs(area) <= 1e-8) continue;
    tile.triangles.push_back(area > 0 ? t : Triangle{t.a, t.c, t.b});
    ++poly.triangle_count;
  }
  tile.polys.push_back(poly);
  open_edges.push_back(open);
  return true;
}

Status check_grid(const Mesh& mesh) {
  const auto within = [](float value, float least, float most) { return value >= least && value <= most; };
  if (mesh.columns == 0 || mesh.rows == 0 || std::uint64_t{mesh.columns} * mesh.rows > kMaxTiles) {
    return Status::error(StatusCode::bad_data, "the navmesh has %u by %u tiles; the limit is %u in all",
                         mesh.columns, mesh.rows, kMaxTiles);
  }
  if (!in_range({mesh.origin.x / 2, 0, mesh.origin.z / 2}) ||
      !within(mesh.tile_size, 0.05F, 2 * kMaxCoordinate)) {
    return Status::error(
        StatusCode::bad_data,
        "the navmesh's origin (%g, %g) or tile size %g is out of range; it must lie within %g m",
        mesh.origin.x, mesh.origin.z, mesh.tile_size, kMaxCoordinate);
  }
  if (!within(mesh.agent_radius, 0, 100) || !within(mesh.agent_height, 0.01F, 100) ||
      !within(mesh.climb, 0, 100) || !within(mesh.cell, 0.001F, 10)) {
    return Status::error(
        StatusCode::bad_data,
        "the navmesh's agent radius %g, height %g, climb %g or cell %g is out of range for metres",
        mesh.agent_radius, mesh.agent_height, mesh.climb, mesh.cell);
  }
  return {};
}

std::shared_ptr<const Tile> make_unloaded_tile() { return std::make_shared<Tile>(Tile{.is_unloaded = true}); }

Result<OpenTile> link_within(const Mesh& mesh, std::uint32_t index, const TileDraft& draft) {
  if (draft.tile.polys.size() > kMaxTilePolys) {
    return Status::error(StatusCode::capacity, "a tile has %zu polygons; the limit is %u: lower tile_size",
                         draft.tile.polys.size(), kMaxTilePolys);
  }
  for (const Poly& poly : draft.tile.polys) {
    if (const char* fault = fault_of(mesh, index, draft.tile, poly)) return fault_in(mesh, index, fault);
  }
  TileLinks own;
  link_twins(index, draft, own);
  if (own.fault == nullptr) BorderLinker(mesh, index, draft.tile, draft.tile).link(own, own.loose);
  if (own.fault != nullptr) return fault_in(mesh, index, own.fault);
  return OpenTile{finish_tile(draft.tile, own.links), std::move(own.loose)};
}

OpenTile reopen(std::shared_ptr<const Tile> tile, std::uint32_t index) {
  std::vector<OpenEdge> loose;
  for (std::uint32_t place = 0; place < tile->polys.size(); ++place) {
    const Poly& poly = tile->polys[place];
    for (const Portal& portal : portals_of(*tile, poly)) {
      const PolyId id = poly_id(index, place);
      const bool is_known = !loose.empty() && loose.back().poly == id && loose.back().edge == portal.edge;
      if (tile_of(portal.to) != index && !is_known)
        loose.push_back({poly.corners[portal.edge], edge_end(poly, portal.edge), id, portal.edge});
    }
  }
  return {std::move(tile), std::move(loose)};
}

TileDraft draft_of(const OpenTile& open) {
  TileDraft draft{*open.tile};
  for (const Poly& poly : draft.tile.polys) {
    std::uint8_t& edges = draft.open_edges.emplace_back();
    for (const Portal& portal : portals_of(draft.tile, poly)) edges |= 1U << portal.edge;
  }
  for (const OpenEdge& edge : open.loose) draft.open_edges[index_of(edge.poly)] |= 1U << edge.edge;
  return draft;
}

Result<std::shared_ptr<const Tile>> link_across(const Mesh& mesh, std::uint32_t index, const OpenTile& own,
                                                const std::array<const OpenTile*, 4>& beside) {
  const Tile& tile = *own.tile;
  if (tile.polys.empty()) return own.tile;
  TileLinks links{.loose = own.loose};
  for (std::uint32_t place = 0; place < tile.polys.size(); ++place) {
    for (const Portal& portal : portals_of(tile, tile.polys[place])) {
      if (tile_of(portal.to) == index) links.links.push_back({poly_id(index, place), portal});
    }
  }
  for (const OpenTile* other : beside) {
    if (other != nullptr) BorderLinker(mesh, index, tile, *other->tile).link(links, other->loose);
  }
  if (links.fault != nullptr) return fault_in(mesh, index, links.fault);
  return finish_tile(tile, links.links);
}

Status link_tiles(const std::vector<TileDraft>& drafts, Jobs& jobs, Mesh& mesh) {
  const auto count = static_cast<std::uint32_t>(drafts.size());
  std::vector<OpenTile> open(count);
  THRONG_TRY(for_each_tile(jobs, count, [&](std::uint32_t index) {
    Result<OpenTile> tile = link_within(mesh, index, drafts[index]);
    if (!tile) return tile.status();
    open[index] = *std::move(tile);
    return Status();
  }));
  mesh.tiles.resize(count);
  return for_each_tile(jobs, count, [&](std::uint32_t index) {
    std::array<const OpenTile*, 4> beside{};
    const OpenTile** next = beside.data();
    for_each_tile_beside(mesh, index, [&](std::uint32_t other) { *next++ = &open[other]; });
    const Result<std::shared_ptr<const Tile>> tile = link_across(mesh, index, open[index], beside);
    if (tile) mesh.tiles[index] = *tile;
    return tile.status();
  });
}

}  // namespace throng
