#include "throng/testing/watch.hpp"

#include "stepping.hpp"

namespace throng::testing {

Watch& Watch::add(std::unique_ptr<Monitor> monitor) {
  monitors_.push_back(std::move(monitor));
  return *this;
}

void Watch::look(const World& world) {
  for (const std::unique_ptr<Monitor>& monitor : monitors_) {
    monitor->look(world, [&](AgentId agent, const std::string& cause) {
      if (!reported_.emplace(monitor.get(), agent.index, agent.generation).second) return;
      verdict_.failures.push_back({monitor->name(), agent, world.tick(), seed_, cause});
    });
  }
}

const Verdict& Watch::run(World& world, float seconds, const Game& game, float dt) {
  const Status status = step_while(world, seconds, dt, game, [&] {
    look(world);
    return true;
  });
  if (!status) verdict_.failures.push_back({"run", {}, world.tick(), seed_, status.message()});
  return verdict_;
}

}  // namespace throng::testing
