// The conventions of the C API: pointers, sized structs, exceptions, and the host's allocator.
#include <cstring>
#include <map>
#include <new>

#include "tests/c_api/fixture.hpp"
#include "tests/c_api/guard_leaves.h"
#include "throng/import.h"

namespace throng::test {
namespace {

/// Calls `function` with zero for every argument but the last.
template <typename... Arguments>
ThrongStatus call_with_zeros(ThrongStatus (*function)(Arguments...), ThrongError* error) {
  const auto argument = [error]<typename T>(T zero) {
    if constexpr (std::is_same_v<T, ThrongError*>)
      return error;
    else
      return zero;
  };
  return function(argument(Arguments{})...);
}

template <typename... Functions>
void expect_nulls_refused(Functions... functions) {
  int place = 0;
  const auto check = [&place](auto function) {
    ThrongError error{};
    EXPECT_EQ(call_with_zeros(function, &error), THRONG_INVALID_ARGUMENT) << "function " << ++place;
    EXPECT_NE(std::strstr(error.message, " is null"), nullptr) << error.message;
    EXPECT_EQ(call_with_zeros(function, nullptr), THRONG_INVALID_ARGUMENT);
  };
  (check(functions), ...);
}

template <typename Answer, typename... Arguments>
bool answers_zero(Answer (*function)(Arguments...)) {
  if constexpr (std::is_void_v<Answer>) {
    function(Arguments{}...);
    return true;
  } else {
    return !function(Arguments{}...);
  }
}

TEST_F(CApi, EveryCallThatCanFailRefusesNull) {
  expect_nulls_refused(
      throng_world_create, throng_world_step, throng_world_counter, throng_world_milliseconds,
      throng_world_read, throng_world_take_rollback, throng_world_restore_rollback, throng_world_save,
      throng_world_load, throng_agent_add, throng_agent_remove, throng_agent_body, throng_agent_set_body,
      throng_agent_set_faction, throng_agent_state, throng_agent_move_to, throng_agent_steer,
      throng_agent_stop, throng_agent_face, throng_agent_teleport, throng_agent_write_position,
      throng_sense_profile_add, throng_agent_set_senses, throng_stimulus_emit, throng_stimulus_move,
      throng_stimulus_remove, throng_agent_aim, throng_world_set_sight_test, throng_behavior_from_bytes,
      throng_behavior_to_bytes, throng_world_add_behavior, throng_world_replace_behavior,
      throng_agent_set_behavior, throng_agent_post, throng_blackboard_declare, throng_blackboard_set,
      throng_blackboard_get, throng_blackboard_column, throng_blackboard_set_points, throng_action_input,
      throng_action_set_output, throng_action_finish, throng_world_add_leaf, throng_catalog_create,
      throng_catalog_add_leaf, throng_catalog_declare, throng_catalog_define, throng_behavior_compile,
      throng_behavior_load, throng_navmesh_bake, throng_navmesh_load, throng_navmesh_from_bytes,
      throng_navmesh_save, throng_navmesh_to_bytes, throng_navmesh_import, throng_world_create_on_meshes,
      throng_filter_add, throng_filter_set, throng_agent_set_filter, throng_area_set_open,
      throng_obstacle_add, throng_obstacle_move, throng_obstacle_remove, throng_link_add, throng_link_remove,
      throng_agent_crossing, throng_agent_finish_link, throng_query_create, throng_query_create_in_world,
      throng_query_path, throng_query_nearest, throng_query_ray, throng_query_reachable, throng_query_wander);

  const ThrongAgentDef def = defaults(throng_agent_def_init);
  ThrongAgent agent{};
  EXPECT_TRUE(refused(throng_agent_add(world, nullptr, &agent, &error), THRONG_INVALID_ARGUMENT,
                      "throng_agent_add: def is null"));
  EXPECT_TRUE(refused(throng_agent_add(world, &def, nullptr, &error), THRONG_INVALID_ARGUMENT,
                      "throng_agent_add: agent is null"));
  EXPECT_EQ(throng_world_agent_count(world), 0U);
}

TEST_F(CApi, CallsThatCannotFailAnswerNullWithZero) {
  const auto all = [](auto... functions) { return (answers_zero(functions) && ...); };
  EXPECT_TRUE(all(throng_name, throng_buffer_data, throng_buffer_size, throng_buffer_destroy,
                  throng_world_destroy, throng_world_tick, throng_world_time, throng_world_agent_count,
                  throng_world_state_hash, throng_world_slot_count, throng_world_events,
                  throng_world_rollback_size, throng_agent_exists, throng_agent_knowledge,
                  throng_agent_machine_state, throng_agent_corners, throng_world_pending_tiles,
                  throng_navmesh_hash, throng_navmesh_destroy, throng_behavior_destroy,
                  throng_catalog_destroy, throng_query_destroy, throng_query_seed, throng_body_init));
  EXPECT_TRUE(all(throng_call_count, throng_call_starting, throng_call_finish, throng_call_has,
                  throng_call_points, throng_call_set, throng_call_state, throng_call_set_state,
                  throng_call_read, throng_call_move_to, throng_call_steer, throng_call_face,
                  throng_call_stop, throng_call_owns_movement, throng_call_emit, throng_call_random,
                  throng_call_time, throng_call_dt, throng_call_worker));
}

TEST_F(CApi, AnOlderStructTakesDefaultsAndIsNotOverrun) {
  constexpr size_t kOldSize = offsetof(ThrongBody, speed);
  ThrongBody old;
  std::memset(&old, 0xFF, sizeof old);
  throng_body_init(&old, kOldSize);
  EXPECT_EQ(old.size, kOldSize);
  EXPECT_EQ(old.height, 1.8F);
  EXPECT_EQ(old.mover, 0xFF);

  const ThrongAgent agent = add_agent({});
  old.radius = 0.5F;
  ASSERT_DONE(throng_agent_set_body(world, agent, &old, &error));
  ThrongBody whole{.size = sizeof whole};
  ASSERT_DONE(throng_agent_body(world, agent, &whole, &error));
  EXPECT_EQ(whole.radius, 0.5F);
  EXPECT_EQ(whole.speed, 1.4F);

  old.radius = 0;
  ASSERT_DONE(throng_agent_body(world, agent, &old, &error));
  EXPECT_EQ(old.size, kOldSize);
  EXPECT_EQ(old.radius, 0.5F);
  EXPECT_EQ(old.mover, 0xFF);
}

TEST_F(CApi, BadSizesAndChoicesAreRefusedByName) {
  const ThrongAgent agent = add_agent({});
  ThrongBody body{};
  const auto set = [&] { return throng_agent_set_body(world, agent, &body, &error); };
  EXPECT_TRUE(refused(set(), THRONG_INVALID_ARGUMENT, "ThrongBody.size is 0"));
  EXPECT_TRUE(refused(throng_agent_body(world, agent, &body, &error), THRONG_INVALID_ARGUMENT, "size is 0"));
  body.size = 7;
  EXPECT_TRUE(refused(set(), THRONG_INVALID_ARGUMENT, "ThrongBody.size is 7"));
  body.size = sizeof body + 4;
  EXPECT_TRUE(refused(set(), THRONG_UNSUPPORTED, "the header is newer"));
  body = defaults(throng_body_init);
  body.mover = 3;
  EXPECT_TRUE(refused(set(), THRONG_INVALID_ARGUMENT, "ThrongBody: mover is 3"));
  body = defaults(throng_body_init);
  body.radius = -1;
  EXPECT_TRUE(refused(set(), THRONG_INVALID_ARGUMENT, "radius"));

  body.radius = 1;
  EXPECT_DONE(set());
  EXPECT_EQ(error.status, THRONG_INVALID_ARGUMENT) << "a success leaves the error alone";
}

TEST_F(CApi, ASizeThatEndsInsideAFieldIsRefused) {
  const auto add_agent_of_size = [&](size_t size) {
    ThrongAgentDef def;
    std::memset(&def, 0xFF, sizeof def);
    throng_agent_def_init(&def, size);
    ThrongAgent agent;
    return throng_agent_add(world, &def, &agent, &error);
  };
  for (const size_t size : {offsetof(ThrongAgentDef, body) + 4, offsetof(ThrongAgentDef, facing) + 8})
    EXPECT_TRUE(refused(add_agent_of_size(size), THRONG_INVALID_ARGUMENT, "ends inside a field"));
  EXPECT_DONE(add_agent_of_size(offsetof(ThrongAgentDef, facing)));
  EXPECT_DONE(add_agent_of_size(offsetof(ThrongAgentDef, body)));
}

TEST_F(CApi, TheCompilersWarningsReachTheHost) {
  std::string heard;
  ThrongCompileDef def = defaults(throng_compile_def_init);
  def.user = &heard;
  def.warn = [](void* user, const char* message) { *static_cast<std::string*>(user) += message; };
  ThrongBehavior* behavior = nullptr;
  ASSERT_DONE(
      throng_behavior_compile(document("<ScriptCondition code='alret'/>").c_str(), &def, &behavior, &error));
  throng_behavior_destroy(behavior);
  EXPECT_NE(heard.find("\"alret\" is read"), std::string::npos);
}

TEST_F(CApi, HalfMadeSchedulersAndAllocatorsAreRefused) {
  const ThrongScheduler scheduler = defaults(throng_scheduler_init);
  const ThrongAllocator allocator = defaults(throng_allocator_init);
  ThrongWorldDef def = defaults(throng_world_def_init);
  ThrongWorld* made = nullptr;
  def.scheduler = &scheduler;
  EXPECT_TRUE(refused(throng_world_create(&def, &made, &error), THRONG_INVALID_ARGUMENT, "needs run"));
  def.allocator = &allocator;
  EXPECT_TRUE(refused(throng_world_create(&def, &made, &error), THRONG_INVALID_ARGUMENT, "needs both"));
  EXPECT_EQ(made, nullptr);
}

/// Fails once it has given out `allowed` blocks, and checks that each comes back as it went.
struct Ledger {
  size_t allowed = 0;
  std::map<void*, std::pair<size_t, size_t>> blocks;

  ThrongAllocator allocator() {
    ThrongAllocator host = defaults(throng_allocator_init);
    host.user = this;
    host.allocate = [](void* user, size_t bytes, size_t alignment) -> void* {
      auto& ledger = *static_cast<Ledger*>(user);
      if (ledger.allowed == 0) return nullptr;
      --ledger.allowed;
      void* block = ::operator new (bytes, std::align_val_t{alignment});
      ledger.blocks[block] = {bytes, alignment};
      return block;
    };
    host.deallocate = [](void* user, void* block, size_t bytes, size_t alignment) {
      auto& ledger = *static_cast<Ledger*>(user);
      EXPECT_EQ(ledger.blocks[block], std::pair(bytes, alignment));
      ledger.blocks.erase(block);
      ::operator delete (block, std::align_val_t{alignment});
    };
    return host;
  }
};

TEST_F(CApi, AnAllocatorThatFailsAtAnyPointGivesAStatusAndGetsEverythingBack) {
  ThrongWorldDef def = defaults(throng_world_def_init);
  def.max_agents = 8;
  const ThrongLeafDef leaf = visit_last_leaf();
  size_t allowed = 0;
  for (ThrongStatus status = THRONG_OUT_OF_MEMORY; status != THRONG_OK; ++allowed) {
    ASSERT_EQ(status, THRONG_OUT_OF_MEMORY) << error.message;
    Ledger ledger{allowed};
    const ThrongAllocator allocator = ledger.allocator();
    def.allocator = &allocator;
    ThrongWorld* made = nullptr;
    status = throng_world_create(&def, &made, &error);
    if (status == THRONG_OK) status = throng_world_add_leaf(made, &leaf, &error);
    throng_world_destroy(made);
    ASSERT_TRUE(ledger.blocks.empty()) << "after " << allowed << " blocks";
  }
  EXPECT_GT(allowed, 3U);
}

TEST_F(CApi, AnExceptionBecomesAStatus) {
  ThrongAllocator allocator = defaults(throng_allocator_init);
  allocator.allocate = [](void*, size_t, size_t) -> void* { throw std::bad_alloc(); };
  allocator.deallocate = [](void*, void*, size_t, size_t) {};
  ThrongWorldDef def = defaults(throng_world_def_init);
  def.allocator = &allocator;
  ThrongWorld* made = nullptr;
  EXPECT_TRUE(refused(throng_world_create(&def, &made, &error), THRONG_OUT_OF_MEMORY, "the heap"));
}

TEST_F(CApi, AnExceptionInATaskDoesNotReachTheHostsThreads) {
  const ThrongScheduler scheduler = threaded_scheduler();
  ThrongWorldDef def = defaults(throng_world_def_init);
  def.scheduler = &scheduler;
  remake(def);
  ThrongLeafDef leaf = defaults(throng_leaf_def_init);
  leaf.name = "Wander";
  leaf.tick = [](ThrongCall*, void*) { throw std::runtime_error("from a leaf"); };
  ThrongCatalog* catalog = nullptr;
  ASSERT_DONE(throng_catalog_create(&catalog, &error));
  ASSERT_DONE(throng_catalog_add_leaf(catalog, &leaf, &error));
  ASSERT_DONE(throng_world_add_leaf(world, &leaf, &error));
  const uint16_t behavior = add_behavior("<Wander/>", catalog);
  throng_catalog_destroy(catalog);
  for (int index = 0; index < 1024; ++index) add_agent({static_cast<float>(index), 0, 0}, behavior);
  EXPECT_TRUE(refused(throng_world_step(world, 0.03F, &error), THRONG_UNSUPPORTED, "from a leaf"));
}

}  // namespace
}  // namespace throng::test
