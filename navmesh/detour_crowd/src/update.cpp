// What goes from the game's mesh, filters and agent records into the world.
#include "base/heap_guard.hpp"
#include "parts.hpp"

namespace throng {
namespace {

/// Metres. An edit that moves an agent less than this slides it there, and it keeps its route and its speed.
constexpr float kLongestSlide = 2;
/// Metres by which a slide may miss, against a wall, before the agent is put there after all.
constexpr float kSlideTolerance = 0.5F;
/// For connections that come with later tiles.
constexpr std::size_t kSpareLinks = 1024;

Body body_of(const dtCrowdAgentParams& params, Body body = {}) {
  body.radius = std::clamp(params.radius, 0.01F, 100.0F);
  body.height = std::clamp(params.height, 0.01F, 1000.0F);
  body.speed = std::min(params.maxSpeed, 1000.0F);
  body.acceleration = std::clamp(params.maxAcceleration, 0.001F, 1e6F);
  return body;
}

bool same_effect(const dtCrowdAgentParams& a, const dtCrowdAgentParams& b) {
  return a.radius == b.radius && a.height == b.height && a.maxSpeed == b.maxSpeed &&
         a.maxAcceleration == b.maxAcceleration && a.queryFilterType == b.queryFilterType;
}

AreaFilter filter_of(const dtQueryFilter& theirs) {
  AreaFilter ours;
  ours.include_flags = theirs.getIncludeFlags();
  ours.exclude_flags = theirs.getExcludeFlags();
  if (ours.include_flags == 0) ours.allowed = 0;
  for (int area = 0; area < DT_MAX_AREAS; ++area)
    ours.costs[area] =
        theirs.getAreaCost(area) > 0.001F ? std::min(theirs.getAreaCost(area), 1000.0F) : 0.001F;
  return ours;
}

bool has_target(const dtCrowdAgent& record) {
  return record.targetState != DT_CROWDAGENT_TARGET_NONE &&
         record.targetState != DT_CROWDAGENT_TARGET_VELOCITY;
}

}  // namespace

bool are_valid(const dtCrowdAgentParams* params) {
  return params != nullptr && params->radius >= 0 && params->height >= 0 && params->maxSpeed >= 0 &&
         params->maxAcceleration >= 0 && params->queryFilterType < DT_CROWD_MAX_QUERY_FILTER_TYPE;
}

Status DetourCrowd::Parts::make_world() {
  const Result<NavMesh> level = live->mirror.lay_grid(def.extent, live->max_radius);
  THRONG_TRY(level);
  WorldDef world = def.world;
  world.max_agents += live->agents.size();
  NavigationDef ground = def.navigation;
  ground.meshes = {*level};
  ground.max_filters = std::min<std::size_t>(ground.max_filters + filters.size(), 256);
  ground.max_links =
      std::min<std::size_t>(ground.max_links + 2 * live->mirror.connection_count() + kSpareLinks, 65536);
  Result<World> made = create_world(world, ground);
  THRONG_TRY(made);
  live->index_of_slot.assign(WorldAccess::core(*made).agents.capacity, -1);
  live->world = *std::move(made);
  live->navigator = static_cast<MeshNavigator*>(navigation(*live->world));
  for (Filter& filter : filters) filter.id.reset();
  for (Agent& agent : live->agents) agent.id = {};
  return {};
}

void DetourCrowd::Parts::follow_mesh(std::uint32_t most_polys) {
  MeshMirror& mirror = live->mirror;
  bool has_changed = false;
  note(guard_heap([&]() -> Status {
    note(mirror.scan(most_polys));
    if (!mirror.fits_grid()) THRONG_TRY(make_world());
    has_changed = mirror.has_changes();
    return has_changed ? mirror.apply(navigator()) : Status();
  }));
  for (int index = 0; has_changed && has(index); ++index) {
    dtCrowdAgent& record = live->records[index];
    if (!record.active) continue;
    live->agents[index].is_stale = true;  // Its corners may name polygons that have gone.
    if (!live->agents[index].id) {
      place(index);
    } else if (has_target(record) && !live->detour.isValidPolyRef(record.targetRef)) {
      give_order(index);
    }
  }
}

Result<AreaFilterId> DetourCrowd::Parts::filter_id(int index) {
  Filter& filter = filters[index];
  if (filter.id) return *filter.id;
  filter.ours = filter_of(filter.theirs);
  Result<AreaFilterId> id = navigator().add_filter(filter.ours);
  if (id) filter.id = *id;
  return id;
}

void DetourCrowd::Parts::follow_filters() {
  for (Filter& filter : filters) {
    if (!filter.id) continue;
    const AreaFilter wanted = filter_of(filter.theirs);
    if (access_of(wanted) == access_of(filter.ours) && wanted.costs == filter.ours.costs) continue;
    const Status set = navigator().set_filter(*filter.id, wanted);
    note(set);
    if (set) filter.ours = wanted;
  }
}

void DetourCrowd::Parts::take_out(int index) {
  dtCrowdAgent& record = live->records[index];
  if (const AgentId id = std::exchange(live->agents[index].id, {})) {
    static_cast<void>(live->world->remove_agent(id));  // The game may have done so already.
    if (live->index_of_slot[id.index] == index) live->index_of_slot[id.index] = -1;
  }
  live->agents[index].is_stale = true;
  record.state = DT_CROWDAGENT_STATE_INVALID;
  record.nneis = record.ncorners = 0;
  record.desiredSpeed = 0;
  for (float* velocity : {record.dvel, record.nvel, record.vel}) store({}, velocity);
  record.corridor.reset(0, record.npos);
}

void DetourCrowd::Parts::place(int index) {
  take_out(index);
  dtCrowdAgent& record = live->records[index];
  Agent& agent = live->agents[index];
  agent.position = point_of(record.npos);
  dtPolyRef ref = 0;
  float nearest[3];
  live->query.findNearestPoly(record.npos, half_extents, &filters[live->params[index].queryFilterType].theirs,
                              &ref, nearest);
  if (ref == 0) return;
  const Result<AreaFilterId> filter = filter_id(live->params[index].queryFilterType);
  const Result<AgentId> id =
      filter ? live->world->add_agent(
                   {.position = point_of(nearest), .body = body_of(live->params[index]), .filter = *filter})
             : filter.status();
  note(id.status());
  if (!id) return;
  agent.id = *id;
  live->index_of_slot[id->index] = index;
  store(agent.position = navigator().core.agents.position(id->index), record.npos);
  record.state = DT_CROWDAGENT_STATE_WALKING;
  record.corridor.reset(ref, record.npos);
  if (record.targetState != DT_CROWDAGENT_TARGET_NONE) give_order(index);
}

void DetourCrowd::Parts::give_order(int index) {
  dtCrowdAgent& record = live->records[index];
  Agent& agent = live->agents[index];
  agent.is_stale = true;
  if (has_target(record) && !live->detour.isValidPolyRef(record.targetRef)) {
    // As dtCrowd does: the nearest polygon stands in for one that has gone, and with none the order ends.
    float nearest[3];
    live->query.findNearestPoly(record.targetPos, half_extents,
                                &filters[live->params[index].queryFilterType].theirs, &record.targetRef,
                                nearest);
    if (record.targetRef != 0) store(point_of(nearest), record.targetPos);
    if (record.targetRef == 0) record.targetState = DT_CROWDAGENT_TARGET_NONE;
  }
  if (!has_target(record)) record.partial = false;
  if (!agent.id) return;
  World& world = *live->world;
  const Vec3 target = point_of(record.targetPos);
  note(has_target(record) ? world.move_to(agent.id, target, {.accept_nearest = true, .hold = true})
       : record.targetState == DT_CROWDAGENT_TARGET_VELOCITY ? world.steer(agent.id, target)
                                                             : world.stop(agent.id));
}

void DetourCrowd::Parts::set_params(int index, const dtCrowdAgentParams& params) {
  Agent& agent = live->agents[index];
  const bool is_same = same_effect(live->params[index], params);
  live->records[index].params = live->params[index] = params;
  const Result<AgentState> state = live->world->agent(agent.id);
  if (is_same || !state) return;
  note(live->world->set_body(agent.id, body_of(params, state->body)));
  const Result<AreaFilterId> filter = filter_id(params.queryFilterType);
  note(filter ? navigator().set_agent_filter(agent.id, *filter) : filter.status());
}

void DetourCrowd::Parts::take_edits(int index) {
  dtCrowdAgent& record = live->records[index];
  Agent& agent = live->agents[index];
  if (!record.active) return;
  if (!same_effect(record.params, live->params[index]))
    set_params(index, dtCrowdAgentParams(are_valid(&record.params) ? record.params : live->params[index]));
  const Vec3 wanted = point_of(record.npos);
  if (wanted == agent.position) return;
  if (!in_range(wanted)) return store(agent.position, record.npos);
  if (agent.id && length(wanted - agent.position) <= kLongestSlide &&
      live->world->write_position(agent.id, wanted) &&
      length(navigator().core.agents.position(agent.id.index) - wanted) <= kSlideTolerance) {
    return;
  }
  // It keeps its handle if there is ground there.
  if (!agent.id || !live->world->teleport(agent.id, wanted)) return place(index);
  if (has_target(record)) give_order(index);
}

}  // namespace throng
