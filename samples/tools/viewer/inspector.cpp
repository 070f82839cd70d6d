// All that one agent is doing, knows and holds.
#include <algorithm>
#include <array>
#include <cmath>

#include "scene/text.hpp"
#include "viewer/panels.hpp"
#include "viewer/sightings.hpp"
#include "viewer/widgets.hpp"

namespace throng::samples {
namespace {

std::string text_of(Vec3 point) { return formatted("%.1f, %.1f, %.1f", point.x, point.y, point.z); }
std::string text_of(AgentId agent) { return agent ? formatted("agent %u", agent.index) : "nobody"; }

std::string text_of(Name name, const Minds& minds) {
  if (!name) return "none";
  const std::string_view known = name == kNoise ? "noise" : minds.text_of(name);
  return known.empty() ? formatted("#%08x", name.hash) : std::string(known);
}

std::string text_of(const Value& value, const Minds& minds) {
  switch (value.type()) {
    case ValueType::boolean:
      return value.as<bool>() ? "true" : "false";
    case ValueType::integer:
      return std::to_string(value.as<std::int32_t>());
    case ValueType::real:
      return formatted("%g", value.as<float>());
    case ValueType::vector:
      return text_of(value.as<Vec3>());
    case ValueType::agent:
      return text_of(value.as<AgentId>());
    case ValueType::name:
    case ValueType::points:
      break;
  }
  return text_of(value.as<Name>(), minds);
}

void show_help() {
  heading("NOBODY SELECTED");
  text("Click an agent to see its path, what it senses and knows, and its tree as it runs.");
  heading("LOOK");
  row("Drag", "Pan");
  row("Right drag", "Orbit");
  row("Wheel", "Zoom");
  row("Home", "Fit all");
  row("F", "Follow the selected agent");
  row("C", "Next colouring");
  heading("TIME");
  row("Space", "Pause or play");
  row("Left, Right", "A tick back or on");
  row("with Shift", "A second back or on");
  row("-, +", "Slower, faster");
  heading("ACT");
  row("1 to 4", "Choose what a click does");
  row("Shift drag", "Select many");
  row("Escape", "Select nobody");
  row("F12", "Save a screenshot");
  heading("EDIT");
  text("Save a behavior's file, and its agents take it up at once.");
}

void show_motion(const World& world, AgentId agent, const AgentState& state) {
  if (const Name name = world.minds().state(agent)) row("State", text_of(name, world.minds()));
  row("Status", name_of(state.status));
  row("Position", text_of(state.position));
  row("Speed",
      formatted("%.2f of %.2f m/s", std::hypot(state.velocity.x, state.velocity.z), state.body.speed));
  row("Goal", state.route == RouteStatus::none ? "none" : text_of(state.goal));
  row("Route", name_of(state.route));
  std::array<AgentId, 32> neighbors;
  const std::size_t count = std::min(world.neighbors(agent, neighbors), neighbors.size());
  row("Neighbours", std::to_string(count));
  std::string list;
  for (const AgentId neighbor : std::span(neighbors).first(count)) list += text_of(neighbor) + "\n";
  if (count != 0) hint(list.c_str());
}

void show_marks(View& view) {
  constexpr float kColumn = 96;
  ImGui::Checkbox("Follow", &view.follows);
  ImGui::SameLine(kColumn);
  ImGui::Checkbox("Path", &view.shows_path);
  ImGui::SameLine(2 * kColumn);
  ImGui::Checkbox("Neighbours", &view.shows_neighbors);
  ImGui::Checkbox("Senses", &view.shows_senses);
  ImGui::SameLine(kColumn);
  ImGui::Checkbox("Knowledge", &view.shows_knowledge);
  ImGui::SameLine(2 * kColumn);
  ImGui::Checkbox("Query", &view.shows_query);
}

void show_state_changes(const Minds& minds, AgentId agent) {
  const std::span<const StateChange> changes = minds.state_changes(agent);
  if (!changes.empty()) heading("STATE CHANGES");
  for (const StateChange& change : changes) {
    const std::string from = change.from ? text_of(change.from, minds) + " " : "";
    row(formatted("%.1f s", change.time), from + "-> " + text_of(change.to, minds));
    if (change.transition == 0) continue;
    const NodeInfo why = minds.behavior(change.behavior)->node(change.transition);
    hint(formatted("%s\n%s:%u", std::string(why.name).c_str(), std::string(why.file).c_str(), why.line)
             .c_str());
  }
}

void show_knowledge(const World& world, AgentId agent) {
  if (world.senses().profile_of(agent) == SenseProfileId::none) return;
  heading("KNOWS OF");
  std::array<KnownThing, kMaxKnownThings> things;
  const std::size_t count = world.senses().knowledge(agent, things);
  if (count == 0) text("Nothing", kQuiet);
  for (const KnownThing& thing : std::span(things).first(count)) {
    const char* sensed = thing.suspected ? "glimpsed" : thing.told ? "told" : thing.heard ? "heard" : "felt";
    row(thing.kind ? text_of(thing.kind, world.minds()) : text_of(thing.source),
        formatted("%s %.1f s ago, %.0f%%", thing.seen ? "seen" : sensed, thing.age,
                  100 * (thing.suspected ? thing.awareness : thing.confidence)));
  }
}

void show_sightings(const Session& session) {
  const std::vector<Sighting> all = sightings(session);
  if (!all.empty()) heading("SIGHT OF");
  for (const auto& [target, report] : all) row(text_of(target), reason_for(report));
}

void show_blackboard(const Minds& minds, AgentId agent) {
  if (minds.entry_count() != 0) heading("BLACKBOARD");
  for (std::uint32_t index = 0; index < minds.entry_count(); ++index) {
    const std::string_view name = minds.entry(index).name;
    if (const Result<Value> value = minds.get(agent, name)) row(std::string(name), text_of(*value, minds));
  }
}

/// Running nodes are lit, and the others keep the colour of how they ended in the last tick.
std::vector<Color> node_colors(const Minds& minds, AgentId agent, const Behavior& behavior) {
  std::vector<Color> colors(behavior.node_count(), kQuiet);
  for (const TraceRow& ended : minds.trace()) {
    if (ended.node >= colors.size()) continue;
    if (ended.outcome == Outcome::success) colors[ended.node] = kGood;
    if (ended.outcome == Outcome::failure) colors[ended.node] = kBad;
  }
  std::vector<std::uint32_t> running(behavior.node_count());
  running.resize(minds.active_nodes(agent, running));
  for (const std::uint32_t node : running) colors[node] = kLive;
  return colors;
}

std::string label_of(const Behavior& behavior, const NodeInfo& node) {
  if (node.kind == NodeKind::transition) return "-> " + std::string(behavior.node(node.target).name);
  if (node.name == node.type || node.kind == NodeKind::state) return std::string(node.name);
  return std::string(node.name) + " (" + std::string(node.type) + ")";
}

void show_node(const std::string& label, const NodeInfo& node, int depth, Color color) {
  constexpr float kIndent = 12;
  ImDrawList& out = *ImGui::GetWindowDrawList();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()};
  ImGui::Dummy(size);
  if (!ImGui::IsItemVisible()) return;
  if (ImGui::IsItemHovered()) {
    hint(formatted("%s\n%s:%u", label.c_str(), std::string(node.file).c_str(), node.line).c_str());
  }
  const float left = at.x + std::min(kIndent * static_cast<float>(depth), size.x / 2);
  if (color == kLive) {
    out.AddRectFilled({left, at.y - 1}, {at.x + size.x, at.y + size.y + 1}, packed(color.with_alpha(40)), 3);
  }
  out.AddCircleFilled({left + 7, at.y + size.y / 2}, color == kQuiet ? 2.0F : 3.5F, packed(color));
  out.AddText({left + 16, at.y}, packed(color), label.c_str());
}

/// States that are not running, and transitions that were not tried, show only their names.
void show_tree(const Minds& minds, AgentId agent, const Behavior& behavior) {
  text("running", kLive);
  ImGui::SameLine(0, 14);
  text("succeeded", kGood);
  ImGui::SameLine(0, 14);
  text("failed", kBad);
  const std::vector<Color> colors = node_colors(minds, agent, behavior);
  std::vector<int> depths(behavior.node_count());
  for (std::uint32_t index = 0; index < behavior.node_count();) {
    const NodeInfo node = behavior.node(index);
    if (index != 0) depths[index] = depths[node.parent] + 1;
    show_node(label_of(behavior, node), node, depths[index], colors[index]);
    const bool is_folded = (node.kind == NodeKind::state && colors[index] != kLive) ||
                           (node.kind == NodeKind::transition && colors[index] == kQuiet);
    index = is_folded ? node.end : index + 1;
  }
}

void show_behavior(const Session& session, AgentId agent) {
  const Minds& minds = session.world().minds();
  heading("BEHAVIOR");
  if (const Behavior* behavior = minds.behavior(minds.behavior_of(agent))) {
    return show_tree(minds, agent, *behavior);
  }
  const auto& errands = session.edits().errands;
  const bool was_sent = std::ranges::find(errands, agent, &Edits::Errand::agent) != errands.end();
  text(was_sent ? "Set aside until it gets where you sent it." : "None", kQuiet);
}

}  // namespace

void show_inspector(const Session& session, View& view) {
  const AgentId agent = session.inspected();
  if (!agent) return show_help();
  const World& world = session.world();
  const std::size_t others = session.selection().size() - 1;
  heading(
      (formatted("AGENT %u", agent.index) + (others != 0 ? formatted(" AND %zu MORE", others) : "")).c_str());
  const Result<AgentState> state = world.agent(agent);
  if (!state) return text("It is not in the world at this time.", kQuiet);
  row("Group", group_name(session.simulation(), agent));
  show_motion(world, agent, *state);
  show_marks(view);
  show_state_changes(world.minds(), agent);
  show_behavior(session, agent);
  show_knowledge(world, agent);
  show_sightings(session);
  show_blackboard(world.minds(), agent);
}

}  // namespace throng::samples
