// Orders and searches for many agents in one call, for languages in which a call into C is dear.
#pragma once

#include "throng/c/leaf_queries.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each does to agents[i] what the call for one agent does, in order. One that fails does not stop the others:
// the call then reports the first such agent. `results` may be null; it gets each agent's own status.

/// `options` may be null.
ThrongStatus throng_agents_move_to(ThrongWorld* world, const ThrongAgent* agents, const ThrongVec3* goals,
                                   size_t count, const ThrongMoveOptions* options, ThrongStatus* results,
                                   ThrongError* error);
ThrongStatus throng_agents_steer(ThrongWorld* world, const ThrongAgent* agents, const ThrongVec3* velocities,
                                 size_t count, ThrongStatus* results, ThrongError* error);
ThrongStatus throng_agents_stop(ThrongWorld* world, const ThrongAgent* agents, size_t count,
                                ThrongStatus* results, ThrongError* error);
ThrongStatus throng_agents_write_positions(ThrongWorld* world, const ThrongAgent* agents,
                                           const ThrongVec3* positions, size_t count, ThrongStatus* results,
                                           ThrongError* error);

// Searches; see Senses::find_all. `found` has `room` agents for each query, so the answer to query i starts
// at found[i * room]. All queries have one `size`.

/// counts[i] is how many agents match, which may be more than `room`.
ThrongStatus throng_world_find_all(ThrongWorld* world, const ThrongAgentQuery* queries, size_t count,
                                   ThrongAgent* found, uint32_t room, uint32_t* counts, ThrongError* error);
/// The nearest first. `room` is 1 to 64, and counts[i] is how many were written.
ThrongStatus throng_world_find_nearest(ThrongWorld* world, const ThrongAgentQuery* queries, size_t count,
                                       ThrongAgent* found, uint32_t room, uint32_t* counts,
                                       ThrongError* error);

#ifdef __cplusplus
}
#endif
