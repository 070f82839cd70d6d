// Worlds, bulk reads, events and snapshots.
#include <memory>
#include <string_view>

#include "c_boundary/objects.hpp"

namespace throng::c {

static_assert(same_values({Isa::best, Isa::scalar, Isa::sse2, Isa::avx2, Isa::neon, Isa::avx512},
                          THRONG_ISA_AVX512));
static_assert(same_values({EventKind::arrived, EventKind::unreachable, EventKind::blocked,
                           EventKind::link_entered, EventKind::link_exited, EventKind::link_aborted,
                           EventKind::noticed, EventKind::lost, EventKind::forgotten,
                           EventKind::state_entered, EventKind::state_exited, EventKind::action_started,
                           EventKind::action_halted, EventKind::emitted, EventKind::displaced,
                           EventKind::trapped, EventKind::told, EventKind::went_dormant, EventKind::woke},
                          THRONG_EVENT_WOKE));
static_assert(sizeof(Event) == sizeof(ThrongEvent) &&
              offsetof(Event, agent) == offsetof(ThrongEvent, agent) &&
              offsetof(Event, other) == offsetof(ThrongEvent, other) &&
              offsetof(Event, name) == offsetof(ThrongEvent, name) &&
              offsetof(Event, detail) == offsetof(ThrongEvent, detail) &&
              offsetof(Event, value) == offsetof(ThrongEvent, value));

void pair_fields(Copier& copy, ThrongWorldDef& fields, WorldDef& def) {
  copy(fields.max_agents, def.max_agents);
  copy(fields.seed, def.seed);
  copy(fields.events_per_agent, def.events_per_agent);
  copy(fields.max_substep_seconds, def.max_substep_seconds);
  copy(fields.max_substeps, def.max_substeps);
  copy(fields.known_things, def.senses.known_things);
  copy(fields.max_stimuli, def.senses.max_stimuli);
  copy(fields.rays_per_step, def.senses.rays_per_step);
  copy(fields.posted_events, def.minds.posted_events);
  copy(fields.queries_per_step, def.minds.queries_per_step);
  copy.choice("isa", fields.isa, def.isa, Isa::avx512);
}

Status create_world(const ThrongWorldDef* given, MakeWorld make, const void* context, ThrongWorld** out) {
  WorldDef def;
  ThrongWorldDef fields;
  THRONG_TRY(read_sized("ThrongWorldDef", given, def, fields));
  HostAllocator allocator;
  THRONG_TRY(allocator.adopt(fields.allocator));
  void* memory = allocator.allocate(sizeof(ThrongWorld), alignof(ThrongWorld));
  if (memory == nullptr) {
    return Status::error(StatusCode::out_of_memory, "the allocator returned no memory for the world");
  }
  std::unique_ptr<ThrongWorld, void (*)(ThrongWorld*)> world(new (memory) ThrongWorld, throng_world_destroy);
  world->allocator = allocator;
  THRONG_TRY(world->scheduler.adopt(fields.scheduler));
  if (fields.allocator != nullptr) def.allocator = &world->allocator;
  def.scheduler = world->scheduler.get();
  Result<World> made = make(def, context);
  THRONG_TRY(made.status());
  world->made = *std::move(made);
  *out = world.release();
  return {};
}

namespace {

/// Where a bulk read goes.
struct Destination {
  std::uint32_t first, count;
  void* out;
  std::size_t stride;

  template <typename Get>
  Status fill(Get get) const {
    constexpr std::size_t kSize = sizeof(decltype(get(0)));
    if (stride != 0 && stride < kSize) {
      return Status::error(StatusCode::invalid_argument, "stride is %u; this column's values take %u bytes",
                           static_cast<unsigned>(stride), static_cast<unsigned>(kSize));
    }
    const std::size_t step = stride != 0 ? stride : kSize;
    for (std::uint32_t index = 0; index < count; ++index) {
      const auto value = get(first + index);
      std::memcpy(static_cast<std::byte*>(out) + index * step, &value, kSize);
    }
    return {};
  }
  template <typename T>
  Status copy(std::span<const T> values) const {
    return fill([values](std::uint32_t slot) { return values[slot]; });
  }
  Status join(std::span<const float> x, std::span<const float> z) const {
    return fill([x, z](std::uint32_t slot) { return Vec3{x[slot], 0, z[slot]}; });
  }
};

/// The value among `values` whose enumerator is called `name`.
template <typename Enum, typename T, std::size_t kCount>
Result<T> find_named(const char* what, const std::array<T, kCount>& values, const char* name) {
  for (std::size_t index = 0; index < kCount; ++index) {
    if (std::string_view(name_of(static_cast<Enum>(index))) == name) return values[index];
  }
  return Status::error(StatusCode::invalid_argument, "there is no %s \"%s\"", what, name);
}

}  // namespace

Status read_column(const AgentColumns& columns, ThrongColumn column, std::uint32_t first, std::uint32_t count,
                   void* out, std::size_t stride) {
  const Destination to{first, count, out, stride};
  switch (column) {
    case THRONG_COLUMN_AGENT:
      return to.copy(columns.ids);
    case THRONG_COLUMN_POSITION:
      return to.fill([x = columns.x, y = columns.y, z = columns.z](std::uint32_t slot) {
        return Vec3{x[slot], y[slot], z[slot]};
      });
    case THRONG_COLUMN_VELOCITY:
      return to.join(columns.velocity_x, columns.velocity_z);
    case THRONG_COLUMN_WANTED_VELOCITY:
      return to.join(columns.wanted_velocity_x, columns.wanted_velocity_z);
    case THRONG_COLUMN_FACING:
      return to.join(columns.facing_x, columns.facing_z);
    case THRONG_COLUMN_RADIUS:
      return to.copy(columns.radius);
    case THRONG_COLUMN_HEIGHT:
      return to.copy(columns.height);
    case THRONG_COLUMN_FACTION:
      return to.copy(columns.faction);
    case THRONG_COLUMN_STATUS:
      return to.copy(columns.status);
    case THRONG_COLUMN_ROUTE:
      return to.copy(columns.route);
    default:
      return check_choice("column", column, THRONG_COLUMN_ROUTE);
  }
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

void throng_world_def_init(ThrongWorldDef* def, size_t size) { init_sized<WorldDef>(def, size); }

ThrongStatus throng_world_create(const ThrongWorldDef* def, ThrongWorld** world, ThrongError* error) {
  const MakeWorld open_space = [](const WorldDef& whole, const void*) { return World::create(whole); };
  return guarded(error, THRONG_NEEDS(world), [&] { return create_world(def, open_space, nullptr, world); });
}

void throng_world_destroy(ThrongWorld* world) {
  if (world == nullptr) return;
  HostAllocator allocator = world->allocator;
  HostLeaf* leaves = world->leaves;
  world->~ThrongWorld();
  allocator.deallocate(world, sizeof(ThrongWorld), alignof(ThrongWorld));
  while (leaves != nullptr) {
    allocator.deallocate(std::exchange(leaves, leaves->next), sizeof(HostLeaf), alignof(HostLeaf));
  }
}

ThrongStatus throng_world_step(ThrongWorld* world, float dt, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] { return native(world).step(dt); });
}

uint64_t throng_world_tick(const ThrongWorld* world) { return world != nullptr ? native(world).tick() : 0; }
double throng_world_time(const ThrongWorld* world) { return world != nullptr ? native(world).time() : 0; }

uint32_t throng_world_agent_count(const ThrongWorld* world) {
  return world != nullptr ? native(world).agent_count() : 0;
}

uint64_t throng_world_state_hash(const ThrongWorld* world) {
  uint64_t hash = 0;
  guarded(nullptr, THRONG_NEEDS(world), [&] { return give(Result(native(world).state_hash()), &hash); });
  return hash;
}

ThrongStatus throng_world_counter(const ThrongWorld* world, const char* name, uint32_t* value,
                                  ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, name, value), [&] {
    return give(find_named<Counter>("counter", native(world).stats().counters, name), value);
  });
}

ThrongStatus throng_world_milliseconds(const ThrongWorld* world, const char* name, float* value,
                                       ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, name, value), [&] {
    const StepStats& stats = native(world).stats();
    const bool whole = std::string_view(name) == "step";
    return give(whole ? Result(stats.step_ms) : find_named<Phase>("phase", stats.phase_ms, name), value);
  });
}

uint32_t throng_world_slot_count(const ThrongWorld* world) {
  return world != nullptr ? static_cast<uint32_t>(native(world).columns().ids.size()) : 0;
}

ThrongStatus throng_world_read(const ThrongWorld* world, ThrongColumn column, uint32_t first, uint32_t count,
                               void* out, size_t stride, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    THRONG_TRY(check_array("out", out, count));
    const uint32_t slots = throng_world_slot_count(world);
    if (first > slots || count > slots - first) {
      return Status::error(StatusCode::invalid_argument,
                           "cannot read %u values from index %u: throng_world_slot_count is %u", count, first,
                           slots);
    }
    return read_column(native(world).columns(), column, first, count, out, stride);
  });
}

const ThrongEvent* throng_world_events(const ThrongWorld* world, size_t* count) {
  const std::span<const Event> events = world != nullptr ? native(world).events() : std::span<const Event>();
  if (count != nullptr) *count = events.size();
  return reinterpret_cast<const ThrongEvent*>(events.data());
}

size_t throng_world_least_rollback_size(const ThrongWorld* world) {
  return world != nullptr ? native(world).least_rollback_size() : 0;
}

size_t throng_world_rollback_size(const ThrongWorld* world) {
  size_t size = 0;
  guarded(nullptr, THRONG_NEEDS(world), [&] { return give(Result(native(world).rollback_size()), &size); });
  return size;
}

ThrongStatus throng_world_take_rollback(const ThrongWorld* world, void* image, size_t size,
                                        ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, image), [&] {
    return native(world).take_rollback({static_cast<std::byte*>(image), size});
  });
}

ThrongStatus throng_world_restore_rollback(ThrongWorld* world, const void* image, size_t size,
                                           ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, image),
                 [&] { return native(world).restore_rollback(bytes_at(image, size)); });
}

ThrongStatus throng_world_save(const ThrongWorld* world, ThrongBuffer** file, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, file), [&] { return give_boxed(native(world).save(), file); });
}

ThrongStatus throng_world_load(ThrongWorld* world, const void* bytes, size_t size, uint32_t* changes,
                               ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, bytes), [&] {
    const Result<LoadReport> found = native(world).load(bytes_at(bytes, size));
    if (found.ok() && changes != nullptr) {
      *changes = (found->level_changed ? THRONG_LEVEL_CHANGED : 0) |
                 (found->behavior_changed ? THRONG_BEHAVIOR_CHANGED : 0);
    }
    return found.status();
  });
}
