// A world's creation, settings and end.
#include "throng/world.hpp"

#include <utility>

#include "base/try.hpp"
#include "jobs/float_mode.hpp"
#include "world/open_space.hpp"
#include "world/parts.hpp"

namespace throng {
namespace {

Status check_isa(Isa isa) {
  if (is_supported(isa)) return {};
  return Status::error(StatusCode::unsupported, "this CPU or build cannot run the instruction set %s",
                       name_of(isa));
}

Status check_setting(double value, double low, double high, const char* name) {
  if (value >= low && value <= high) return {};
  return Status::error(StatusCode::invalid_argument, "WorldDef::%s is %.7g, but must be from %.7g to %.7g",
                       name, value, low, high);
}

Status check(const WorldDef& def) {
  THRONG_TRY(check_setting(def.max_agents, 1, kMaxAgents, "max_agents"));
  THRONG_TRY(check_setting(def.events_per_agent, 1, 256, "events_per_agent"));
  THRONG_TRY(check_setting(def.max_substep, 0.001, 0.25, "max_substep"));
  THRONG_TRY(check_setting(def.max_substeps, 1, 1000, "max_substeps"));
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
  THRONG_TRY(adopt(core.arena, factory.make(core), core.navigator));
  THRONG_TRY(adopt(core.arena, make_perception(core, def.senses), core.perception));
  THRONG_TRY(adopt(core.arena, make_minds(core, def.minds), core.minds));
  return world;
}

Core& WorldAccess::core(World& world) { return world.parts_->core; }
const Core& WorldAccess::core(const World& world) { return world.parts_->core; }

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

void World::set_scheduler(Scheduler* scheduler) { parts_->core.jobs.set_scheduler(scheduler); }
void World::set_profiler(Profiler* profiler) { parts_->core.jobs.set_profiler(profiler); }

}  // namespace throng
