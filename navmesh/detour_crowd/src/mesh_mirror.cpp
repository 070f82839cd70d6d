#include "mesh_mirror.hpp"

#include <algorithm>
#include <cmath>

#include "api/make_navmesh.hpp"
#include "chunk/chunk.hpp"
#include "io/from_detour.hpp"
#include "io/navmesh_file.hpp"

namespace throng {
namespace {

/// Metres. Detour's tiles are ours if they are square and of such a size; otherwise its polygons are cut.
constexpr float kLeastTile = 4, kLargestTile = 128, kOwnTile = 48;
/// Tiles that the grid has on each side beyond the ground. An empty one costs about 300 bytes.
constexpr float kLeastMargin = 16, kMostMargin = 96;

Bounds box_of(const PolyDraft& poly) { return bounds_around({poly.corners, poly.corner_count}); }

std::optional<LinkDef> link_for(const dtMeshTile& tile, const dtOffMeshConnection& connection) {
  const dtPoly& poly = tile.polys[connection.poly];
  bool is_attached[2] = {};
  for (unsigned link = poly.firstLink; link != DT_NULL_LINK; link = tile.links[link].next)
    is_attached[tile.links[link].edge != 0 ? 1 : 0] = true;
  if (!is_attached[0] || !is_attached[1]) return {};
  // Detour has moved these onto the ground.
  const auto end = [&](int which) {
    const float* at = &tile.verts[std::size_t{3} * poly.verts[which]];
    return Vec3{at[0], at[1], at[2]};
  };
  return LinkDef{.start = end(0),
                 .end = end(1),
                 .two_way = (connection.flags & DT_OFFMESH_CON_BIDIR) != 0,
                 .area = poly.getArea(),
                 .flags = poly.flags};
}

bool same_link(const std::optional<LinkDef>& a, const std::optional<LinkDef>& b) {
  if (!a || !b) return !a && !b;
  return a->start == b->start && a->end == b->end && a->area == b->area && a->flags == b->flags;
}

void keep_first(Status& first, const Status& next) {
  if (first) first = next;
}

}  // namespace

bool MeshMirror::is_current(std::uint32_t index) const {
  const dtMeshTile& tile = *detour_.getTile(static_cast<int>(index));
  const Source& source = sources_[index];
  return tile.header == source.header &&
         (tile.header == nullptr || (tile.salt == source.salt && tile.dataSize == source.size));
}

bool MeshMirror::knows(dtPolyRef ref) const { return is_current(detour_.decodePolyIdTile(ref)); }

Status MeshMirror::read(std::uint32_t index) {
  const dtMeshTile& tile = *detour_.getTile(static_cast<int>(index));
  Source fresh{tile.header, tile.salt, tile.dataSize};
  Status status;
  if (tile.header != nullptr) {
    DetourTile copy;
    status = read_detour_tile(std::as_bytes(std::span(tile.data, tile.dataSize)), sizeof(dtLink), copy);
    if (status) status = convert_polys(copy, fresh.polys);
    if (!status) fresh.polys.clear();
    fresh.base = detour_.getPolyRefBase(&tile);
    fresh.connections.resize(status ? copy.connections.size() : 0);
  }
  for (const PolyDraft& poly : fresh.polys)
    fresh.box = &poly == fresh.polys.data() ? box_of(poly) : merged(fresh.box, box_of(poly));
  Source& source = sources_[index];
  for (const Source* each : {&source, &fresh}) {
    if (!each->polys.empty()) mark_stale(each->box);
  }
  for (const Connection& connection : source.connections) {
    if (connection.link) dead_links_.push_back(connection.link);
  }
  source = std::move(fresh);
  return status;
}

void MeshMirror::compare_polys(std::uint32_t index, std::uint32_t first, std::uint32_t end) {
  const dtPoly* theirs = detour_.getTile(static_cast<int>(index))->polys;
  for (std::uint32_t place = first; place < end; ++place) {
    PolyDraft& ours = sources_[index].polys[place];
    if (ours.flags == theirs[place].flags && ours.area == theirs[place].getArea()) continue;
    mark_stale(box_of(ours));
    ours.flags = theirs[place].flags;
    ours.area = theirs[place].getArea();
  }
}

void MeshMirror::compare_connections(std::uint32_t index) {
  const dtMeshTile& tile = *detour_.getTile(static_cast<int>(index));
  const dtOffMeshConnection* theirs = tile.offMeshCons;
  for (Connection& ours : sources_[index].connections) {
    const std::optional<LinkDef> def = link_for(tile, *theirs++);
    if (same_link(def, ours.def)) continue;
    stale_links_.insert(index);
    if (ours.link) dead_links_.push_back(ours.link);
    ours = {def};
  }
}

Status MeshMirror::scan(std::uint32_t most_polys) {
  Status status;
  bool any_changed = false;
  for (std::uint32_t index = 0; index < sources_.size(); ++index) {
    if (is_current(index)) continue;
    keep_first(status, read(index));
    any_changed = true;
  }
  // A new tile can attach the connections of those round it.
  for (std::uint32_t index = 0; any_changed && index < sources_.size(); ++index) compare_connections(index);

  for (std::size_t left = sources_.size() + (next_poly_ > 0 ? 1 : 0); left > 0 && most_polys > 0; --left) {
    const Source& source = sources_[next_source_];
    const auto count = static_cast<std::uint32_t>(source.polys.size());
    const std::uint32_t first = std::min(next_poly_, count);
    next_poly_ = first + std::min(count - first, most_polys);
    most_polys -= next_poly_ - first;
    if (first < count) compare_polys(next_source_, first, next_poly_);
    if (next_poly_ < count) break;
    if (!source.connections.empty()) compare_connections(next_source_);
    next_source_ = (next_source_ + 1) % sources_.size();
    next_poly_ = 0;
  }
  return status;
}

std::size_t MeshMirror::connection_count() const {
  std::size_t count = 0;
  for (const Source& source : sources_) count += source.connections.size();
  return count;
}

TileBox MeshMirror::tiles_under(const Bounds& box) const {
  // A polygon that ends on a border is not beyond it.
  const Vec2 middle = flat(box.low + box.high) * 0.5F;
  constexpr float kRounding = 0.002F;
  const Mesh& grid = data_of(*level_).mesh;
  TileBox tiles = TileBox::of(grid, tile_at(grid, {std::min(box.low.x + kRounding, middle.x),
                                                   std::min(box.low.z + kRounding, middle.z)}));
  tiles.add(TileBox::of(grid, tile_at(grid, {std::max(box.high.x - kRounding, middle.x),
                                             std::max(box.high.z - kRounding, middle.z)})));
  return tiles;
}

void MeshMirror::mark_stale(const Bounds& box) {
  if (!level_) return;
  const auto [low, high] = level_->grid();
  is_outgrown_ |= box.low.x < low.x || box.low.z < low.z || box.high.x > high.x || box.high.z > high.z;
  tiles_under(box).for_each(data_of(*level_).mesh, 0, [&](std::uint32_t tile) { stale_tiles_.insert(tile); });
}

Result<NavMesh> MeshMirror::lay_grid(const std::optional<Bounds>& extent, float radius) {
  const dtNavMeshParams& params = *detour_.getParams();
  const Vec3 origin{params.orig[0], 0, params.orig[2]};
  const bool suits = params.tileWidth == params.tileHeight && params.tileWidth >= kLeastTile &&
                     params.tileWidth <= kLargestTile;
  Mesh grid{.tile_size = suits ? params.tileWidth : kOwnTile,
            .agent_radius = radius,
            .agent_height = 2,
            .climb = 0.9F,
            .cell = 0.3F};
  std::optional<Bounds> ground = extent;
  for (const Source& source : sources_) {
    if (source.polys.empty()) continue;
    ground = merged(ground.value_or(source.box), source.box);
    take_sizes(std::bit_cast<detour::TileHeader>(*source.header), grid);
  }
  const auto [low, high] = ground.value_or(Bounds{origin, origin});
  if (!in_range(low) || !in_range(high))
    return Status::error(StatusCode::invalid_argument,
                         "the mesh and its extent must be within %g m of the origin", kMaxCoordinate);
  const float margin = extent && !is_outgrown_
                           ? 1
                           : std::clamp(2 * std::ceil(std::sqrt(static_cast<float>(params.maxTiles))),
                                        kLeastMargin, kMostMargin);
  const auto lay_axis = [&](float from, float to, float start, float& first) {
    first = start + (std::floor((from - start) / grid.tile_size) - margin) * grid.tile_size;
    return static_cast<std::uint32_t>(
        std::clamp(std::ceil((to - first) / grid.tile_size) + margin, 1.0F, 1e6F));
  };
  grid.columns = lay_axis(low.x, high.x, origin.x, grid.origin.x);
  grid.rows = lay_axis(low.z, high.z, origin.z, grid.origin.z);
  THRONG_TRY(check_grid(grid));
  unload_all(grid);
  Writer hasher;
  write_grid(grid, hasher);
  refs_.assign(grid.tiles.size(), {});
  const Bounds all = region_of(
      grid, {0, 0, static_cast<std::uint16_t>(grid.columns - 1), static_cast<std::uint16_t>(grid.rows - 1)});
  Jobs jobs(nullptr);
  level_ = make_navmesh({std::move(grid), {}, LevelIndex{hasher.hash(), all}}, jobs);

  is_outgrown_ = false;
  stale_tiles_.clear();
  dead_links_.clear();
  link_refs_.clear();
  for (std::uint32_t index = 0; index < sources_.size(); ++index) {
    if (!sources_[index].polys.empty()) mark_stale(sources_[index].box);
    for (Connection& connection : sources_[index].connections) {
      connection.link = {};
      stale_links_.insert(index);
    }
  }
  return *level_;
}

Status MeshMirror::apply_tiles(Navigation& ground) {
  if (stale_tiles_.empty()) return {};
  const Mesh& grid = data_of(*level_).mesh;
  struct Rebuilt {
    TileDraft draft;
    std::vector<dtPolyRef> refs;
  };
  std::map<std::uint32_t, Rebuilt> rebuilt;
  TileBox stale;
  for (const std::uint32_t tile : stale_tiles_) {
    rebuilt[tile];
    stale.add(TileBox::of(grid, tile));
  }
  for (const Source& source : sources_) {
    if (source.polys.empty() || !tiles_under(source.box).overlaps(stale)) continue;
    for (std::uint32_t place = 0; place < source.polys.size(); ++place) {
      if (!tiles_under(box_of(source.polys[place])).overlaps(stale)) continue;
      cut_into_tiles(source.polys[place], grid, [&](std::uint32_t tile, const PolyDraft& piece) {
        const auto found = rebuilt.find(tile);
        if (found != rebuilt.end() && found->second.draft.add(piece))
          found->second.refs.push_back(source.base | place);
      });
    }
  }

  Status first;
  Jobs jobs(nullptr);
  for (auto& [tile, made] : rebuilt) {
    const Bounds region = region_of(grid, TileBox::of(grid, tile));
    const auto add = [&, &draft = made.draft]() -> Status {
      Result<ChunkHeader> header = chunk_header(*level_, region);
      THRONG_TRY(header);
      const Result<NavChunk> chunk = make_chunk(*std::move(header), {&draft, 1}, jobs);
      return chunk ? ground.add_chunk(*chunk) : chunk.status();
    };
    Status status = made.refs.empty() ? Status() : add();
    if (status.code() == StatusCode::out_of_memory) return status;
    keep_first(first, status);
    if (made.refs.empty() || !status) THRONG_TRY(ground.remove_tiles(region));
    refs_[tile] = std::move(made.refs);
    stale_tiles_.erase(tile);
  }
  return first;
}

Status MeshMirror::apply_links(Navigation& ground) {
  Status first;
  for (const LinkId link : std::exchange(dead_links_, {})) {
    keep_first(first, ground.remove_link(link));
    link_refs_.erase(link.index);
  }
  for (const std::uint32_t index : std::exchange(stale_links_, {})) {
    Source& source = sources_[index];
    for (std::size_t place = 0; place < source.connections.size(); ++place) {
      Connection& connection = source.connections[place];
      if (!connection.def || connection.link) continue;
      const Result<LinkId> link = ground.add_link(*connection.def);
      keep_first(first, link.status());
      if (!link) continue;
      connection.link = *link;
      link_refs_[link->index] = source.base | (source.polys.size() + place);
    }
  }
  return first;
}

Status MeshMirror::apply(Navigation& ground) {
  Status status = apply_tiles(ground);
  keep_first(status, apply_links(ground));
  return status;
}

dtPolyRef MeshMirror::ref_of_link(std::uint32_t index) const {
  const auto found = link_refs_.find(index);
  return found != link_refs_.end() ? found->second : 0;
}

}  // namespace throng
