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

void pair_fields(Copier& copy, ThrongFilter& fields, AreaFilter& filter);

template <>
inline bool ends_inside_a_field<ThrongFilter>(std::size_t size) {
  return size > offsetof(ThrongFilter, allowed) && size != offsetof(ThrongFilter, costs) &&
         size < sizeof(ThrongFilter);
}

}  // namespace throng::c
