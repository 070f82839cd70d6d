// dtCrowd's calls. Each checks what dtCrowd trusts.
#include "base/heap_guard.hpp"
#include "jobs/float_mode.hpp"
#include "parts.hpp"

namespace throng {
namespace {

/// As dtCrowd has them.
constexpr int kQueryNodes = 512;
constexpr dtObstacleAvoidanceParams kDefaultPreset{0.4F, 2, 0.75F, 0.75F, 2.5F, 2.5F, 33, 7, 2, 5};
/// A corridor holds only the agent's own polygon, and Detour wants room for one more.
constexpr int kCorridorRoom = 2;

bool is_point(const float* floats) { return floats != nullptr && in_range(point_of(floats)); }

template <typename Array>
auto* entry_of(Array& array, int index) {
  return index >= 0 && index < std::ssize(array) ? &array[index] : nullptr;
}

}  // namespace

DetourCrowd::DetourCrowd(Scheduler* scheduler) : DetourCrowd(DetourCrowdDef{}) {
  parts_->def.world.scheduler = scheduler;
}
DetourCrowd::DetourCrowd(const DetourCrowdDef& def) : parts_(std::make_unique<Parts>()) { parts_->def = def; }
DetourCrowd::~DetourCrowd() = default;

// NOLINTBEGIN(readability-identifier-naming): the names are Detour's.

bool DetourCrowd::init(int maxAgents, float maxAgentRadius, dtNavMesh* nav) {
  const FloatMode mode;
  Parts& self = *parts_;
  self.live.reset();
  self.status = guard_heap([&]() -> Status {
    if (nav == nullptr || nav->getMaxTiles() <= 0)
      return Status::error(StatusCode::invalid_argument,
                           "the dtNavMesh is null, or has not been initialised");
    if (maxAgents < 1 || maxAgents > static_cast<int>(kMaxAgents) ||
        !(maxAgentRadius >= 0 && maxAgentRadius <= 100)) {
      return Status::error(StatusCode::invalid_argument,
                           "maxAgents must be 1 to %u, and maxAgentRadius 0 to 100", kMaxAgents);
    }
    Parts::Live& live = *(self.live = std::make_unique<Parts::Live>(*nav));
    live.max_radius = maxAgentRadius;
    const std::span room = live.arena.scratch<std::byte>(maxAgents * sizeof(dtCrowdAgent));
    if (room.empty()) return heap_exhausted();
    auto* records = reinterpret_cast<dtCrowdAgent*>(room.data());
    live.records = {records, std::uninitialized_value_construct_n(records, maxAgents)};
    live.agents.resize(maxAgents);
    live.params.resize(maxAgents);
    live.editable.reserve(maxAgents);
    for (dtCrowdAgent& record : live.records) {
      if (!record.corridor.init(kCorridorRoom)) return heap_exhausted();
    }
    if (dtStatusFailed(live.query.init(nav, kQueryNodes))) return heap_exhausted();
    self.presets.fill(kDefaultPreset);
    store(Vec3{2, 1.5F, 2} * maxAgentRadius, self.half_extents);
    THRONG_TRY(live.mirror.scan(0));
    THRONG_TRY(self.make_world());
    return live.mirror.apply(self.navigator());
  });
  if (!self.status) self.live.reset();
  return self.status.ok();
}

void DetourCrowd::update(float dt, dtCrowdAgentDebugInfo* /*debug*/) {
  const FloatMode mode;
  Parts& self = *parts_;
  if (!self.live) return;
  self.status = {};
  self.follow_mesh(std::max(self.def.polygons_per_update, 1U));
  self.follow_filters();
  for (const int index : self.live->editable) self.take_edits(index);
  self.note(self.live->world->step(dt));
  self.write_records();
}

int DetourCrowd::addAgent(const float* pos, const dtCrowdAgentParams* params) {
  const FloatMode mode;
  Parts& self = *parts_;
  if (!self.live || !is_point(pos) || !are_valid(params)) return -1;
  Parts::Live& live = *self.live;
  while (self.has(live.first_free) && live.records[live.first_free].active) ++live.first_free;
  const int index = live.first_free;
  if (!self.has(index)) return -1;

  dtCrowdAgent& record = live.records[index];
  dtPolyRef ref = 0;
  live.query.findNearestPoly(pos, self.half_extents, &self.filters[params->queryFilterType].theirs, &ref,
                             nullptr);
  if (ref != 0 && !live.mirror.knows(ref)) self.follow_mesh(0);
  record.active = true;
  record.params = live.params[index] = *params;
  record.targetState = DT_CROWDAGENT_TARGET_NONE;
  record.targetRef = 0;
  record.partial = false;
  store(point_of(pos), record.npos);
  self.place(index);
  return index;
}

void DetourCrowd::updateAgentParameters(int idx, const dtCrowdAgentParams* params) {
  const FloatMode mode;
  if (parts_->has(idx) && are_valid(params)) parts_->set_params(idx, *params);
}

void DetourCrowd::removeAgent(int idx) {
  if (!parts_->has(idx)) return;
  parts_->take_out(idx);
  parts_->live->records[idx].active = false;
  parts_->live->first_free = std::min(parts_->live->first_free, idx);
}

const dtCrowdAgent* DetourCrowd::getAgent(int idx) {
  if (!parts_->has(idx)) return nullptr;
  // Games read the positions of all in turn, and records are too far apart for the CPU to foresee that.
  constexpr int kAhead = 16;
  if (parts_->has(idx + kAhead)) prefetch_line(parts_->live->records[idx + kAhead].npos);
  return &parts_->live->records[idx];
}

dtCrowdAgent* DetourCrowd::Parts::hand_out(int index) {
  if (!std::exchange(live->agents[index].is_editable, true)) {
    live->editable.push_back(index);
    live->agents[index].position = point_of(live->records[index].npos);
  }
  return &live->records[index];
}

dtCrowdAgent* DetourCrowd::getEditableAgent(int idx) {
  return parts_->has(idx) ? parts_->hand_out(idx) : nullptr;
}

int DetourCrowd::getAgentCount() const {
  return parts_->live ? static_cast<int>(parts_->live->agents.size()) : 0;
}

int DetourCrowd::getActiveAgents(dtCrowdAgent** agents, int maxAgents) {
  int count = 0;
  for (int index = 0; agents != nullptr && count < maxAgents && parts_->has(index); ++index) {
    if (parts_->live->records[index].active) agents[count++] = parts_->hand_out(index);
  }
  return count;
}

bool DetourCrowd::requestMoveTarget(int idx, dtPolyRef ref, const float* pos) {
  if (!parts_->has(idx) || ref == 0 || !is_point(pos)) return false;
  dtCrowdAgent& record = parts_->live->records[idx];
  record.targetState = DT_CROWDAGENT_TARGET_REQUESTING;
  record.targetRef = ref;
  store(point_of(pos), record.targetPos);
  parts_->give_order(idx);
  return true;
}

bool DetourCrowd::requestMoveVelocity(int idx, const float* vel) {
  if (!parts_->has(idx) || !is_point(vel)) return false;
  dtCrowdAgent& record = parts_->live->records[idx];
  record.targetState = DT_CROWDAGENT_TARGET_VELOCITY;
  record.targetRef = 0;
  store(point_of(vel), record.targetPos);
  parts_->give_order(idx);
  return true;
}

bool DetourCrowd::resetMoveTarget(int idx) {
  if (!parts_->has(idx)) return false;
  dtCrowdAgent& record = parts_->live->records[idx];
  record.targetState = DT_CROWDAGENT_TARGET_NONE;
  record.targetRef = 0;
  for (float* floats : {record.targetPos, record.dvel}) store({}, floats);
  parts_->give_order(idx);
  return true;
}

const dtQueryFilter* DetourCrowd::getFilter(int i) const {
  return const_cast<DetourCrowd*>(this)->getEditableFilter(i);
}

dtQueryFilter* DetourCrowd::getEditableFilter(int i) {
  Parts::Filter* filter = entry_of(parts_->filters, i);
  return filter != nullptr ? &filter->theirs : nullptr;
}

const float* DetourCrowd::getQueryHalfExtents() const { return parts_->half_extents; }
const dtNavMeshQuery* DetourCrowd::getNavMeshQuery() const {
  return parts_->live ? &parts_->live->query : nullptr;
}

void DetourCrowd::setObstacleAvoidanceParams(int idx, const dtObstacleAvoidanceParams* params) {
  if (dtObstacleAvoidanceParams* preset = entry_of(parts_->presets, idx);
      preset != nullptr && params != nullptr)
    *preset = *params;
}

const dtObstacleAvoidanceParams* DetourCrowd::getObstacleAvoidanceParams(int idx) const {
  return entry_of(parts_->presets, idx);
}

// NOLINTEND(readability-identifier-naming)

World* DetourCrowd::world() { return parts_->live ? &*parts_->live->world : nullptr; }
AgentId DetourCrowd::agent_id(int idx) const {
  return parts_->has(idx) ? parts_->live->agents[idx].id : AgentId{};
}
const Status& DetourCrowd::status() const { return parts_->status; }

}  // namespace throng
