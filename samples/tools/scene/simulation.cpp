#include "scene/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "scene/point_sampler.hpp"
#include "scene/text.hpp"
#include "throng/compile.hpp"
#include "throng/file.hpp"
#include "throng/navigation.hpp"

namespace throng::samples {
namespace {

/// A blocked agent stays so until it has walked a little, so each new goal gets this many steps.
constexpr std::uint64_t kTicksPerTry = 64;

bool needs_a_goal(const Group& group, AgentStatus status, std::uint64_t turn) {
  if (status == AgentStatus::blocked) return !group.keeps_goal && turn % kTicksPerTry == 0;
  return status == AgentStatus::idle || status == AgentStatus::arrived ||
         status == AgentStatus::crowded_out || status == AgentStatus::stopped_short ||
         status == AgentStatus::unreachable;
}

}  // namespace

Simulation::Simulation(Scene scene, std::shared_ptr<const Level> level)
    : scene_(std::move(scene)), level_(std::move(level)), catalog_(std::make_unique<NodeCatalog>()) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Result<Simulation> Simulation::create(Scene scene) {
  auto level = load_level(scene);
  THRONG_TRY(level);
  return create(std::move(scene), std::make_shared<const Level>(*std::move(level)));
}

Result<Simulation> Simulation::create(Scene scene, std::shared_ptr<const Level> level) {
  Simulation simulation(std::move(scene), std::move(level));
  const std::string& path = simulation.scene_.path;
  THRONG_TRY(simulation.set_up().at(path.empty() ? "the scene" : path.c_str()));
  return simulation;
}

Status Simulation::set_up() {
  if (scene_.rules) rules_ = scene_.rules();
  THRONG_TRY(make_world());
  if (rules_) THRONG_TRY(rules_->set_up(*this).at("rules"));
  for (const Profile& profile : scene_.profiles) {
    THRONG_TRY(add_profile(profile).at(("profiles." + profile.name).c_str()));
  }
  THRONG_TRY(add_agents());
  orders_.reserve(agents_.size());
  THRONG_TRY(order_roamers());
  return rules_ ? rules_->start(*this).at("rules") : Status{};
}

Status Simulation::make_world() {
  WorldDef def = scene_.world;
  def.max_agents = std::max(1U, scene_.agent_count());
  // One step of the scene is never cut short, however low its rate.
  def.max_substeps =
      std::max(def.max_substeps, static_cast<std::uint32_t>(1 / scene_.rate / def.max_substep_seconds) + 1);
  if (rules_) rules_->adjust(def);
  NavigationDef navigation = scene_.navigation;
  navigation.meshes = level_->meshes;
  navigation.ignore_level_sight = !scene_.bake.level_sight;
  if (scene_.bake.level_sight && std::ranges::none_of(navigation.meshes, &NavMesh::has_level_sight)) {
    return Status::error(StatusCode::invalid_argument,
                         "sight against the level needs a mesh that was baked with --sight level")
        .at(scene_.level.c_str());
  }
  auto world = navigation.meshes.empty() ? World::create(def) : create_world(def, navigation);
  THRONG_TRY(world);
  world_ = std::make_unique<World>(*std::move(world));
  THRONG_TRY(world_->set_tiers(scene_.tiers).at("tiers"));
  THRONG_TRY(world_->set_points_of_interest(scene_.points_of_interest).at("points_of_interest"));
  auto places = PointSampler::create(scene_, *world_);
  THRONG_TRY(places);
  sampler_ = std::make_unique<PointSampler>(*std::move(places));
  return {};
}

Status Simulation::add_profile(const Profile& profile) {
  AgentDef def{.body = profile.body, .faction = profile.faction};
  if (profile.senses) {
    const auto senses = world_->senses().add_profile(*profile.senses);
    THRONG_TRY(senses.status().at("senses"));
    def.senses = *senses;
  }
  const auto behavior = behavior_for(profile);
  THRONG_TRY(behavior);
  def.behavior = *behavior;
  defs_.push_back(def);
  return {};
}

Result<BehaviorId> Simulation::behavior_for(const Profile& profile) {
  if (profile.behavior.empty()) return BehaviorId::none;
  for (std::size_t earlier = 0; earlier < defs_.size(); ++earlier) {
    if (scene_.profiles[earlier].behavior == profile.behavior) return defs_[earlier].behavior;
  }
  const auto behavior =
      load_behavior(profile.behavior, *catalog_,
                    {.warn = [&](const std::string& message) { warnings_.push_back(message); }});
  THRONG_TRY(behavior);
  return world_->minds().add(*behavior);
}

Status Simulation::reload_behaviors() {
  for (std::size_t index = 0; index < defs_.size(); ++index) {
    if (defs_[index].behavior == BehaviorId::none) continue;
    const auto behavior = load_behavior(scene_.profiles[index].behavior, *catalog_);
    THRONG_TRY(behavior);
    THRONG_TRY(world_->minds().replace(defs_[index].behavior, *behavior));
  }
  return {};
}

Status Simulation::add_agents() {
  const auto starts = sampler_->starts(scene_);
  THRONG_TRY(starts);
  for (const Group& group : scene_.groups) {
    AgentDef def = defs_[group.profile];
    for (std::size_t member = 0; member < group.size(); ++member) {
      def.position = (*starts)[agents_.size()].position;
      def.facing = (*starts)[agents_.size()].facing;
      const Result<AgentId> agent = world_->add_agent(def);
      const std::optional<Vec3> goal = group.goal_of(member);
      const Status status = agent && goal ? world_->move_to(*agent, *goal) : agent.status();
      if (!status) return status.at(formatted("groups[%zu], agent %zu", group_ends_.size(), member).c_str());
      THRONG_TRY(world_->pin_tier(*agent, group.tier));
      THRONG_TRY(world_->set_congestion_weight(*agent, scene_.profiles[group.profile].congestion_weight));
      agents_.push_back(*agent);
    }
    group_ends_.push_back(agents_.size());
  }
  return {};
}

Status Simulation::order_roamers() {
  const std::uint64_t tick = world_->tick();
  const AgentColumns columns = world_->columns();
  orders_.clear();
  for (std::size_t index = 0; index < scene_.groups.size(); ++index) {
    if (!scene_.groups[index].roams) continue;
    for (const AgentId agent : group(index)) {
      const std::uint32_t at = agent.index;
      if (at >= columns.ids.size() || !needs_a_goal(scene_.groups[index], columns.status[at], tick + at) ||
          columns.ids[at] != agent)
        continue;
      const auto goal =
          sampler_->roam_goal(scene_.groups[index], {columns.x[at], columns.y[at], columns.z[at]},
                              sample_key(scene_, *world_, at));
      if (goal) orders_.push_back({agent, *goal});
    }
  }
  return give(orders_);
}

Status Simulation::give(std::span<const Order> orders) {
  return as_host([&]() -> Status {
    for (const auto& [agent, goal] : orders) THRONG_TRY(world_->move_to(agent, goal));
    return {};
  });
}

Status Simulation::step() {
  host_ms_ = 0;
  if (rules_) THRONG_TRY(rules_->before_step(*this));
  THRONG_TRY(order_roamers());
  THRONG_TRY(world_->step(static_cast<float>(1 / scene_.rate)));
  return rules_ ? rules_->after_step(*this) : Status{};
}

Status Simulation::run() {
  while (!finished()) THRONG_TRY(step());
  return {};
}

std::uint64_t Simulation::tick() const {
  return std::llround(world_->time() / static_cast<float>(1 / scene_.rate));
}

std::span<const AgentId> Simulation::group(std::size_t index) const {
  const std::size_t begin = index == 0 ? 0 : group_ends_[index - 1];
  return agents().subspan(begin, group_ends_[index] - begin);
}

std::optional<std::size_t> Simulation::group_of(AgentId agent) const {
  if (agent.index >= agents_.size() || agents_[agent.index] != agent) return std::nullopt;
  return std::ranges::upper_bound(group_ends_, agent.index) - group_ends_.begin();
}

std::vector<Vec3> Simulation::positions(std::span<const AgentId> agents) const {
  constexpr float kGone = std::numeric_limits<float>::quiet_NaN();
  const AgentColumns columns = world_->columns();
  std::vector<Vec3> positions(agents.size(), {kGone, kGone, kGone});
  for (std::size_t number = 0; number < agents.size(); ++number) {
    const std::uint32_t at = agents[number].index;
    if (at < columns.ids.size() && columns.ids[at] == agents[number])
      positions[number] = {columns.x[at], columns.y[at], columns.z[at]};
  }
  return positions;
}

Result<std::size_t> Simulation::find_profile(std::string_view name) const {
  const auto found = std::ranges::find(scene_.profiles, name, &Profile::name);
  if (found != scene_.profiles.end()) return static_cast<std::size_t>(found - scene_.profiles.begin());
  return Status::error(StatusCode::invalid_argument, "there is no profile \"%s\"", std::string(name).c_str());
}

Status Simulation::add_leaf(const LeafDef& def) {
  THRONG_TRY(catalog_->add(def));
  return world_->minds().add_leaf(def);
}

Status Simulation::declare(std::string_view entry, ValueType type) {
  THRONG_TRY(catalog_->declare(entry, type));
  return world_->minds().declare(entry, type);
}

Status Simulation::save(const std::string& path) const {
  const auto bytes = world_->save();
  THRONG_TRY(bytes);
  return write_file(path.c_str(), *bytes);
}

/// The file may number them otherwise: a profile has gained senses, or release 1.0 went by the order of the
/// keys. The scene's own agents show which id meant which, and the remaining ids are paired off in order.
Status Simulation::renumber_sense_profiles() {
  Senses& senses = world_->senses();
  std::map<SenseProfileId, SenseProfileId> present_ids;
  std::set<SenseProfileId> unclaimed;
  for (const AgentDef& def : defs_) unclaimed.insert(def.senses);
  unclaimed.erase(SenseProfileId::none);
  const std::set<SenseProfileId> all = unclaimed;
  for (std::size_t index = 0; index < scene_.groups.size(); ++index) {
    const SenseProfileId present = defs_[scene_.groups[index].profile].senses;
    for (const AgentId agent : group(index)) {
      const SenseProfileId saved = senses.profile_of(agent);
      if (saved != SenseProfileId::none && present_ids.emplace(saved, present).second)
        unclaimed.erase(present);
    }
  }
  for (const SenseProfileId saved : all) {
    if (!present_ids.contains(saved) && !unclaimed.empty())
      present_ids[saved] = unclaimed.extract(unclaimed.begin()).value();
  }
  for (const AgentId agent : world_->columns().ids) {
    if (const auto found = present_ids.find(senses.profile_of(agent)); found != present_ids.end())
      THRONG_TRY(senses.set_profile(agent, found->second));
  }
  return {};
}

Result<LoadReport> Simulation::resume(const std::string& path) {
  const auto bytes = read_file(path.c_str());
  THRONG_TRY(bytes);
  std::vector<std::byte> before(world_->least_rollback_size());
  THRONG_TRY(world_->take_rollback(before));
  if (rules_) THRONG_TRY(rules_->before_load(*this, *bytes).at(path.c_str()));
  auto report = world_->load(*bytes);
  THRONG_TRY(report.status().at(path.c_str()));
  // Only rules add and remove agents.
  const std::uint32_t count = world_->agent_count();
  if (rules_ || count == agents_.size()) {
    THRONG_TRY(renumber_sense_profiles());
    return report;
  }
  THRONG_TRY(world_->restore_rollback(before));
  return Status::error(StatusCode::mismatch, "%s: it has %u agents, and so is not of %s, which has %zu",
                       path.c_str(), count, scene_.path.c_str(), agents_.size());
}

}  // namespace throng::samples
