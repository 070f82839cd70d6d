// Rollback images, save files and the state hash.
#include <bit>
#include <cstring>

#include "base/heap_guard.hpp"
#include "jobs/float_mode.hpp"
#include "world/parts.hpp"

namespace throng {
namespace {

constexpr std::string_view kSaveMagic = "THRONGSV";
constexpr std::uint32_t kSaveVersion = 1;
constexpr std::uint32_t kVersion =
    THRONG_VERSION_MAJOR << 20 | THRONG_VERSION_MINOR << 10 | THRONG_VERSION_PATCH;

/// Then come the arena's state, the waiting events, and what each subsystem holds outside the arena.
struct ImageHeader {
  std::uint64_t fingerprint;
  std::uint64_t state_bytes, event_bytes;
  std::uint64_t subsystem_bytes[3];

  std::size_t image_size() const {
    return sizeof *this + state_bytes + event_bytes + subsystem_bytes[0] + subsystem_bytes[1] +
           subsystem_bytes[2];
  }
};

ImageHeader header_of(const Core& core, std::uint64_t fingerprint, std::size_t state_bytes) {
  return {fingerprint,
          state_bytes,
          core.events.rollback_size(),
          {core.navigator->rollback_size(), core.perception->rollback_size(), core.minds->rollback_size()}};
}

}  // namespace

std::uint64_t World::Parts::fingerprint() const {
  std::uint64_t hash = mix(arena.state_layout() + core.events.block_capacity());
  for (const std::uint32_t setting :
       {core.agents.max_agents, max_substeps, std::bit_cast<std::uint32_t>(max_substep_seconds), kVersion}) {
    hash = mix(hash + setting);
  }
  for (const Subsystem* subsystem : subsystems()) hash = mix(hash + subsystem->fingerprint());
  return hash;
}

std::size_t World::rollback_size() const {
  return header_of(parts_->core, 0, parts_->arena.state_bytes()).image_size();
}

std::size_t World::least_rollback_size() const {
  return header_of(parts_->core, 0, parts_->arena.image_bytes()).image_size();
}

Status World::take_rollback(std::span<std::byte> image) const {
  const ImageHeader header = header_of(parts_->core, parts_->fingerprint(), parts_->arena.image_bytes());
  if (const std::size_t size = header.image_size(); image.size() < size) {
    return Status::error(StatusCode::capacity, "the rollback image needs %zu bytes, but has %zu", size,
                         image.size());
  }
  std::memcpy(image.data(), &header, sizeof header);
  std::byte* next = image.data() + sizeof header;
  parts_->arena.copy_state_to(next);
  next += header.state_bytes;
  parts_->core.events.take_rollback(next);
  next += header.event_bytes;
  const std::uint64_t* size = header.subsystem_bytes;
  for (const Subsystem* subsystem : parts_->subsystems()) {
    subsystem->take_rollback({next, *size});
    next += *size++;
  }
  return {};
}

Status World::Parts::restore(std::span<const std::byte> image) {
  const FloatMode mode;
  ImageHeader header{};
  if (image.size() >= sizeof header) std::memcpy(&header, image.data(), sizeof header);
  if (header.fingerprint != fingerprint()) {
    return Status::error(StatusCode::mismatch,
                         "this is not a rollback image of a world with this definition, meshes, sense "
                         "profiles, behaviors, entries and point lists");
  }
  if (image.size() < header.image_size()) {
    return Status::error(StatusCode::bad_data, "the rollback image is cut short");
  }
  const std::byte* next = image.data() + sizeof header;
  const std::size_t state_bytes = header.state_bytes;
  THRONG_TRY(core.minds->make_room_for(image.first(header.image_size()).last(header.subsystem_bytes[2])));
  THRONG_TRY(core.navigator->restore_ground(
      next, {next + state_bytes + header.event_bytes, header.subsystem_bytes[0]}));
  arena.copy_state_from(next);
  next += state_bytes;
  core.events.restore_rollback(next);
  next += header.event_bytes;
  const std::uint64_t* size = header.subsystem_bytes;
  for (Subsystem* subsystem : subsystems()) {
    subsystem->restore_rollback({next, *size});
    next += *size++;
  }
  crowd.forget_last_step();
  return {};
}

Status World::restore_rollback(std::span<const std::byte> image) {
  THRONG_TRY(parts_->restore(image));
  parts_->core.events.clear_published();
  return {};
}

void World::Parts::write_state(Writer& writer) const {
  writer.section("CLCK");
  writer.put(core.clock().seed, core.clock().tick, core.clock().time, core.clock().dt);
  core.agents.save(writer);
  core.tiers.save(writer);
  core.events.save(writer);
  crowd.save(writer);
  for (const Subsystem* subsystem : subsystems()) subsystem->save(writer);
}

Status World::Parts::read_state(const Container& file, LoadReport& report) {
  constexpr double kLongestLife = 1e10;
  Reader reader = file.section("CLCK");
  Clock& clock = core.clock();
  clock = {reader.get<std::uint64_t>(), reader.get<std::uint64_t>(), reader.get<double>(),
           reader.get<float>()};
  reader.require(clock.time >= 0 && clock.time < kLongestLife && clock.dt >= 0 && clock.dt <= 1,
                 "the clock is out of range");
  THRONG_TRY(reader.status());
  THRONG_TRY(agents.load(file));
  THRONG_TRY(core.tiers.load(file));
  THRONG_TRY(core.events.load(file, core.agents.max_agents));
  THRONG_TRY(crowd.load(file));
  for (Subsystem* subsystem : subsystems()) THRONG_TRY(subsystem->load(file, report));
  crowd.forget_last_step();
  return {};
}

std::uint64_t World::state_hash() const {
  Writer hasher;
  parts_->write_state(hasher);
  return hasher.hash();
}

Result<std::vector<std::byte>> World::save() const {
  return guard_heap([&]() -> Result<std::vector<std::byte>> {
    Writer writer(kSaveMagic, kSaveVersion);
    parts_->write_state(writer);
    return writer.finish();
  });
}

Result<Container> WorldAccess::open_save(std::span<const std::byte> bytes) {
  return Container::open(bytes, kSaveMagic, kSaveVersion, "save");
}

Result<LoadReport> World::load(std::span<const std::byte> bytes) {
  const FloatMode mode;
  const Result<Container> file = WorldAccess::open_save(bytes);
  THRONG_TRY(file.status());

  Arena undo_memory(parts_->allocator);
  const std::span<std::byte> undo = undo_memory.scratch<std::byte>(least_rollback_size());
  THRONG_TRY(undo_memory.settle(0));
  THRONG_TRY(take_rollback(undo));

  LoadReport report;
  const Status loaded = parts_->read_state(*file, report);
  parts_->core.navigator->end_load(loaded);
  if (!loaded) {
    THRONG_TRY(parts_->restore(undo));
    return loaded;
  }
  parts_->core.events.clear_published();
  return report;
}

}  // namespace throng
