#include "viewer/coloring.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "scene/text.hpp"
#include "viewer/behavior_watch.hpp"

namespace throng::samples {
namespace {

using Legend = std::vector<Coloring::Key>;

constexpr Color kDark{52, 58, 72};
constexpr Color kGrey{150, 155, 165};
constexpr const char* kAddedLater = "added by the rules";

/// `key_of` gives an agent's place in the legend.
template <typename KeyOf>
Coloring paint(const World& world, Legend legend, const KeyOf& key_of) {
  const std::span<const AgentId> ids = world.columns().ids;
  Coloring coloring{std::move(legend), std::vector<Color>(ids.size())};
  for (const AgentId agent : ids) {
    if (!agent) continue;
    Coloring::Key& key = coloring.legend[key_of(agent)];
    ++key.count;
    coloring.colors[agent.index] = key.color;
  }
  return coloring;
}

Coloring by_status(const World& world) {
  Legend legend;
  for (int index = 0; index <= static_cast<int>(AgentStatus::dormant); ++index) {
    const auto status = static_cast<AgentStatus>(index);
    legend.push_back({name_of(status), color_of(status)});
  }
  const std::span<const AgentStatus> statuses = world.columns().status;
  return paint(world, legend, [&](AgentId agent) { return static_cast<std::size_t>(statuses[agent.index]); });
}

constexpr std::size_t kNoBehavior = 0, kNothingRuns = 1, kFirstState = 2;

/// Adds a behavior's states to the legend, or its actions if it has none, and gives each node's key.
std::vector<std::size_t> add_keys(const Behavior& behavior, Legend& legend) {
  const std::uint32_t count = behavior.node_count();
  bool has_states = false;
  for (std::uint32_t node = 0; node < count; ++node)
    has_states |= behavior.node(node).kind == NodeKind::state;
  std::vector<std::size_t> keys(count, kNothingRuns);
  for (std::uint32_t turn = 0; turn < count; ++turn) {
    // A tree's last action is its usual one, so that takes the first and calmest colour.
    const std::uint32_t node = has_states ? turn : count - 1 - turn;
    const NodeInfo info = behavior.node(node);
    if (info.kind != (has_states ? NodeKind::state : NodeKind::action)) continue;
    keys[node] = std::ranges::find(legend, info.name, &Coloring::Key::label) - legend.begin();
    if (keys[node] == legend.size()) {
      legend.push_back({std::string(info.name), palette_color(keys[node] - kFirstState)});
    }
  }
  return keys;
}

Coloring by_state(const World& world) {
  Legend legend{{"no behavior", kDark}, {"nothing running", kGrey}};
  std::vector<std::vector<std::size_t>> keys;
  for (const Behavior* behavior : behaviors_of(world)) keys.push_back(add_keys(*behavior, legend));
  if (keys.empty()) return by_status(world);
  std::array<std::uint32_t, kMaxNesting> active{};
  return paint(world, legend, [&](AgentId agent) {
    const auto id = static_cast<std::size_t>(world.minds().behavior_of(agent));
    if (id == 0) return kNoBehavior;
    const std::size_t count = world.minds().active_nodes(agent, active);
    for (const std::uint32_t node : std::span(active).first(count)) {
      if (keys[id - 1][node] != kNothingRuns) return keys[id - 1][node];
    }
    return kNothingRuns;
  });
}

Coloring by_speed(const Simulation& simulation) {
  constexpr std::array<Color, 6> kSlowToFast{
      {{200, 30, 45}, {243, 120, 40}, {235, 195, 40}, {90, 185, 80}, {20, 170, 190}, {40, 90, 220}}};
  float top = 0.1F;
  for (const Profile& profile : simulation.scene().profiles) top = std::max(top, profile.body.speed);
  // The top speed lies in the middle of the last band, so that agents at it do not flicker.
  const float band = top / (kSlowToFast.size() - 0.5F);
  Legend legend;
  for (const Color color : kSlowToFast) {
    legend.push_back({formatted("from %.2f m/s", band * static_cast<float>(legend.size())), color});
  }
  const AgentColumns agents = simulation.world().columns();
  return paint(simulation.world(), legend, [&](AgentId agent) {
    const float x = agents.velocity_x[agent.index], z = agents.velocity_z[agent.index];
    return static_cast<std::size_t>(std::min(std::sqrt(x * x + z * z) / band, kSlowToFast.size() - 1.0F));
  });
}

const std::string& label_of(const Scene& scene, const Group& group) {
  return group.name.empty() ? scene.profiles[group.profile].name : group.name;
}

Coloring by_group(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  Legend legend;
  for (const Group& group : scene.groups)
    legend.push_back({label_of(scene, group), palette_color(legend.size())});
  legend.push_back({kAddedLater, kGrey});
  return paint(simulation.world(), legend,
               [&](AgentId agent) { return simulation.group_of(agent).value_or(scene.groups.size()); });
}

Coloring by_tier(const Simulation& simulation) {
  Legend legend{{"tier 0", palette_color(0)}};
  std::vector<std::size_t> keys{0};
  for (const Tier& tier : simulation.scene().tiers) {
    const std::string name = formatted("tier %zu", keys.size());
    keys.push_back(legend.size());
    legend.push_back({name, palette_color(legend.size())});
    if (tier.move_every > 1) legend.push_back({name + ", distant", palette_color(legend.size())});
  }
  return paint(simulation.world(), legend, [&](AgentId agent) {
    const AgentState state = *simulation.world().agent(agent);
    // A save file brings its own tiers.
    return std::min(keys[std::min<std::size_t>(state.tier, keys.size() - 1)] + (state.is_distant ? 1 : 0),
                    legend.size() - 1);
  });
}

}  // namespace

Coloring color_agents(const Simulation& simulation, ColorBy mode) {
  if (mode == ColorBy::state) return by_state(simulation.world());
  if (mode == ColorBy::status) return by_status(simulation.world());
  if (mode == ColorBy::tier) return by_tier(simulation);
  return mode == ColorBy::speed ? by_speed(simulation) : by_group(simulation);
}

std::string group_name(const Simulation& simulation, AgentId agent) {
  const std::optional<std::size_t> group = simulation.group_of(agent);
  return group ? label_of(simulation.scene(), simulation.scene().groups[*group]) : kAddedLater;
}

}  // namespace throng::samples
