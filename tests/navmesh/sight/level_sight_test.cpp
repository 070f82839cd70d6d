// Sight against the level's triangles and obstacles.

#include <cstring>

#include "base/stream.hpp"
#include "sight/sight_tile.hpp"
#include "tests/navmesh/sight/rays.hpp"
#include "tests/support/checks.hpp"
#include "throng/navigation.hpp"

namespace throng::test {
namespace {

void add_quad(Geometry& level, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const auto first = static_cast<std::uint32_t>(level.vertices.size());
  level.vertices.insert(level.vertices.end(), {a, b, c, d});
  level.indices.insert(level.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
}

void add_box(Geometry& level, Vec3 low, Vec3 high) {
  const Vec3 top[] = {{low.x, high.y, low.z}, {low.x, high.y, high.z}, high, {high.x, high.y, low.z}};
  add_quad(level, top[0], top[1], top[2], top[3]);
  for (int k = 0; k < 4; ++k) {
    const Vec3 a = top[k], b = top[(k + 1) % 4];
    add_quad(level, b, a, {a.x, low.y, a.z}, {b.x, low.y, b.z});
  }
}

Geometry field(float half = 10) {
  Geometry level;
  add_quad(level, {-half, 0, -half}, {-half, 0, half}, {half, 0, half}, {half, 0, -half});
  return level;
}

Geometry field_with(Vec3 low, Vec3 high) {
  Geometry level = field();
  add_box(level, low, high);
  return level;
}

NavMesh bake(const Geometry& level, float tile_size = 4) {
  return must(NavMesh::bake(level, {.cell = 0.25F, .tile_size = tile_size, .level_sight = true}));
}

std::vector<std::uint8_t> cast(const NavMesh& mesh, std::span<const LevelRay> rays, Isa isa = Isa::scalar) {
  std::vector<std::uint8_t> clear(rays.size(), 7);
  test_level_rays(data_of(mesh).mesh, nullptr, isa, rays, clear);
  return clear;
}

/// Möller and Trumbore 1997, for every triangle and in doubles.
bool is_plainly_clear(const Geometry& level, const LevelRay& ray) {
  using Point = std::array<double, 3>;
  const auto between = [](Vec3 a, Vec3 b) {
    return Point{double{b.x} - a.x, double{b.y} - a.y, double{b.z} - a.z};
  };
  const auto volume = [](const Point& a, const Point& b, const Point& c) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
  };
  const Point back = between(ray.to, ray.from);
  for (std::size_t first = 0; first < level.indices.size(); first += 3) {
    if (!level.see_through.empty() && level.see_through[first / 3] != 0) continue;
    const auto from_a = [&](Vec3 point) { return between(level.vertices[level.indices[first]], point); };
    const Point b = from_a(level.vertices[level.indices[first + 1]]),
                c = from_a(level.vertices[level.indices[first + 2]]), start = from_a(ray.from);
    const double whole = volume(back, b, c), t = volume(start, b, c) / whole;
    if (!(t > 0 && t < 1)) continue;
    const double u = volume(back, start, c) / whole, v = volume(back, b, start) / whole;
    if (u >= 0 && v >= 0 && u + v <= 1) return false;
  }
  return true;
}

/// Whether the oracle gives `answer` for the ray, or for one a millimetre from it.
template <typename Oracle>
bool agrees(const Oracle& is_clear, const LevelRay& ray, bool answer, int& grazing) {
  if (is_clear(ray) == answer) return true;
  ++grazing;
  return std::ranges::any_of(std::array{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}, [&](Vec3 axis) {
    const Vec3 shift = axis * 1e-3F;
    return is_clear({ray.from + shift, ray.to + shift}) == answer ||
           is_clear({ray.from - shift, ray.to - shift}) == answer;
  });
}

/// Those of people on the ground, and others anywhere in and round the level; some run along the axes.
std::vector<LevelRay> mixed_rays(const SightLevel& level, std::size_t count) {
  std::vector<LevelRay> rays = sight_rays(level.mesh, count / 2, 30);
  const auto [low, high] = bounds_around(level.geometry.vertices);
  Random random(7);
  const auto point = [&, low = low, high = high] {
    return Vec3{random.uniform(low.x - 5, high.x + 5), random.uniform(low.y - 1, high.y + 1),
                random.uniform(low.z - 5, high.z + 5)};
  };
  while (rays.size() < count) {
    const Vec3 from = point(), to = point();
    const auto end = [&](float start, float other) { return random.below(6) == 0 ? start : other; };
    rays.push_back({from, {end(from.x, to.x), end(from.y, to.y), end(from.z, to.z)}});
  }
  return rays;
}

const std::vector<SightLevel>& levels() {
  static const std::vector<SightLevel> all = sight_levels(3, {.cell = 0.3F, .tile_size = 12});
  return all;
}

TEST(LevelSight, AgreesWithAPlainTestOfEveryTriangleOnEveryInstructionSet) {
  ASSERT_GE(levels().size(), 3U);
  for (const SightLevel& level : levels()) {
    const std::vector<LevelRay> rays = mixed_rays(level, 6000);
    const std::vector<std::uint8_t> clear = cast(level.mesh, rays);
    for (const Isa isa : supported_isas())
      EXPECT_EQ(cast(level.mesh, rays, isa), clear) << level.name << name_of(isa);
    int grazing = 0;
    const auto oracle = [&](const LevelRay& ray) { return is_plainly_clear(level.geometry, ray); };
    for (std::size_t index = 0; index < rays.size(); index += 7) {
      EXPECT_TRUE(agrees(oracle, rays[index], clear[index] != 0, grazing)) << level.name << " ray " << index;
    }
    EXPECT_LE(grazing, 1) << level.name;
    EXPECT_GT(std::min(std::ranges::count(clear, 0), std::ranges::count(clear, 1)), 100) << level.name;
  }
}

TEST(LevelSight, AgreesWithEmbree) {
#ifdef THRONG_EMBREE
  for (const SightLevel& level : levels()) {
    EmbreeScene embree(level.geometry, RTC_SCENE_FLAG_ROBUST, RTC_BUILD_QUALITY_MEDIUM);
    const std::vector<LevelRay> rays = mixed_rays(level, 100000);
    const std::vector<std::uint8_t> clear = cast(level.mesh, rays, supported_isas().back());
    int grazing = 0;
    for (std::size_t index = 0; index < rays.size(); ++index) {
      ASSERT_TRUE(agrees([&](const LevelRay& ray) { return embree.is_clear(ray); }, rays[index],
                         clear[index] != 0, grazing))
          << level.name << " ray " << index;
    }
    RecordProperty(level.name, grazing);
    EXPECT_LE(grazing, 10) << level.name;
  }
#else
  GTEST_SKIP() << "Embree is not installed";
#endif
}

TEST(LevelSight, NoRaySlipsBetweenTrianglesOrTiles) {
  for (const float far : {0.0F, 30000.0F}) {
    Geometry level = field();
    std::vector<LevelRay> rays;
    Random random(3);
    for (float y = 0; y < 8; ++y) {  // NOLINT(clang-analyzer-security.FloatLoopCounter): whole numbers.
      for (int column = -8; column < 8; ++column) {
        const auto z = static_cast<float>(column);
        add_quad(level, {2, y, z}, {2, y + 1, z}, {2, y + 1, z + 1}, {2, y, z + 1});
        for (const Vec3 seam :
             {Vec3{2, y + 1, z + 1}, Vec3{2, y + 0.5F, z + 0.5F}, Vec3{2, y + 1, z + 0.3F}}) {
          const Vec3 step = {random.uniform(1, 9), random.uniform(-1, 1), random.uniform(-9, 9)};
          if (y == 7 || column == 7) continue;
          rays.push_back({seam - step, seam + step});
          rays.push_back({seam + Vec3{3, 0, 0}, seam - Vec3{3, 0, 0}});
        }
      }
    }
    const Vec3 shift = {far, 0, -far};
    for (Vec3& vertex : level.vertices) vertex = vertex + shift;
    for (LevelRay& ray : rays) ray = {ray.from + shift, ray.to + shift};
    EXPECT_EQ(std::ranges::count(cast(bake(level), rays), 1), 0) << far;
  }
}

TEST(LevelSight, TheTreeStaysShallowWhateverTheTriangles) {
  std::vector<Triangle> triangles(3000, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  float size = 30000;
  for (int index = 0; index < 20000; ++index, size *= 0.999F)
    triangles.push_back({{size, 0, 0}, {0, size, 0}, {0, 0, size}});
  const auto tile = build_sight_tile(triangles);
  std::vector<std::uint32_t> depths(tile->nodes.size(), 1);
  for (std::size_t index = 0; index < depths.size(); ++index) {
    std::fill_n(depths.begin() + tile->nodes[index].first_node, tile->nodes[index].node_count,
                depths[index] + 1);
  }
  EXPECT_LE(std::ranges::max(depths), SightTile::kMaxDepth);
}

/// A guard who sees all round, and a player whom the host moves.
struct Watch {
  Watch(const NavMesh& mesh, Vec3 post, Vec3 place, bool ignore_level_sight = false)
      : world(must(
            create_world({.max_agents = 2}, {.meshes = {mesh}, .ignore_level_sight = ignore_level_sight}))),
        guard(must(world.add_agent(
            {.position = post,
             .senses = must(world.senses().add_profile(
                 {.sight_range = 30, .cone_degrees = 360, .hearing_range = 30, .muffling = 0.9F}))}))),
        player(must(world.add_agent({.position = place, .body = {.mover = Mover::host}, .faction = 1}))) {}

  /// What the guard senses on its next turn.
  KnownThing sense() {
    for (int step = 0; step < 3; ++step) EXPECT_OK(world.step(0.1F));
    KnownThing thing;
    return world.senses().knowledge(guard, {&thing, 1}) == 1 && !thing.lost ? thing : KnownThing{};
  }
  bool sees() {
    const bool seen = sense().seen;
    EXPECT_EQ(why().verdict, seen ? SightVerdict::seen : SightVerdict::blocked);
    return seen;
  }
  SightReport why() const { return must(world.senses().explain_sight(guard, player)); }

  World world;
  AgentId guard, player;
};

constexpr Vec3 kPost = {-4, 0, 0}, kBeyond = {4, 0, 0};

TEST(LevelSight, LowCoverHidesNobodyWhoStands) {
  const NavMesh bench = bake(field_with({-0.3F, 0, -10}, {0.3F, 0.5F, 10}));
  EXPECT_TRUE(Watch(bench, kPost, kBeyond).sees());
  EXPECT_TRUE(Watch(bake(field_with({0, 0, -0.5F}, {1, 0.5F, 0.5F})), kPost, {0.5F, 0.5F, 0}).sees());
  EXPECT_TRUE(Watch(bake(field_with({0, 0, -3}, {6, 1, 3})), kPost, {1, 1, 0}).sees());
  EXPECT_TRUE(Watch(bake(field_with({-9, 0, -3}, {-3.3F, 4, 3})), {-4, 4, 0}, kBeyond).sees())
      << "from a balcony";

  Watch along_the_ground(bench, kPost, kBeyond, true);
  EXPECT_FALSE(along_the_ground.sees());
  EXPECT_EQ(along_the_ground.why().blocker, SightBlocker::navmesh_edge);
  EXPECT_NEAR(along_the_ground.why().end.x, -0.7F, 0.3F);
}

TEST(LevelSight, WallsAndHillsBlock) {
  Watch watch(bake(field_with({-0.3F, 0, -10}, {0.3F, 3, 10})), kPost, kBeyond);
  EXPECT_FALSE(watch.sees());
  EXPECT_EQ(watch.why().blocker, SightBlocker::level);
  EXPECT_NEAR(watch.why().end.x, -0.3F, 1e-3F);

  Geometry hill = field();
  for (const float foot : {-3.5F, 3.5F})
    add_quad(hill, {foot, 0, foot * 2}, {foot, 0, -foot * 2}, {0, 2, -foot * 2}, {0, 2, foot * 2});
  EXPECT_FALSE(Watch(bake(hill), kPost, kBeyond).sees());
}

TEST(LevelSight, ASoundOnTheGroundIsMuffledOnlyByWalls) {
  Watch watch(bake(field_with({-0.3F, 0, -10}, {0.3F, 3, 10})), kPost, kBeyond);
  ASSERT_OK(watch.world.senses().emit({.kind = "step", .position = kBeyond}));
  EXPECT_FALSE(watch.sense().heard);
  ASSERT_OK(watch.world.senses().emit({.kind = "step", .position = {-0.31F, -0.03F, 8}, .lifetime = 1}));
  EXPECT_TRUE(watch.sense().heard);

  const SenseProfileId ears = watch.world.senses().profile_of(watch.guard);
  ASSERT_OK(watch.world.senses().set_profile(watch.player, ears));
  EXPECT_EQ(must(watch.world.senses().tell_nearby(watch.guard, {.kind = "step"}, 20)), 0U);
  ASSERT_OK(watch.world.write_position(watch.player, {-4, 0, 8}));
  EXPECT_EQ(must(watch.world.senses().tell_nearby(watch.guard, {.kind = "step"}, 20)), 1U);
}

TEST(LevelSight, GlassShowsAndOccludersHide) {
  Geometry level = field_with({-0.3F, 0, -10}, {0.3F, 3, 10});
  level.see_through.assign(12, 1);
  EXPECT_TRUE(Watch(bake(level), kPost, kBeyond).sees());
  level.see_through.pop_back();
  EXPECT_TRUE(
      fails(NavMesh::bake(level, {.level_sight = true}), StatusCode::invalid_argument, "see_through"));

  Geometry curtain = field();
  curtain.occluders = {{0, 0, -5}, {0, 0, 5}, {0, 5, 0}};
  EXPECT_FALSE(Watch(bake(curtain), kPost, kBeyond).sees());
  EXPECT_EQ(bake(curtain).walkable_area(), bake(field()).walkable_area());
  curtain.occluders[1].x = kUnlimited;
  EXPECT_TRUE(fails(NavMesh::bake(curtain, {.level_sight = true}), StatusCode::invalid_argument, "corner 1"));
}

#ifdef THRONG_HAS_IMPORT
Geometry parse(const std::string& text, const char* path) {
  return must(parse_geometry(std::as_bytes(std::span(text)), path));
}

TEST(LevelSight, AGridMapsWallsBlockButItsWaterDoesNot) {
  const NavMesh mesh =
      bake(parse("type octile\nheight 4\nwidth 7\nmap\n...@...\n...T...\n...W...\n...W...\n", "a.map"));
  const std::vector<LevelRay> rays = {{{1, 1, 0.5F}, {6, 1, 0.5F}},
                                      {{1, 9, 1.5F}, {6, 9, 1.5F}},
                                      {{3.5F, 1, 3.5F}, {3.5F, 1, 1.5F}},
                                      {{1, 1, 3}, {6, 1, 3}},
                                      {{1, 1, 0.5F}, {2.9F, 1, 3.5F}}};
  EXPECT_EQ(cast(mesh, rays), (std::vector<std::uint8_t>{0, 0, 0, 1, 1}));
}

TEST(LevelSight, MaterialsSayWhatIsSeeThrough) {
  const std::string corners = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3\n";
  EXPECT_TRUE(parse(corners, "a.obj").see_through.empty());
  EXPECT_EQ(parse(corners + "usemtl Fence_See_Through.001\nf 1 2 3 4\nusemtl brick\nf 1 2 3\n", "a.obj")
                .see_through,
            (std::vector<std::uint8_t>{0, 1, 1, 0}));

  std::string primitives;
  for (const char* material : {"0", "1", "2", "3", "4"})
    primitives += std::string(R"({"attributes": {"POSITION": 0}, "material": )") + material + "},";
  const std::string gltf = R"({"asset": {"version": "2.0"}, "meshes": [{"primitives": [)" + primitives +
                           R"({"attributes": {"POSITION": 0}}]}],
    "materials": [{"name": "see_through"}, {"alphaMode": "BLEND"}, {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.3]}},
      {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}, {"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.3]}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,)" +
                           std::string(48, 'A') + R"("}]})";
  EXPECT_EQ(parse(gltf, "a.gltf").see_through, (std::vector<std::uint8_t>{1, 0, 1, 1, 0, 0}));
}
#endif

TEST(LevelSight, IsStoredWithTheNavmeshAndChecked) {
  const SightLevel& level = levels()[0];
  std::vector<std::byte> file = level.mesh.to_bytes();
  const NavMesh loaded = must(NavMesh::from_bytes(file));
  const std::vector<LevelRay> rays = mixed_rays(level, 2000);
  EXPECT_EQ(loaded.to_bytes(), file);
  EXPECT_EQ(cast(loaded, rays), cast(level.mesh, rays));

  file = bake(field(), 100).to_bytes();
  const std::size_t first =
      std::string_view(reinterpret_cast<const char*>(file.data()), file.size()).find("SIGH") + 12;
  const std::size_t end = file.size() - sizeof(std::uint64_t);
  std::memcpy(&file[first], &kUnlimited, sizeof kUnlimited);
  const std::uint64_t checksum = hash_bytes(std::span(file).first(end));
  std::memcpy(&file[end], &checksum, sizeof checksum);
  EXPECT_TRUE(fails(NavMesh::from_bytes(file), StatusCode::bad_data, "blocks sight"));
}

TEST(LevelSight, ObstaclesBlockUpToTheirHeightUnlessSeeThrough) {
  Watch watch(bake(field_with({2, 0, 5}, {3, 3, 9})), kPost, kBeyond);
  Navigation& ground = *navigation(watch.world);
  ASSERT_OK(ground.add_obstacle({.position = {-2, 0, 0}, .height = 1.2F}));
  const ObstacleId fence = must(ground.add_obstacle({.position = {2, 0, 0}, .see_through = true}));
  ASSERT_OK(ground.move_obstacle(fence, {2.5F, 0, 0}));
  const ObstacleId door = must(
      ground.add_obstacle({.shape = ObstacleShape::box, .position = {0, 0, 1}, .width = 4, .depth = 0.2F}));
  EXPECT_TRUE(watch.sees());
  const std::vector<std::byte> open = must(watch.world.save());

  ASSERT_OK(ground.move_obstacle(door, {0, 0, 1}, kPi / 2));
  EXPECT_FALSE(watch.sees());
  EXPECT_EQ(std::pair(watch.why().blocker, watch.why().obstacle), std::pair(SightBlocker::obstacle, door));
  EXPECT_NEAR(watch.why().end.x, -0.1F, 1e-3F);
  const std::vector<std::byte> shut = must(watch.world.save());
  std::vector<std::byte> image(watch.world.rollback_size());
  ASSERT_OK(watch.world.take_rollback(image));

  ASSERT_OK(watch.world.load(open));
  EXPECT_TRUE(watch.sees());
  ASSERT_OK(watch.world.restore_rollback(image));
  EXPECT_FALSE(watch.sees());
  ASSERT_OK(ground.remove_obstacle(door));
  EXPECT_TRUE(watch.sees());
  ASSERT_OK(watch.world.load(shut));
  EXPECT_FALSE(watch.sees());
  ASSERT_OK(watch.world.write_position(watch.player, {4, 0, 8}));
  ASSERT_OK(ground.move_obstacle(door, {3.5F, 0, 7.5F}, kPi / 2));
  EXPECT_EQ(watch.why().blocker, SightBlocker::level) << "behind carved ground, and before an obstacle";
}

TEST(LevelSight, ManyMovingObstaclesAgreeWithTheirTriangles) {
  World world = must(create_world({}, {.meshes = {bake(field(40), 100)}}));
  Navigation& ground = *navigation(world);
  Random random(5);
  const auto point = [&] {
    return Vec3{random.uniform(-40, 40), random.uniform(0.1F, 3), random.uniform(-40, 40)};
  };
  const Vec3 wedge[] = {{-1, 0, 0}, {1.5F, 0, 0.5F}, {0, 0, -1}};
  Geometry solids;
  for (int index = 0; index < 600; ++index) {
    const bool is_round = index % 4 == 0;
    const ObstacleId id =
        must(ground.add_obstacle({.shape = is_round ? ObstacleShape::cylinder : ObstacleShape::prism,
                                  .position = point(),
                                  .height = 1,
                                  .corners = wedge}));
    const Vec3 base = point();
    const float yaw = random.uniform(-4, 4);
    ASSERT_OK(index % 3 == 0 ? ground.remove_obstacle(id) : ground.move_obstacle(id, base, yaw));
    const int sides = index % 3 == 0 ? 0 : is_round ? 64 : 3;
    const auto corner = [&](int k) {
      const Vec2 turn = direction_of(is_round ? static_cast<float>(k % sides) * kPi / 32 : yaw);
      const Vec3 own = is_round ? Vec3{0.5F, 0, 0} : wedge[k % 3];
      return base + Vec3{own.x * turn.x + own.z * turn.z, 0, own.z * turn.x - own.x * turn.z};
    };
    for (int k = 0; k < sides; ++k) {
      const Vec3 up = {0, 1, 0}, a = corner(k), b = corner(k + 1);
      add_quad(solids, a, b, b + up, a + up);
      for (const Vec3 lift : {Vec3{}, up}) add_quad(solids, base + lift, a + lift, b + lift, b + lift);
    }
  }
  std::vector<SightRay> rays(300);
  for (SightRay& ray : rays) ray = {point(), point()};
  std::vector<std::uint8_t> clear(rays.size());
  ASSERT_OK(world.senses().test_rays(rays, clear));
  int grazing = 0;
  for (std::size_t index = 0; index < rays.size(); ++index) {
    EXPECT_TRUE(agrees([&](const LevelRay& ray) { return is_plainly_clear(solids, ray); },
                       {rays[index].from, rays[index].to}, clear[index] != 0, grazing))
        << index;
  }
  EXPECT_GT(std::min(std::ranges::count(clear, 0), std::ranges::count(clear, 1)), 30);
}

}  // namespace
}  // namespace throng::test
