// A world's creation, settings and end.
#include "throng/world.hpp"

#include <utility>

#include "base/range.hpp"
#include "behavior/mind_system.hpp"
#include "jobs/float_mode.hpp"
#include "perception/perception.hpp"
#include "world/open_space.hpp"
#include "world/parts.hpp"

namespace throng {
namespace {

Status check_isa(Isa isa) {
  if (is_supported(isa)) return {};
  return Status::error(StatusCode::unsupported, "this CPU or build cannot run the instruction set %s",
                       name_of(isa));
}

Status check(const WorldDef& def) {
  THRONG_TRY(check_range(def.max_agents, 1, kMaxAgents, "WorldDef::max_agents"));
  THRONG_TRY(check_range(def.events_per_agent, 1, 256, "WorldDef::events_per_agent"));
  THRONG_TRY(check_range(def.max_substep_seconds, 0.001, 0.25, "WorldDef::max_substep_seconds"));
  THRONG_TRY(check_range(def.max_substeps, 1, 1000, "WorldDef::max_substeps"));
  return check_isa(def.isa);
}

Status out_of_memory() {
  return Status::error(StatusCode::out_of_memory, "the allocator returned no memory for the world");
}

template <typename Part>
Status adopt(const Arena& arena, const Result<Part*>& made, Part*& place) {
  if (arena.failed()) return out_of_memory();
  if (made) place = *made;
  return made.status();
}

}  // namespace

Result<World> WorldAccess::create(const WorldDef& def, const NavigatorFactory& factory) {
  THRONG_TRY(check(def));
  const FloatMode mode;
  Allocator& allocator = def.allocator != nullptr ? *def.allocator : default_allocator();
  void* memory = allocator.allocate(sizeof(World::Parts), alignof(World::Parts));
  if (memory == nullptr) return out_of_memory();
  World world(new (memory) World::Parts(def, allocator));

  Core& core = world.parts_->core;
  if (core.arena.failed()) return out_of_memory();
  THRONG_TRY(adopt(core.arena, factory.make(core, NavigatorView(world.parts_->agents)), core.navigator));
  THRONG_TRY(adopt(core.arena, make_perception(core, def.senses), core.perception));
  THRONG_TRY(adopt(core.arena, make_minds(core, world.parts_->orders, def.minds), core.minds));
  return world;
}

Core& WorldAccess::core(World& world) { return world.parts_->core; }
const Core& WorldAccess::core(const World& world) { return world.parts_->core; }

std::uint32_t WorldAccess::list_neighbors(const World& world, const std::int32_t* labels, std::uint32_t chunk,
                                          std::span<NeighborList, kBlockSize> out) {
  return world.parts_->crowd.list_neighbors(labels, chunk, out);
}

Result<World> World::create(const WorldDef& def) { return WorldAccess::create(def, OpenSpaceFactory()); }

World::World(World&& other) noexcept : parts_(std::exchange(other.parts_, nullptr)) {}

World& World::operator=(World&& other) noexcept {
  std::swap(parts_, other.parts_);
  return *this;
}

World::~World() {
  if (parts_ == nullptr) return;
  Allocator& allocator = parts_->allocator;
  parts_->~Parts();
  allocator.deallocate(parts_, sizeof(Parts), alignof(Parts));
}

std::span<const Event> World::events() const { return parts_->core.events.published(); }
std::uint64_t World::tick() const { return parts_->core.clock().tick; }
double World::time() const { return parts_->core.clock().time; }
const StepStats& World::stats() const { return parts_->stats; }
Isa World::isa() const { return parts_->core.isa; }

Status World::set_isa(Isa isa) {
  THRONG_TRY(check_isa(isa));
  parts_->core.isa = resolve(isa);
  return {};
}

Status World::set_tiers(std::span<const Tier> tiers) { return parts_->core.tiers.set_tiers(tiers); }

Status World::set_points_of_interest(std::span<const Vec3> points) {
  return parts_->core.tiers.set_points(points);
}

void World::set_scheduler(Scheduler* scheduler) { parts_->core.jobs.set_scheduler(scheduler); }
void World::set_profiler(Profiler* profiler) { parts_->core.jobs.set_profiler(profiler); }

}  // namespace throng
