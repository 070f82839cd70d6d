#include <algorithm>

#include "bake/bake.hpp"

#include "bake/tile_stages.hpp"
#include "jobs/heap_jobs.hpp"
#include "sight/bake_sight.hpp"

namespace throng {
namespace {

using namespace baking;

/// In batches, so that progress is told on the caller's thread and a failure ends the bake early.
Status bake_tiles(const BakePlan& plan, const BakeDef& def, Jobs& jobs, std::vector<TileDraft>& drafts) {
  const auto total = static_cast<std::uint32_t>(plan.tiles.size());
  const std::uint32_t batch = std::max(8 * jobs.max_workers(), total / 100);
  drafts.assign(total, {});
  std::vector<WalkableField> fields(jobs.max_workers());
  std::vector<Status> outcomes(batch);
  for (std::uint32_t done = 0; done < total;) {
    const std::uint32_t count = std::min(batch, total - done);
    for_each_on_heap(jobs, "bake", count, [&](std::uint32_t index, std::uint32_t worker) {
      outcomes[index] = bake_tile(plan, done + index, fields[worker], drafts[done + index]);
    });
    for (const Status& outcome : outcomes) THRONG_TRY(outcome);
    done += count;
    if (def.progress) def.progress(done, total);
  }
  return {};
}

std::size_t most_polys(const std::vector<TileDraft>& drafts) {
  std::size_t most = 0;
  for (const TileDraft& draft : drafts) most = std::max(most, draft.tile.polys.size());
  return most;
}

/// With no tiles yet.
Mesh mesh_of(const BakePlan& plan, const BakeDef& def) {
  return {
      .origin = {static_cast<float>(plan.first_x * plan.cell), static_cast<float>(plan.first_z * plan.cell)},
      .tile_size = static_cast<float>(plan.tile_cells * plan.cell),
      .columns = plan.columns,
      .rows = plan.rows,
      .agent_radius = def.radius,
      .agent_height = def.height,
      .climb = def.climb,
      .cell = static_cast<float>(plan.cell),
      .has_sight = def.level_sight};
}

}  // namespace

Result<Mesh> lay_grid(const Bounds& extent, const BakeDef& def) {
  const Result<BakePlan> plan = plan_grid(extent, def);
  if (!plan) return plan.status();
  return mesh_of(*plan, def);
}

Result<std::vector<TileDraft>> bake_region(const Geometry& geometry, const BakeDef& def, const Mesh& level,
                                           TileBox box, Jobs& jobs) {
  const Result<BakePlan> plan = plan_region(geometry, def, level, box);
  if (!plan) return plan.status();
  std::vector<TileDraft> drafts;
  THRONG_TRY(bake_tiles(*plan, def, jobs, drafts));
  if (level.has_sight)
    THRONG_TRY(bake_sight(geometry, def, level, box.first_row * level.columns + box.first_column,
                          plan->columns, jobs, drafts));
  return drafts;
}

Result<MeshSource> bake_level(const Geometry& geometry, const BakeDef& def, Jobs& jobs) {
  const Result<BakePlan> plan = plan_bake(geometry, def);
  if (!plan) return plan.status();
  std::vector<TileDraft> drafts;
  const Status baked = bake_tiles(*plan, def, jobs, drafts);

  Mesh mesh = mesh_of(*plan, def);
  // A tile size that we chose must hold all storeys, and leave room for the pieces that obstacles cut.
  if (def.tile_size == 0 &&
      (baked.code() == StatusCode::capacity || most_polys(drafts) > kMaxTilePolys / 2)) {
    BakeDef smaller = def;
    smaller.tile_size = mesh.tile_size / (!baked || most_polys(drafts) > 2 * kMaxTilePolys ? 4.0F : 2.0F);
    return bake_level(geometry, smaller, jobs);
  }
  THRONG_TRY(baked);
  if (most_polys(drafts) == 0) return explain_nothing_walkable(geometry, def);
  if (mesh.has_sight) THRONG_TRY(bake_sight(geometry, def, mesh, 0, mesh.columns, jobs, drafts));
  THRONG_TRY(link_tiles(drafts, jobs, mesh));
  return MeshSource{std::move(mesh)};
}

}  // namespace throng
