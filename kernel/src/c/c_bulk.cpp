// Orders and searches for many agents at once.
#include "c_boundary/objects.hpp"

namespace throng::c {
namespace {

/// `order(agent, index)` gives a Status.
template <typename Order>
Status order_each(const ThrongAgent* agents, std::size_t count, ThrongStatus* results, const Order& order) {
  THRONG_TRY(check_array("agents", agents, count));
  Status first;
  for (std::size_t index = 0; index < count; ++index) {
    const Status status = order(from_c(agents[index]), index);
    if (results != nullptr) results[index] = static_cast<ThrongStatus>(status.code());
    if (!status.ok() && first.ok())
      first = Status::error(status.code(), "agents[%zu]: %s", index, status.message());
  }
  return first;
}

template <auto kSearch>
Status search_for_agents(ThrongWorld* world, const ThrongAgentQuery* queries, std::size_t count,
                         ThrongAgent* found, std::size_t room, std::uint32_t* counts) {
  THRONG_TRY(check_array("queries", queries, count));
  THRONG_TRY(check_array("found", found, count * room));
  THRONG_TRY(check_array("counts", counts, count));
  std::vector<AgentQuery> wanted(count);
  for (std::size_t index = 0; index < count; ++index) {
    ThrongAgentQuery fields;
    THRONG_TRY(read_element("ThrongAgentQuery", queries, index, wanted[index], fields));
  }
  return (native(world).senses().*kSearch)(wanted, {reinterpret_cast<AgentId*>(found), count * room},
                                           {counts, count});
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

ThrongStatus throng_agents_move_to(ThrongWorld* world, const ThrongAgent* agents, const ThrongVec3* goals,
                                   size_t count, const ThrongMoveOptions* options, ThrongStatus* results,
                                   ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    MoveOptions wanted;
    THRONG_TRY(read_sized("ThrongMoveOptions", options, wanted));
    THRONG_TRY(check_array("goals", goals, count));
    return order_each(agents, count, results, [&](AgentId agent, size_t index) {
      return native(world).move_to(agent, from_c(goals[index]), wanted);
    });
  });
}

ThrongStatus throng_agents_steer(ThrongWorld* world, const ThrongAgent* agents, const ThrongVec3* velocities,
                                 size_t count, ThrongStatus* results, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    THRONG_TRY(check_array("velocities", velocities, count));
    return order_each(agents, count, results, [&](AgentId agent, size_t index) {
      return native(world).steer(agent, from_c(velocities[index]));
    });
  });
}

ThrongStatus throng_agents_stop(ThrongWorld* world, const ThrongAgent* agents, size_t count,
                                ThrongStatus* results, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    return order_each(agents, count, results,
                      [&](AgentId agent, size_t /*index*/) { return native(world).stop(agent); });
  });
}

ThrongStatus throng_agents_write_positions(ThrongWorld* world, const ThrongAgent* agents,
                                           const ThrongVec3* positions, size_t count, ThrongStatus* results,
                                           ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    THRONG_TRY(check_array("positions", positions, count));
    return order_each(agents, count, results, [&](AgentId agent, size_t index) {
      return native(world).write_position(agent, from_c(positions[index]));
    });
  });
}

ThrongStatus throng_world_find_all(ThrongWorld* world, const ThrongAgentQuery* queries, size_t count,
                                   ThrongAgent* found, uint32_t room, uint32_t* counts, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    return search_for_agents<&Senses::find_all>(world, queries, count, found, room, counts);
  });
}

ThrongStatus throng_world_find_nearest(ThrongWorld* world, const ThrongAgentQuery* queries, size_t count,
                                       ThrongAgent* found, uint32_t room, uint32_t* counts,
                                       ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    return search_for_agents<&Senses::find_nearest>(world, queries, count, found, room, counts);
  });
}
