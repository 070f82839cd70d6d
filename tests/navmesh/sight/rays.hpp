// Levels and rays on which sight is tested and timed, and Embree to compare it with.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#ifdef THRONG_EMBREE
#include <embree3/rtcore.h>
#endif

#include <atomic>
#include <cstdlib>

#include "base/random.hpp"
#include "mesh/navmesh_data.hpp"
#include "sight/level_sight.hpp"
#include "tests/navmesh/levels/generator.hpp"
#include "throng/nav_query.hpp"

#ifdef THRONG_HAS_IMPORT
#include "throng/import.hpp"
#endif

namespace throng::test {

struct SightLevel {
  std::string name;
  Geometry geometry;
  NavMesh mesh;
};

/// Some generated levels, and those of the outside test data if there is any.
inline std::vector<SightLevel> sight_levels(std::uint64_t generated, BakeDef def) {
  std::vector<SightLevel> levels;
  def.level_sight = true;
  const auto add = [&](const std::string& name, const Geometry& geometry) {
    if (const Result<NavMesh> mesh = NavMesh::bake(geometry, def)) levels.push_back({name, geometry, *mesh});
  };
  for (std::uint64_t seed = 1; seed <= generated; ++seed)
    add("generated-" + std::to_string(seed), generate_level(seed).geometry);
#ifdef THRONG_HAS_IMPORT
  const char* folder = std::getenv("THRONG_TEST_DATA");
  if (folder == nullptr) return levels;
  for (const char* name : {"dive_level.glb", "dungeon.obj", "nav_test.obj", "navcat_dungeon.gltf",
                           "threepf_tower-big.glb", "undulating.obj"}) {
    if (const Result<Geometry> geometry = load_geometry((folder + std::string("/levels/") + name).c_str()))
      add(name, *geometry);
  }
#endif
  return levels;
}

/// From the eyes of someone on the ground to the middle of another, at most `range` apart.
inline std::vector<LevelRay> sight_rays(const NavMesh& mesh, std::size_t count, float range) {
  NavQuery query = *NavQuery::create(mesh);
  std::vector<LevelRay> rays;
  while (rays.size() < count) {
    const Vec3 from = *query.random_point(), to = *query.random_point();
    if (length(to - from) <= range) rays.push_back({from + Vec3{0, 1.62F, 0}, to + Vec3{0, 0.9F, 0}});
  }
  return rays;
}

#ifdef THRONG_EMBREE
class EmbreeScene {
 public:
  EmbreeScene(const Geometry& level, RTCSceneFlags flags, RTCBuildQuality quality) {
    rtcSetDeviceMemoryMonitorFunction(
        device_,
        [](void* total, ssize_t change, bool /*after*/) {
          *static_cast<std::atomic<ssize_t>*>(total) += change;
          return true;
        },
        &bytes_);
    rtcSetSceneFlags(scene_, flags);
    rtcSetSceneBuildQuality(scene_, quality);
    vertices_ = level.vertices;
    vertices_.emplace_back();  // It reads 16 bytes at a time.
    for (std::size_t index = 0; index < level.indices.size(); ++index) {
      if (level.see_through.empty() || level.see_through[index / 3] == 0)
        indices_.push_back(level.indices[index]);
    }
    indices_.reserve(indices_.size() + 1);
    RTCGeometry mesh = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices_.data(), 0,
                               sizeof(Vec3), level.vertices.size());
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices_.data(), 0,
                               3 * sizeof(std::uint32_t), indices_.size() / 3);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene_, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene_);
    rtcInitIntersectContext(&context_);
  }
  EmbreeScene(const EmbreeScene&) = delete;
  EmbreeScene& operator=(const EmbreeScene&) = delete;
  ~EmbreeScene() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  bool is_clear(const LevelRay& line) {
    const Vec3 step = line.to - line.from;
    RTCRay ray = {line.from.x, line.from.y, line.from.z, 0, step.x, step.y, step.z, 0, 1, ~0U, 0, 0};
    rtcOccluded1(scene_, &context_, &ray);
    return ray.tfar >= 0;
  }
  /// Without the vertices and indices.
  std::size_t bytes() const { return static_cast<std::size_t>(bytes_); }

 private:
  std::atomic<ssize_t> bytes_ = 0;
  RTCDevice device_ = rtcNewDevice("threads=1");
  RTCScene scene_ = rtcNewScene(device_);
  RTCIntersectContext context_{};
  std::vector<Vec3> vertices_;
  std::vector<std::uint32_t> indices_;
};
#endif

}  // namespace throng::test
