// What compiled programs rely on. A struct with `size` may gain a line here, for a field that starts at or
// beyond its old size; nothing that is here may change, but for that size.
#include <gtest/gtest.h>

#include "throng/authoring.h"
#include "throng/import.h"
#include "throng/kernel.h"
#include "throng/nav_chunk.h"

namespace {

#define EXPECT_LAYOUT(Struct, last_field, offset, size) \
  EXPECT_EQ(std::pair(offsetof(Struct, last_field), sizeof(Struct)), std::pair(size_t{offset}, size_t{size}))

TEST(CLayout, StructsKeepTheirFieldsInPlace) {
  if (sizeof(void*) != 8) GTEST_SKIP();
  EXPECT_LAYOUT(ThrongCompileDef, main_tree, 16, 40);
  EXPECT_LAYOUT(ThrongCompileDef, user, 32, 40);
  EXPECT_LAYOUT(ThrongError, message, 1, 768);
  EXPECT_LAYOUT(ThrongVec3, z, 8, 12);
  EXPECT_LAYOUT(ThrongAgent, generation, 4, 8);
  EXPECT_LAYOUT(ThrongAllocator, deallocate, 24, 32);
  EXPECT_LAYOUT(ThrongScheduler, run, 16, 24);
  EXPECT_LAYOUT(ThrongValue, as, 4, 16);
  EXPECT_LAYOUT(ThrongPort, description, 32, 40);
  EXPECT_LAYOUT(ThrongLeafDef, user, 56, 72);
  EXPECT_LAYOUT(ThrongLeafDef, finds_positions, 69, 72);
  EXPECT_LAYOUT(ThrongSenseProfile, aim_error_degrees, 68, 96);
  EXPECT_LAYOUT(ThrongSenseProfile, muffled_confidence, 92, 96);
  EXPECT_LAYOUT(ThrongStimulus, generation, 4, 8);
  EXPECT_LAYOUT(ThrongStimulusDef, follows_source, 39, 40);
  EXPECT_LAYOUT(ThrongKnownThing, felt, 40, 52);
  EXPECT_LAYOUT(ThrongKnownThing, awareness, 44, 52);
  EXPECT_LAYOUT(ThrongSightReport, blocker, 53, 56);
  EXPECT_LAYOUT(ThrongSightRay, target, 32, 40);
  EXPECT_LAYOUT(ThrongWorldDef, allocator, 56, 64);
  EXPECT_LAYOUT(ThrongBody, mover, 36, 40);
  EXPECT_LAYOUT(ThrongAgentDef, body, 40, 48);
  EXPECT_LAYOUT(ThrongAgentState, tier, 67, 68);
  EXPECT_LAYOUT(ThrongMoveOptions, accept_nearest, 12, 20);
  EXPECT_LAYOUT(ThrongMoveOptions, hold, 16, 20);
  EXPECT_LAYOUT(ThrongHoldup, kind, 32, 36);
  EXPECT_LAYOUT(ThrongTier, avoid_every, 16, 20);
  EXPECT_LAYOUT(ThrongEvent, value, 28, 32);
  EXPECT_LAYOUT(ThrongGeometry, areas, 32, 72);
  EXPECT_LAYOUT(ThrongGeometry, two_sided, 40, 72);
  EXPECT_LAYOUT(ThrongGeometry, occluder_count, 64, 72);
  EXPECT_LAYOUT(ThrongBakeDef, user, 56, 72);
  EXPECT_LAYOUT(ThrongBakeDef, level_sight, 64, 72);
  EXPECT_LAYOUT(ThrongMeshPart, point, 8, 20);
  EXPECT_LAYOUT(ThrongMeshGap, cause, 32, 36);
  EXPECT_LAYOUT(ThrongNavigationDef, max_links, 36, 48);
  EXPECT_LAYOUT(ThrongNavigationDef, ignore_level_sight, 40, 48);
  EXPECT_LAYOUT(ThrongNavigationDef, chunk_history, 44, 48);
  EXPECT_LAYOUT(ThrongBounds, high, 12, 24);
  EXPECT_LAYOUT(ThrongChunkName, region, 12, 40);
  EXPECT_LAYOUT(ThrongFilter, costs, 16, 280);
  EXPECT_LAYOUT(ThrongFilter, exclude_flags, 274, 280);
  EXPECT_LAYOUT(ThrongObstacle, generation, 4, 8);
  EXPECT_LAYOUT(ThrongObstacleDef, corner_count, 48, 64);
  EXPECT_LAYOUT(ThrongObstacleDef, see_through, 56, 64);
  EXPECT_LAYOUT(ThrongLink, generation, 4, 8);
  EXPECT_LAYOUT(ThrongLinkDef, max_radius, 40, 48);
  EXPECT_LAYOUT(ThrongLinkDef, flags, 44, 48);
  EXPECT_LAYOUT(ThrongPath, link_count, 40, 48);
  EXPECT_LAYOUT(ThrongRayHit, normal, 20, 32);
  EXPECT_LAYOUT(ThrongWanderDef, away, 16, 28);
  EXPECT_LAYOUT(ThrongStateChange, behavior, 20, 24);
  EXPECT_LAYOUT(ThrongCallAgent, stands_still, 31, 32);
  EXPECT_LAYOUT(ThrongAgentQuery, except, 44, 52);
  EXPECT_LAYOUT(ThrongNearestQuery, nearest, 24, 36);
  EXPECT_LAYOUT(ThrongRayQuery, normal, 44, 56);
  EXPECT_LAYOUT(ThrongSightQuery, answer, 36, 40);
  EXPECT_LAYOUT(ThrongReachQuery, answer, 28, 32);
  EXPECT_LAYOUT(ThrongPathQuery, cost, 52, 56);
  EXPECT_LAYOUT(ThrongRandomPointQuery, point, 48, 60);
  EXPECT_LAYOUT(ThrongPositionQuery, reserve, 144, 148);
  EXPECT_LAYOUT(ThrongScoredPoint, verdict, 16, 20);
}

TEST(CLayout, EnumerationsKeepTheirValues) {
  EXPECT_EQ(THRONG_MISMATCH, 9);
  EXPECT_EQ(THRONG_TYPE_POINTS, 6);
  EXPECT_EQ(THRONG_PORT_IN_OUT, 2);
  EXPECT_EQ(THRONG_LEAF_HOST_ACTION, 3);
  EXPECT_EQ(THRONG_ISA_NEON, 4);
  EXPECT_EQ(THRONG_MOVER_HOST, 2);
  EXPECT_EQ(THRONG_AGENT_MOVED_BY_HOST, 14);
  EXPECT_EQ(THRONG_ROUTE_UNREACHABLE, 4);
  EXPECT_EQ(THRONG_HOLDUP_LINK, 4);
  EXPECT_EQ(THRONG_AGENT_DORMANT, 16);
  EXPECT_EQ(THRONG_ROUTE_UNLOADED, 5);
  EXPECT_EQ(THRONG_HOLDUP_UNLOADED, 5);
  EXPECT_EQ(THRONG_EVENT_WOKE, 18);
  EXPECT_EQ(THRONG_TIER_BY_DISTANCE, 255);
  EXPECT_EQ(THRONG_COLUMN_ROUTE, 9);
  EXPECT_EQ(THRONG_EVENT_EMITTED, 13);
  EXPECT_EQ(THRONG_EVENT_TRAPPED, 15);
  EXPECT_EQ(THRONG_EVENT_TOLD, 16);
  EXPECT_EQ(THRONG_SIGHT_NOT_NOTICED, 9);
  EXPECT_EQ(THRONG_BLOCKER_HOST, 4);
  EXPECT_EQ(THRONG_BEHAVIOR_CHANGED, 2);
  EXPECT_EQ(THRONG_UP_Z, 1);
  EXPECT_EQ(THRONG_WINDING_EITHER, 2);
  EXPECT_EQ(THRONG_GAP_CEILING_TOO_LOW, 3);
  EXPECT_EQ(THRONG_OBSTACLE_PRISM, 2);
  EXPECT_EQ(THRONG_WANDER_BREADTH_FIRST, 4);
}

TEST(CLayout, TheLibraryHasTheVersionOfItsHeader) {
  EXPECT_EQ(throng_version(), std::to_string(THRONG_VERSION_MAJOR) + "." +
                                  std::to_string(THRONG_VERSION_MINOR) + "." +
                                  std::to_string(THRONG_VERSION_PATCH));
}

}  // namespace
