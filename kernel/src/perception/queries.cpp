// The host's bulk queries.

#include <algorithm>
#include <cstdio>

#include "core/navigator.hpp"
#include "jobs/float_mode.hpp"
#include "perception/perception.hpp"

namespace throng {
namespace {

constexpr std::size_t kQueriesPerTask = 64;
constexpr std::size_t kRaysPerTask = 256;
constexpr std::size_t kMostQueriesWithoutGrid =
    16;  // Sorting into cells costs about as much as this many scans.

Probe to_probe(const AgentQuery& query, const AgentTable& agents) {
  const bool is_cone = query.cone_degrees < 360;
  return {.position = query.position,
          .range = query.radius,
          .facing = is_cone ? normalized(flat(query.direction)) : Vec2{},
          .cone = cone_limit(query.cone_degrees),
          .max_height_difference = query.max_height_difference,
          .factions = query.factions,
          .except = agents.contains(query.except)
                        ? make_tag(query.except.index, agents.faction[query.except.index])
                        : kNoTag};
}

/// Sets counts[i] to answer(probe, its part of `found`), in parallel.
template <typename Answer>
void answer_all(Core& core, std::span<const AgentQuery> queries, std::span<AgentId> found,
                std::span<std::uint32_t> counts, const Answer& answer) {
  const std::size_t each = found.size() / queries.size();
  const auto tasks = static_cast<std::uint32_t>((queries.size() + kQueriesPerTask - 1) / kQueriesPerTask);
  core.jobs.for_each("queries", tasks, [&](std::size_t task, std::uint32_t /*worker*/) {
    const std::size_t end = std::min(queries.size(), (task + 1) * kQueriesPerTask);
    for (std::size_t index = task * kQueriesPerTask; index < end; ++index) {
      counts[index] = answer(to_probe(queries[index], core.agents), found.subspan(index * each, each));
    }
  });
}

}  // namespace

Result<Layer> Perception::index_for(std::span<const AgentQuery> queries, std::size_t counts) {
  if (counts < queries.size()) {
    return Status::error(StatusCode::invalid_argument, "there are fewer counts than queries");
  }
  const FloatMode mode;
  std::uint32_t factions = 0;
  float reach = 0;
  for (std::size_t index = 0; index < queries.size(); ++index) {
    if (const Status status = validate(queries[index]); !status) {
      char place[32];
      std::snprintf(place, sizeof place, "query %u", static_cast<unsigned>(index));
      return status.at(place);
    }
    factions |= queries[index].factions;
    reach = std::max({reach, queries[index].radius, 0.01F});
  }
  TargetIndex& index = index_.memory().agents;
  if (!index.allocated()) {
    const std::uint64_t mark = core_.arena.mark();
    const TargetIndex made(core_.arena, core_.agents.capacity);
    THRONG_TRY(core_.arena.settle(mark));
    index = made;
  }
  index.clear();
  return index.add_layer(list_agents(core_, factions, index),
                         queries.size() > kMostQueriesWithoutGrid ? reach : 0,
                         [&](Slot slot) { return core_.agents.position(slot); });
}

Status Senses::test_rays(std::span<const SightRay> rays, std::span<std::uint8_t> clear) {
  Core& core = static_cast<Perception&>(*this).core_;
  if (!core.navigator->has_level_sight()) {
    return Status::error(StatusCode::invalid_argument,
                         "the world has no navmesh that was baked with BakeDef::level_sight");
  }
  if (clear.size() < rays.size())
    return Status::error(StatusCode::invalid_argument, "there are fewer answers than rays");
  for (const SightRay& ray : rays) {
    THRONG_TRY(validate(ray.from, "the start of a ray"));
    THRONG_TRY(validate(ray.to, "the end of a ray"));
  }
  const FloatMode mode;
  const auto tasks = static_cast<std::uint32_t>((rays.size() + kRaysPerTask - 1) / kRaysPerTask);
  core.jobs.for_each("rays", tasks, [&](std::size_t task, std::uint32_t /*worker*/) {
    const std::size_t first = task * kRaysPerTask;
    const std::size_t count = std::min(kRaysPerTask, rays.size() - first);
    LevelRay batch[kRaysPerTask];
    for (std::size_t index = 0; index < count; ++index)
      batch[index] = {rays[first + index].from, rays[first + index].to};
    core.navigator->test_level_rays({batch, count}, clear.subspan(first, count));
  });
  return {};
}

Status Senses::find_all(std::span<const AgentQuery> queries, std::span<AgentId> found,
                        std::span<std::uint32_t> counts) {
  auto& self = static_cast<Perception&>(*this);
  if (queries.empty()) return {};
  const Result<Layer> layer = self.index_for(queries, counts.size());
  if (!layer) return layer.status();
  Core& core = self.core_;
  answer_all(core, queries, found, counts, [&](const Probe& probe, std::span<AgentId> out) {
    return THRONG_KERNEL(core.isa, find_all)(*layer, probe, core.agents.id.data(), out);
  });
  return {};
}

Status Senses::find_nearest(std::span<const AgentQuery> queries, std::span<AgentId> found,
                            std::span<std::uint32_t> counts) {
  auto& self = static_cast<Perception&>(*this);
  if (queries.empty()) return {};
  if (found.size() < queries.size() || found.size() / queries.size() > kMaxNearest) {
    return Status::error(StatusCode::invalid_argument, "`found` must have 1 to %u places for each query",
                         kMaxNearest);
  }
  const Result<Layer> layer = self.index_for(queries, counts.size());
  if (!layer) return layer.status();
  Core& core = self.core_;
  answer_all(core, queries, found, counts, [&](const Probe& probe, std::span<AgentId> out) {
    Hit hits[kMaxNearest];
    NearestSearch search = {{hits, out.size()}};
    const std::uint32_t count = THRONG_KERNEL(core.isa, find_nearest)(*layer, probe, search);
    for (std::uint32_t place = 0; place < count; ++place)
      out[place] = core.agents.id[index_in_tag(hits[place].tag)];
    return count;
  });
  return {};
}

}  // namespace throng
