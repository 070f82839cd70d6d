// Baking, loading and saving meshes.
#include "api/nav_objects.hpp"

namespace throng::c {

static_assert(same_values({UpAxis::y, UpAxis::z}, THRONG_UP_Z));
static_assert(same_values({Winding::counter_clockwise, Winding::clockwise, Winding::either},
                          THRONG_WINDING_EITHER));

void pair_fields(Copier& copy, ThrongBakeDef& fields, BakeDef& def) {
  copy(fields.radius, def.radius);
  copy(fields.height, def.height);
  copy(fields.climb, def.climb);
  copy(fields.slope, def.slope);
  copy(fields.cell, def.cell);
  copy(fields.tile_size, def.tile_size);
  copy(fields.scale, def.scale);
  copy.choice("up", fields.up, def.up, UpAxis::z);
  copy.choice("winding", fields.winding, def.winding, Winding::either);
  copy(fields.level_sight, def.level_sight);
}

void pair_fields(Copier& copy, ThrongAreaVolume& fields, AreaVolume& volume) {
  copy(fields.bottom, volume.bottom);
  copy(fields.top, volume.top);
  copy(fields.area, volume.area);
}

Status BakeDraft::read(const ThrongBakeDef* given) {
  ThrongBakeDef fields;
  THRONG_TRY(read_sized("ThrongBakeDef", given, def, fields));
  THRONG_TRY(scheduler.adopt(fields.scheduler));
  def.scheduler = scheduler.get();
  if (fields.progress != nullptr) {
    def.progress = [tell = fields.progress, user = fields.user](std::uint32_t done, std::uint32_t total) {
      tell(user, done, total);
    };
  }
  return {};
}

Result<Geometry> read_geometry(const ThrongGeometry* given) {
  Zeros defaults;
  ThrongGeometry fields;
  THRONG_TRY(read_sized("ThrongGeometry", given, defaults, fields));
  THRONG_TRY(check_array("ThrongGeometry.vertices", fields.vertices, fields.vertex_count));
  THRONG_TRY(check_array("ThrongGeometry.indices", fields.indices, fields.triangle_count));
  THRONG_TRY(check_array("ThrongGeometry.occluders", fields.occluders, fields.occluder_count));
  THRONG_TRY(check_array("ThrongGeometry.volumes", fields.volumes, fields.volume_count));
  const std::size_t stride = fields.vertex_stride != 0 ? fields.vertex_stride : sizeof(Vec3);
  if (stride < sizeof(Vec3)) {
    return Status::error(StatusCode::invalid_argument,
                         "vertex_stride is %u; a vertex takes at least 12 bytes", fields.vertex_stride);
  }
  const std::size_t triangles = fields.triangle_count;
  if (std::max(triangles, fields.occluder_count) > kMaxTriangles || fields.vertex_count > 3 * kMaxTriangles) {
    return Status::error(StatusCode::capacity,
                         "a level has at most %u triangles, and three vertices for each",
                         static_cast<unsigned>(kMaxTriangles));
  }

  Geometry geometry;
  geometry.vertices.resize(fields.vertex_count);
  for (std::size_t index = 0; index < fields.vertex_count; ++index) {
    std::memcpy(static_cast<void*>(&geometry.vertices[index]),
                static_cast<const std::byte*>(fields.vertices) + index * stride, sizeof(Vec3));
  }
  geometry.indices.assign(fields.indices, fields.indices + 3 * triangles);
  if (fields.areas != nullptr) geometry.areas.assign(fields.areas, fields.areas + triangles);
  if (fields.two_sided != nullptr) geometry.two_sided.assign(fields.two_sided, fields.two_sided + triangles);
  if (fields.see_through != nullptr)
    geometry.see_through.assign(fields.see_through, fields.see_through + triangles);
  const std::span<const Vec3> occluders = from_c(fields.occluders, 3 * fields.occluder_count);
  geometry.occluders.assign(occluders.begin(), occluders.end());
  for (std::size_t index = 0; index < fields.volume_count; ++index) {
    AreaVolume& volume = geometry.volumes.emplace_back();
    ThrongAreaVolume prism;
    THRONG_TRY(read_element("ThrongAreaVolume", fields.volumes, index, volume, prism));
    THRONG_TRY(check_array("ThrongAreaVolume.outline", prism.outline, prism.corner_count));
    const std::span<const Vec3> outline = from_c(prism.outline, prism.corner_count);
    volume.outline.assign(outline.begin(), outline.end());
  }
  return geometry;
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

void throng_area_volume_init(ThrongAreaVolume* volume, size_t size) { init_sized<AreaVolume>(volume, size); }
void throng_geometry_init(ThrongGeometry* geometry, size_t size) { init_sized<Zeros>(geometry, size); }
void throng_bake_def_init(ThrongBakeDef* def, size_t size) { init_sized<BakeDef>(def, size); }

ThrongStatus throng_navmesh_bake(const ThrongGeometry* geometry, const ThrongBakeDef* def,
                                 ThrongNavMesh** mesh, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(geometry, mesh), [&] {
    BakeDraft draft;
    THRONG_TRY(draft.read(def));
    const Result<Geometry> level = read_geometry(geometry);
    return level ? give_boxed(NavMesh::bake(*level, draft.def), mesh) : level.status();
  });
}

ThrongStatus throng_navmesh_load(const char* path, const ThrongScheduler* scheduler, ThrongNavMesh** mesh,
                                 ThrongError* error) {
  return guarded(error, THRONG_NEEDS(path, mesh), [&] {
    HostScheduler host;
    THRONG_TRY(host.adopt(scheduler));
    return give_boxed(NavMesh::load(path, host.get()), mesh);
  });
}

ThrongStatus throng_navmesh_from_bytes(const void* bytes, size_t size, const ThrongScheduler* scheduler,
                                       ThrongNavMesh** mesh, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(bytes, mesh), [&] {
    HostScheduler host;
    THRONG_TRY(host.adopt(scheduler));
    return give_boxed(NavMesh::from_bytes(bytes_at(bytes, size), host.get()), mesh);
  });
}

ThrongStatus throng_navmesh_save(const ThrongNavMesh* mesh, const char* path, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(mesh, path), [&] { return mesh->mesh.save(path); });
}

ThrongStatus throng_navmesh_to_bytes(const ThrongNavMesh* mesh, ThrongBuffer** bytes, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(mesh, bytes),
                 [&] { return give_boxed(Result(mesh->mesh.to_bytes()), bytes); });
}

uint64_t throng_navmesh_hash(const ThrongNavMesh* mesh) { return mesh != nullptr ? mesh->mesh.hash() : 0; }
void throng_navmesh_destroy(ThrongNavMesh* mesh) { delete mesh; }
