// The opaque types of the navmesh's C API, and the conversions that its sources share.
#pragma once

#include "c_boundary/objects.hpp"
#include "throng/navigation.hpp"
#include "throng/navmesh.h"

struct ThrongNavMesh {
  throng::NavMesh mesh;
};

namespace throng::c {

/// A ThrongBakeDef in C++. `def` points to `scheduler`.
struct BakeDraft {
  Status read(const ThrongBakeDef* given);

  HostScheduler scheduler;
  BakeDef def;
};

Result<Geometry> read_geometry(const ThrongGeometry* given);

template <typename Host>
auto* navigation_of(Host* world) {
  return world != nullptr ? navigation(native(world)) : nullptr;
}

/// As `guarded`, with the world's Navigation as the body's argument.
template <typename Host, typename Body>
ThrongStatus on_mesh(Host* world, ThrongError* error, const Status& arguments, Body body) {
  return guarded(error, arguments, [&] {
    auto* found = navigation_of(world);
    return found != nullptr ? body(*found)
                            : Status::error(StatusCode::unsupported, "the world has no navmesh");
  });
}

void pair_fields(Copier& copy, ThrongFilter& fields, AreaFilter& filter);
void pair_fields(Copier& copy, ThrongLinkDef& fields, LinkDef& def);
Status read_obstacle(const ThrongObstacleDef* given, ObstacleDef& def);

template <>
inline bool ends_inside_a_field<ThrongFilter>(std::size_t size) {
  if (size >= offsetof(ThrongFilter, include_flags))
    return size % 2 != 0 &&
           size < offsetof(ThrongFilter, exclude_flags) + sizeof(ThrongFilter::exclude_flags);
  return size > offsetof(ThrongFilter, allowed) && size != offsetof(ThrongFilter, costs);
}

}  // namespace throng::c
