#include <clocale>
#include <locale>
#include <map>
#include <set>
#include <sstream>

#include "base/random.hpp"
#include "tests/navmesh/import/reading.hpp"

namespace throng::test {
namespace {

const std::string kVertices = "v 0 0 0\nv 0 0 4.5\nv 6.5 0 4.5\nv 6.5 0.5 0\n";
const std::string kCleanObj = kVertices + "f 1 2 3 4\n";

TEST(Obj, ReadsFilesAsTheyAreExported) {
  const std::vector<Vec3> clean = corners_of(must(parse(kCleanObj, "a.obj")));
  ASSERT_EQ(clean.size(), 6);
  for (const std::string& text : {
           kVertices + "f -4 -3 -2 -1",
           kVertices + "vt 0 0\nvn 0 1 0\nf 1/1/1 2//1 3/1 4/1/1\n",
           "f 1 2 3 4\n" + kVertices,
           replaced(kCleanObj, "0.5", ".5"),
           replaced(kCleanObj, "4.5", "+45E-1"),
           replaced(kCleanObj, ".", ","),
           replaced(kCleanObj, "\n", "\r\n"),
           replaced(kCleanObj, "\n", "\r"),
           replaced(kCleanObj, " ", " \t "),
           replaced(kCleanObj, "\n", "  # note\n\n"),
           replaced(kVertices, "\n", " 0.2 0.4 0.6\n") + "f 1 2 \\\n 3 4\n",
           kVertices + " \tf 1 2 \\\n3 4\n",
           "\xEF\xBB\xBF" + kCleanObj,
           as_utf16(kCleanObj),
           "mtllib missing.mtl\no C:\\levels\\\n" + kVertices + "usemtl stone\ns off\nl 1 2\nf 1 2 3 4\n",
       }) {
    const Result<Geometry> level = parse(text, "LEVEL.OBJ");
    ASSERT_OK(level) << text;
    EXPECT_EQ(corners_of(*level), clean) << text;
  }
}

TEST(Obj, IgnoresADecimalCommaLocale) {
  const std::vector<Vec3> clean = corners_of(must(parse(kCleanObj, "a.obj")));
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  // The C library's locale changes too, where this one is installed.
  std::setlocale(LC_NUMERIC, "de_DE.UTF-8");
  const Result<Geometry> level = parse(kCleanObj, "a.obj");
  std::locale::global(before);
  std::setlocale(LC_NUMERIC, "C");
  ASSERT_OK(level);
  EXPECT_EQ(corners_of(*level), clean);
}

TEST(Obj, ErrorsGiveTheirPlace) {
  const auto refused = [](const std::string& text, const char* words) {
    return fails(parse(text, "a.obj"), StatusCode::bad_data, words);
  };
  EXPECT_TRUE(refused(kVertices + "f 0 1 2\n", "a.obj: line 5: a face uses vertex 0"));
  EXPECT_TRUE(refused(kVertices + "f 1 2 99\nf 1 2 3\n", "a.obj: line 5: a face uses vertex 99"));
  EXPECT_TRUE(refused(kVertices + "f 1 2 -5\n", "line 5: a face uses vertex -5"));
  EXPECT_TRUE(refused(replaced(kCleanObj, "0.5", "NaN"), "a.obj: line 4: the coordinate \"NaN\""));
  EXPECT_TRUE(refused("v 0 0 -1.#INF\n", "line 1: the coordinate"));
  EXPECT_TRUE(refused(replaced(kCleanObj, "0.5", "1e99"), "line 4"));
  EXPECT_TRUE(refused("v 1 2\r\n", "line 1: a vertex needs three"));
  EXPECT_TRUE(refused(kVertices + "f 1 2", "line 5: a face has 2 corners"));
  EXPECT_TRUE(refused(kVertices, "no faces"));
  EXPECT_TRUE(refused("", "empty"));
  EXPECT_TRUE(fails(parse(kCleanObj, "a.obj/level.fbx"), StatusCode::unsupported, "\".fbx\""));
  EXPECT_TRUE(fails(load_level("no/such.obj"), StatusCode::io, "no/such.obj"));
  expect_any_change_is_safe(kCleanObj, "a.obj");
}

TEST(Obj, CutsAConcaveFaceFromAnyFirstCorner) {
  const std::string comb =
      "v 0 0 0\nv 0 0 3\nv 1 0 3\nv 1 0 1\nv 2 0 1\nv 2 0 3\nv 3 0 3\nv 3 0 1\nv 4 0 1\nv 4 0 3\nv 5 0 3\nv "
      "5 0 0\nv 2 0 0\n";
  for (int first = 0; first < 13; ++first) {
    std::string face = "f";
    for (int k = 0; k < 13; ++k) face.append(" ").append(std::to_string((first + k) % 13 + 1));
    EXPECT_EQ(facing_areas(must(parse(comb + face, "a.obj"))), std::pair(11.0, 0.0)) << first;
  }
}

using Outline = std::vector<Vec2>;

/// The outline of random squares that join side to side and enclose no hole, with a corner at every grid
/// point.
Outline floor_plan(Random& random, std::uint32_t squares) {
  using Cell = std::pair<int, int>;
  constexpr Cell kRing[] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
  std::set<Cell> cells{{0, 0}};
  const auto has = [&](Cell cell, int way) {
    return cells.contains({cell.first + kRing[way % 8].first, cell.second + kRing[way % 8].second});
  };
  while (cells.size() < squares) {
    Cell cell = *std::next(cells.begin(), random.below(cells.size()));
    const Cell step = kRing[std::size_t{2} * random.below(4)];
    cell = {cell.first + step.first, cell.second + step.second};
    int runs = 0;
    for (int way = 0; way < 8; ++way) runs += has(cell, way) && !has(cell, way + 1) ? 1 : 0;
    if (runs == 1) cells.insert(cell);
  }
  std::map<Cell, Cell> next;
  for (const auto& [x, z] : cells) {
    if (!has({x, z}, 4)) next[{x, z}] = {x, z + 1};
    if (!has({x, z}, 2)) next[{x, z + 1}] = {x + 1, z + 1};
    if (!has({x, z}, 0)) next[{x + 1, z + 1}] = {x + 1, z};
    if (!has({x, z}, 6)) next[{x + 1, z}] = {x, z};
  }
  Outline outline;
  for (Cell at = next.begin()->first; outline.size() < next.size(); at = next[at])
    outline.push_back({static_cast<float>(at.first), static_cast<float>(at.second)});
  return outline;
}

/// Random points of a small grid, so that many are in line. Edges that meet are undone by 2-opt moves.
Outline untangled(Random& random, std::uint32_t corners) {
  const auto side = [](Vec2 a, Vec2 b, Vec2 p) { return cross(b - a, p - a); };
  const auto lies_on = [&](Vec2 a, Vec2 b, Vec2 p) { return side(a, b, p) == 0 && dot(a - p, b - p) < 0; };
  for (;;) {
    Outline points;
    while (points.size() < corners) {
      const Vec2 point{static_cast<float>(random.below(9)), static_cast<float>(random.below(9))};
      if (std::ranges::find(points, point) == points.end()) points.push_back(point);
    }
    for (int round = 0; round < 30; ++round) {
      bool simple = true;
      for (std::uint32_t i = 0; i < corners; ++i) {
        for (std::uint32_t j = i + 1; j < corners; ++j) {
          const Vec2 a = points[i], b = points[i + 1], c = points[j], d = points[(j + 1) % corners];
          const bool crosses = side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
          if (!crosses && !lies_on(a, b, c) && !lies_on(a, b, d) && !lies_on(c, d, a) && !lies_on(c, d, b))
            continue;
          std::reverse(points.begin() + i + 1, points.begin() + j + 1);
          simple = false;
        }
      }
      if (simple) return points;
    }
  }
}

/// Triangles that all face the same way and add up to the outline's area cover it exactly.
void expect_covered(const Outline& outline, double angle, Vec3 shift) {
  std::ostringstream text;
  text.precision(9);
  std::vector<Vec3> corners;
  for (const Vec2 point : outline) {
    const Vec3 at = corners.emplace_back(placed({point.x, 0.25F * point.x, point.z}, angle, shift));
    text << "v " << at.x << ' ' << at.y << ' ' << at.z << '\n';
  }
  text << 'f';
  double area = 0;
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    text << ' ' << corner + 1;
    area += wound_area(corners[0], corners[corner], corners[(corner + 1) % corners.size()]) / 2;
  }
  const auto [up, down] = facing_areas(must(parse(text.str(), "a.obj")));
  ASSERT_NEAR(up, std::max(area, 0.0), 1e-6) << text.str();
  ASSERT_NEAR(down, std::max(-area, 0.0), 1e-6) << text.str();
}

TEST(Obj, CutsRandomSimplePolygonsToTheirArea) {
  for (std::uint32_t seed = 0; seed < 3000 && !HasFailure(); ++seed) {
    Random random(seed);
    Outline outline =
        seed % 2 == 0 ? floor_plan(random, 2 + random.below(60)) : untangled(random, 4 + random.below(20));
    std::rotate(outline.begin(), outline.begin() + random.below(outline.size()), outline.end());
    if (random.below(2) == 0) std::ranges::reverse(outline);
    if (random.below(8) == 0) outline.push_back(outline[0]);
    expect_covered(outline, 0, {});
    expect_covered(outline, random.uniform(0, 7), {random.uniform(-900, 900), 0, 30});
  }
}

TEST(Obj, CutsABridgedHoleAndALongSpiral) {
  Outline holed{{0, 0}, {0, 9}, {9, 9}, {9, 0}, {0, 0}, {3, 3}, {6, 3}, {6, 6}, {3, 6}, {3, 3}};
  for (std::size_t first = 0; first < holed.size(); ++first) {
    std::rotate(holed.begin(), holed.begin() + 1, holed.end());
    expect_covered(holed, 0, {});
  }
  Outline spiral(4096);
  for (std::size_t step = 0; step < 2048; ++step) {
    const float turn = 0.05F * static_cast<float>(step);
    spiral[step] = direction_of(turn) * (5 + turn);
    spiral[4095 - step] = direction_of(turn) * (8 + turn);
  }
  expect_covered(spiral, 0, {});
}

}  // namespace
}  // namespace throng::test
