#include "viewer/status_text.hpp"

#include <algorithm>
#include <array>
#include <cinttypes>

#include "scene/text.hpp"

namespace throng::samples {
namespace {

std::string line(const char* key, std::string value) {
  std::ranges::replace(value, '\n', ' ');
  return key + (" " + value) + "\n";
}

std::string agent_lines(const World& world, AgentId agent, const Camera& camera) {
  const Result<AgentState> state = world.agent(agent);
  if (!state) return line("agent", "none");
  std::string lines = line("agent", std::to_string(agent.index)) + line("status", name_of(state->status)) +
                      line("position", formatted("%.1f %.1f", state->position.x, state->position.z));
  if (const auto seen = camera.project(state->position)) {
    lines += line("pixel", formatted("%.0f %.0f", seen->at.x, seen->at.y));
  }
  std::array<KnownThing, kMaxKnownThings> things;
  lines += line("knows", std::to_string(world.senses().knowledge(agent, things)));
  std::array<std::uint32_t, kMaxNesting> nodes{};
  const std::size_t count = world.minds().active_nodes(agent, nodes);
  const Behavior* behavior = world.minds().behavior(world.minds().behavior_of(agent));
  return lines + line("running", count != 0 ? std::string(behavior->node(nodes[count - 1]).name) : "nothing");
}

}  // namespace

std::string status_text(const Session& session, const View& view) {
  const World& world = session.world();
  const Navigation* ground = navigation(world);
  const Vec3 eye = view.camera.eye();
  return line("tick", std::to_string(session.tick())) + line("paused", session.paused ? "yes" : "no") +
         line("hash", session.paused ? formatted("%016" PRIx64, world.state_hash()) : "none") +
         line("threads", std::to_string(session.threads())) + line("isa", name_of(world.isa())) +
         line("eye", formatted("%.1f %.1f %.1f", eye.x, eye.y, eye.z)) +
         line("obstacles", std::to_string(ground != nullptr ? ground->obstacle_count() : 0)) +
         line("polygons", std::to_string(ground != nullptr ? ground->polygons().size() : 0)) +
         line("selected", std::to_string(session.selection().size())) +
         agent_lines(world, session.inspected(), view.camera) + line("notice", session.notice().text) +
         line("error", session.reload_error());
}

}  // namespace throng::samples
