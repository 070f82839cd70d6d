// Worlds and meshes for the tests of the C API, made through that API alone.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "throng/authoring.h"
#include "throng/navmesh.h"

/// For calls in a CApi test that are given `&error`.
#define EXPECT_DONE(call) EXPECT_EQ(call, THRONG_OK) << error.message
#define ASSERT_DONE(call) ASSERT_EQ(call, THRONG_OK) << error.message

namespace throng::test {

template <typename T>
T defaults(void (*init)(T*, size_t)) {
  T def;
  init(&def, sizeof def);
  return def;
}

/// A thread for each task. `user`, if given, is an int that counts the batches.
inline ThrongScheduler threaded_scheduler(int* batches = nullptr) {
  ThrongScheduler scheduler = defaults(throng_scheduler_init);
  scheduler.worker_count = 3;
  scheduler.user = batches;
  scheduler.run = [](void* user, uint32_t count, ThrongTask task, void* context) {
    if (user != nullptr) ++*static_cast<int*>(user);
    std::vector<std::thread> threads(count);
    for (uint32_t index = 0; index < count; ++index) threads[index] = std::thread(task, context, index);
    for (std::thread& thread : threads) thread.join();
  };
  return scheduler;
}

/// A flat square floor of 20 m, from the origin.
inline ThrongGeometry square_floor() {
  static constexpr ThrongVec3 kVertices[] = {{0, 0, 0}, {0, 0, 20}, {20, 0, 20}, {20, 0, 0}};
  static constexpr uint32_t kIndices[] = {0, 1, 2, 0, 2, 3};
  ThrongGeometry floor = defaults(throng_geometry_init);
  floor.vertices = kVertices;
  floor.vertex_count = 4;
  floor.indices = kIndices;
  floor.triangle_count = 2;
  return floor;
}

class CApi : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_DONE(throng_world_create(nullptr, &world, &error)); }
  void TearDown() override { throng_world_destroy(world); }

  /// Replaces the world with one of open space.
  void remake(const ThrongWorldDef& def) {
    throng_world_destroy(std::exchange(world, nullptr));
    ASSERT_DONE(throng_world_create(&def, &world, &error));
  }

  ::testing::AssertionResult refused(ThrongStatus got, ThrongStatus wanted, const char* words) const {
    if (got == wanted && error.status == got && std::string(error.message).find(words) != std::string::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "status " << int{got} << ": " << error.message;
  }

  ThrongAgent add_agent(ThrongVec3 position, uint16_t behavior = 0) {
    ThrongAgentDef def = defaults(throng_agent_def_init);
    def.position = position;
    def.behavior = behavior;
    ThrongAgent agent{};
    EXPECT_DONE(throng_agent_add(world, &def, &agent, &error));
    return agent;
  }

  static std::string document(const std::string& node) {
    return R"(<root BTCPP_format="4"><BehaviorTree ID="Main">)" + node + "</BehaviorTree></root>";
  }

  uint16_t add_behavior(const std::string& node, const ThrongCatalog* catalog = nullptr) {
    ThrongCompileDef def = defaults(throng_compile_def_init);
    def.catalog = catalog;
    ThrongBehavior* behavior = nullptr;
    uint16_t id = 0;
    EXPECT_DONE(throng_behavior_compile(document(node).c_str(), &def, &behavior, &error));
    EXPECT_DONE(throng_world_add_behavior(world, behavior, &id, &error));
    throng_behavior_destroy(behavior);
    return id;
  }

  ThrongAgentState state_of(ThrongAgent agent) {
    ThrongAgentState state{.size = sizeof state};
    EXPECT_DONE(throng_agent_state(world, agent, &state, &error));
    return state;
  }

  /// Steps at 30 Hz, and gives the events of one kind.
  std::vector<ThrongEvent> run(int steps, ThrongEventKind kind = THRONG_EVENT_ARRIVED) {
    std::vector<ThrongEvent> found;
    for (int step = 0; step < steps; ++step) {
      EXPECT_DONE(throng_world_step(world, 1.0F / 30, &error));
      size_t count = 0;
      const ThrongEvent* events = throng_world_events(world, &count);
      for (size_t index = 0; index < count; ++index) {
        if (events[index].kind == kind) found.push_back(events[index]);
      }
    }
    return found;
  }

  ThrongError error{};
  ThrongWorld* world = nullptr;
};

}  // namespace throng::test
