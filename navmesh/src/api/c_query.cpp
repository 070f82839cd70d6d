// Paths, rays and random points.
#include "api/nav_objects.hpp"
#include "throng/nav_query.hpp"

struct ThrongQuery {
  throng::NavQuery query;
};

namespace throng::c {

static_assert(same_values({WanderMethod::circle, WanderMethod::anywhere, WanderMethod::random_path,
                           WanderMethod::within_cost, WanderMethod::breadth_first},
                          THRONG_WANDER_BREADTH_FIRST));

void pair_fields(Copier& copy, ThrongWanderDef& fields, WanderDef& def) {
  copy.choice("method", fields.method, def.method, WanderMethod::breadth_first);
  copy(fields.range, def.range);
  copy(fields.spread, def.spread);
  copy(fields.away, def.away);
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

ThrongStatus throng_query_create(const ThrongNavMesh* mesh, const ThrongFilter* filter, ThrongQuery** query,
                                 ThrongError* error) {
  return guarded(error, THRONG_NEEDS(mesh, query), [&] {
    AreaFilter wanted;
    THRONG_TRY(read_sized("ThrongFilter", filter, wanted));
    return give_boxed(NavQuery::create(mesh->mesh, wanted), query);
  });
}

ThrongStatus throng_query_create_in_world(const ThrongWorld* world, float radius, uint8_t filter,
                                          ThrongQuery** query, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, query), [&] {
    return give_boxed(NavQuery::create(native(world), radius, AreaFilterId{filter}), query);
  });
}

ThrongStatus throng_query_create_for_body(const ThrongWorld* world, const ThrongBody* body, uint8_t filter,
                                          ThrongQuery** query, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, query), [&] {
    Body wanted;
    THRONG_TRY(read_sized("ThrongBody", body, wanted));
    return give_boxed(NavQuery::create_for(native(world), wanted, AreaFilterId{filter}), query);
  });
}

void throng_query_destroy(ThrongQuery* query) { delete query; }

ThrongStatus throng_query_path(ThrongQuery* query, ThrongVec3 from, ThrongVec3 to, bool accept_nearest,
                               ThrongPath* path, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(query, path), [&] {
    const Result<Path> found = query->query.path(from_c(from), from_c(to), accept_nearest);
    THRONG_TRY(found.status());
    const ThrongPath whole{.status = static_cast<ThrongRouteStatus>(found->status),
                           .length = found->length,
                           .cost = found->cost,
                           .corners = to_c(found->corners),
                           .corner_count = found->corners.size(),
                           .links = found->links.data(),
                           .link_count = found->links.size()};
    return write_sized("ThrongPath", whole, path);
  });
}

ThrongStatus throng_query_nearest(const ThrongQuery* query, ThrongVec3 point, float within,
                                  ThrongVec3* nearest, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(query, nearest),
                 [&] { return give(query->query.nearest(from_c(point), within), nearest); });
}

ThrongStatus throng_query_ray(const ThrongQuery* query, ThrongVec3 from, ThrongVec3 to, ThrongRayHit* hit,
                              ThrongError* error) {
  return guarded(error, THRONG_NEEDS(query, hit), [&] {
    const Result<RayHit> found = query->query.ray(from_c(from), from_c(to));
    THRONG_TRY(found.status());
    const ThrongRayHit whole{
        .blocked = found->blocked, .point = to_c(found->point), .normal = to_c(found->normal)};
    return write_sized("ThrongRayHit", whole, hit);
  });
}

ThrongStatus throng_query_reachable(const ThrongQuery* query, ThrongVec3 from, ThrongVec3 to, bool* reachable,
                                    ThrongError* error) {
  return guarded(error, THRONG_NEEDS(query, reachable),
                 [&] { return give(query->query.reachable(from_c(from), from_c(to)), reachable); });
}

void throng_wander_def_init(ThrongWanderDef* def, size_t size) { init_sized<WanderDef>(def, size); }

ThrongStatus throng_query_set_congestion_weight(ThrongQuery* query, float weight, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(query), [&] { return query->query.set_congestion_weight(weight); });
}

void throng_query_seed(ThrongQuery* query, uint64_t seed) {
  if (query != nullptr) query->query.seed(seed);
}

ThrongStatus throng_query_wander(ThrongQuery* query, ThrongVec3 from, const ThrongWanderDef* def,
                                 ThrongVec3* out, size_t capacity, size_t* count, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(query, out, count), [&] {
    WanderDef wanted;
    THRONG_TRY(read_sized("ThrongWanderDef", def, wanted));
    return give(query->query.wander(from_c(from), wanted, from_c(out, capacity)), count);
  });
}
