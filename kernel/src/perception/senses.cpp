// The public calls on profiles, stimuli and knowledge.

#include <algorithm>

#include "jobs/float_mode.hpp"
#include "perception/perception.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kMaxProfiles = 0xFFFF;
constexpr std::uint32_t kLeastHostRays = 64;

std::uint64_t hash_of(const SenseProfile& def, std::uint64_t seed) {
  Writer writer;
  writer.put(seed, def.factions, def.stimulus_factions, def.line_of_sight, def.target_points);
  for (const float value :
       {def.sight_range, def.lose_range, def.cone_degrees, def.max_height_difference, def.hearing_range,
        def.muffling, def.proximity_range, def.memory, def.min_reaction_time, def.max_reaction_time,
        def.time_to_notice, def.overlook_chance, def.position_error, def.aim_error_degrees, def.eye_height,
        def.vertical_cone_degrees, def.awareness_gain, def.awareness_drain, def.muffled_confidence}) {
    writer.put(value);
  }
  return writer.hash();
}

Status stale_stimulus() {
  return Status::error(StatusCode::stale_handle, "the stimulus has ended, or is null");
}

}  // namespace

Result<SenseProfileId> Senses::add_profile(const SenseProfile& profile) {
  auto& self = static_cast<Perception&>(*this);
  const FloatMode mode;
  THRONG_TRY(validate(profile));
  if (self.profile_count_ == kMaxProfiles) {
    return Status::error(StatusCode::capacity, "a world holds at most %u sense profiles", kMaxProfiles);
  }
  THRONG_TRY(self.allocate_for_profile());
  self.profiles_[self.profile_count_] = Profile(profile);
  self.index_.serve(self.profiles_[self.profile_count_]);
  self.fingerprint_ = hash_of(profile, self.fingerprint_);
  return static_cast<SenseProfileId>(++self.profile_count_);
}

Result<SenseProfile> Senses::profile(SenseProfileId id) const {
  const auto& self = static_cast<const Perception&>(*this);
  THRONG_TRY(self.check_profile(id));
  if (id == SenseProfileId::none)
    return Status::error(StatusCode::invalid_argument, "the sense profile is none");
  return SenseProfile(self.profiles_[static_cast<std::size_t>(id) - 1]);
}

Status Senses::set_profile(AgentId agent, SenseProfileId id) {
  auto& self = static_cast<Perception&>(*this);
  const FloatMode mode;
  THRONG_TRY(self.core_.agents.check(agent));
  THRONG_TRY(self.check_profile(id));
  self.assign(agent.index, id);
  return {};
}

SenseProfileId Senses::profile_of(AgentId agent) const {
  const auto& self = static_cast<const Perception&>(*this);
  return self.profile_count_ > 0 && self.core_.agents.contains(agent) ? self.columns_.profile[agent.index]
                                                                      : SenseProfileId::none;
}

Result<StimulusId> Senses::emit(const StimulusDef& def) {
  auto& self = static_cast<Perception&>(*this);
  const FloatMode mode;
  StimulusDef placed = def;
  if (def.follows_source) {
    THRONG_TRY(self.core_.agents.check(def.source).at("the source to follow"));
    placed.position = self.core_.agents.position(def.source.index);
  }
  THRONG_TRY(validate(placed));
  if (const StimulusId id = self.stimuli_.add(placed)) return id;
  return Status::error(StatusCode::capacity,
                       "all %u places for stimuli are taken; raise SensesDef::max_stimuli",
                       self.stimuli_.capacity());
}

Status Senses::move_stimulus(StimulusId stimulus, Vec3 position) {
  Stimulus* found = static_cast<Perception&>(*this).stimuli_.find(stimulus);
  if (found == nullptr) return stale_stimulus();
  THRONG_TRY(validate(position, "position"));
  if (found->follows_source != 0) {
    return Status::error(StatusCode::invalid_argument,
                         "the stimulus follows its source, so it cannot be moved");
  }
  found->position = position;
  return {};
}

Status Senses::remove_stimulus(StimulusId stimulus) {
  StimulusTable& table = static_cast<Perception&>(*this).stimuli_;
  Stimulus* found = table.find(stimulus);
  if (found == nullptr) return stale_stimulus();
  table.end(*found);
  return {};
}

std::size_t Senses::stimulus_count() const {
  return std::ranges::count_if(static_cast<const Perception&>(*this).stimuli_.all(), &Stimulus::active);
}

std::size_t Senses::stimuli(std::span<StimulusDef> out) const {
  std::size_t count = 0;
  for (const Stimulus& stimulus : static_cast<const Perception&>(*this).stimuli_.all()) {
    if (stimulus.active() && count < out.size()) out[count++] = StimulusTable::to_def(stimulus);
  }
  return count;
}

std::size_t Senses::knowledge(AgentId agent, std::span<KnownThing> out) const {
  const auto& self = static_cast<const Perception&>(*this);
  if (profile_of(agent) == SenseProfileId::none) return 0;
  const FloatMode mode;
  std::size_t count = 0;
  for (const Record& record : self.known_.records(agent.index)) {
    if (!record.is_reported() || count == out.size()) continue;
    out[count++] = to_known_thing(record, self.profile_at(agent.index), self.now());
  }
  return count;
}

Status Senses::set_visibility(AgentId agent, float visibility) {
  auto& self = static_cast<Perception&>(*this);
  const FloatMode mode;
  THRONG_TRY(self.core_.agents.check(agent));
  if (!(visibility >= 0 && visibility <= 1)) {
    return Status::error(StatusCode::invalid_argument, "visibility is %g; it must be 0 to 1", visibility);
  }
  if (self.profile_count_ == 0) {
    return Status::error(StatusCode::invalid_argument, "add a sense profile before setting any visibility");
  }
  self.visibility_.set(agent.index, visibility);
  return {};
}

Result<float> Senses::visibility(AgentId agent) const {
  const auto& self = static_cast<const Perception&>(*this);
  THRONG_TRY(self.core_.agents.check(agent));
  const FloatMode mode;
  return self.visibility_.of(agent.index);
}

Result<Vec3> Senses::aim(AgentId agent, Vec3 target) const {
  const auto& self = static_cast<const Perception&>(*this);
  const AgentTable& agents = self.core_.agents;
  THRONG_TRY(agents.check(agent));
  THRONG_TRY(validate(target, "target"));
  const FloatMode mode;
  const Vec3 offset = target - agents.position(agent.index);
  const float distance = length(offset);
  const Vec2 facing = agents.facing(agent.index);
  const Vec3 exact = distance > 1e-6F ? offset * (1 / distance) : Vec3{facing.x, 0, facing.z};
  if (profile_of(agent) == SenseProfileId::none) return exact;
  const float most = self.profile_at(agent.index).aim_error_degrees * (kPi / 180);
  const Vec2 turn =
      direction_of(self.core_.random(agent.index, Stream::senses).fork(~0ULL).uniform(-most, most));
  return Vec3{exact.x * turn.x - exact.z * turn.z, exact.y, exact.x * turn.z + exact.z * turn.x};
}

Status Senses::set_sight_tester(SightTester* tester) {
  auto& self = static_cast<Perception&>(*this);
  if (tester != nullptr && self.host_.rays.empty()) {
    Arena& arena = self.core_.arena;
    const std::uint64_t mark = arena.mark();
    const std::uint32_t rays = self.def_.rays_per_step != 0
                                   ? self.def_.rays_per_step
                                   : std::max(self.core_.agents.max_agents, kLeastHostRays);
    const Perception::HostRays host = {tester, arena.scratch<SightRay>(rays),
                                       arena.scratch<std::uint8_t>(rays)};
    const Perception::RayBudget ray_budget = self.allocate_ray_budget();
    THRONG_TRY(arena.settle(mark));
    self.host_ = host;
    self.ray_budget_ = ray_budget;
  }
  self.host_.tester = tester;
  return {};
}

}  // namespace throng
