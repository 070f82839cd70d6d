// Starts are Poisson-disk samples by dart throwing (Cook 1986). Where the darts jam, ours start again on a
// jittered triangular lattice.
#include "scene/point_sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/bounds.hpp"
#include "scene/random.hpp"
#include "scene/spatial_hash.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

constexpr float kOpenAreaPerRadiusSquared = 50;  // 4.5 square metres for a walker.
constexpr float kLeastOpenSide = 20;             // Metres.
constexpr int kMostTries = 200000;
constexpr float kNoLattice = 0;
/// Random points jam when bodies cover 55% of the ground, so a denser crowd takes the widest triangular
/// lattice that holds it. In diameters.
constexpr float kSpacings[] = {kNoLattice, 1.2F, 1.1F, 1.002F};

Vec3 point_in(const Bounds& box, std::mt19937_64& rng) {
  const Vec3 size = box.high - box.low;
  return box.low + Vec3{size.x * unit_float(rng()), size.y / 2, size.z * unit_float(rng())};
}

Vec3 any_direction(std::mt19937_64& rng) {
  for (;;) {
    const Vec3 way = point_in({{-1, 0, -1}, {1, 0, 1}}, rng);
    const float length_squared = way.x * way.x + way.z * way.z;
    if (length_squared > 0.01F && length_squared <= 1) return way;
  }
}

Vec3 first_facing(const Group& group, std::size_t member, Vec3 start, std::mt19937_64& rng) {
  if (group.facing) return *group.facing;
  const Vec3 ahead = group.goal_of(member).value_or(start) - start;
  return std::abs(ahead.x) + std::abs(ahead.z) > 0.01F ? ahead : any_direction(rng);
}

/// A flat region is meant for the ground that lies about there.
bool in_region(const Group& group, Vec3 point) {
  constexpr Vec3 kLeeway{0, 1, 0};
  return !group.region || contains({group.region->low - kLeeway, group.region->high + kLeeway}, point);
}

/// `attempt` gets each spacing in turn, until there is room.
template <typename Attempt>
Result<std::vector<PointSampler::Start>> ever_closer(const Attempt& attempt) {
  Status status;
  for (const float spacing : kSpacings) {
    std::vector<PointSampler::Start> starts;
    status = attempt(spacing, starts);
    if (status) return starts;
    if (status.code() != StatusCode::capacity) break;
  }
  return status;
}

}  // namespace

std::uint64_t sample_key(const Scene& scene, const World& world, std::uint64_t item) {
  return (scene.world.seed * kLcgMultiplier + world.tick()) * kLcgMultiplier + item;
}

/// Those who have a place so far.
class PointSampler::Crowd {
 public:
  explicit Crowd(std::size_t capacity) : grid_(capacity) {}

  void add(Vec3 at, const Body& body) {
    grid_.add(static_cast<std::uint32_t>(members_.size()), at.x, at.z, body.radius);
    members_.push_back({at, body.radius, body.height});
  }

  bool has_room(Vec3 at, const Body& body) const {
    bool room = true;
    grid_.for_each_near(at.x, at.z, body.radius, [&](std::uint32_t index) {
      const auto& [other_at, radius, height] = members_[index];
      const Vec3 apart = at - other_at;
      const float reach = body.radius + radius;
      room = room && (apart.x * apart.x + apart.z * apart.z >= reach * reach ||
                      std::abs(apart.y) >= std::max(body.height, height));
    });
    return room;
  }

 private:
  struct Member {
    Vec3 at;
    float radius, height;
  };

  SpatialHash grid_;
  std::vector<Member> members_;
};

Result<PointSampler> PointSampler::create(const Scene& scene, const World& world) {
  PointSampler places;
  float area = 0;
  for (const Group& group : scene.groups) {
    const float radius = scene.profiles[group.profile].body.radius;
    area += static_cast<float>(group.size()) * radius * radius * kOpenAreaPerRadiusSquared;
  }
  const float half = std::max(std::sqrt(area), kLeastOpenSide) / 2;
  places.open_space_ = {{-half, 0, -half}, {half, 0, half}};
  if (navigation(world) == nullptr) return places;
  for (const Profile& profile : scene.profiles) {
    auto query = NavQuery::create_for(world, profile.body);
    THRONG_TRY(query);
    places.queries_.push_back(*std::move(query));
  }
  return places;
}

PointSampler::Rng PointSampler::seeded(std::uint64_t key) {
  Rng rng(key);
  for (NavQuery& query : queries_) query.seed(rng());
  return rng;
}

Result<Vec3> PointSampler::random_point(const Group& group, Rng& rng) {
  if (queries_.empty()) return point_in(group.region.value_or(open_space_), rng);
  NavQuery& query = queries_[group.profile];
  return group.region || !group.goals.empty() ? query.random_point() : query.random_point_in_largest_part();
}

/// Draws from the region and not from the whole level, so it suits one of any size. It fails on a miss.
Result<Vec3> PointSampler::ground_in(const Group& group, Rng& rng) const {
  const Bounds& region = *group.region;
  Vec3 point = point_in(region, rng);
  if (queries_.empty()) return point;
  const float height = region.high.y - region.low.y;
  point.y = region.low.y + height * unit_float(rng());
  Result<Vec3> ground = queries_[group.profile].nearest(point, 1);
  if (!ground || std::abs(ground->x - point.x) + std::abs(ground->z - point.z) < 0.01F) return ground;
  return Status::error(StatusCode::off_ground, "it is beside the ground");
}

/// Beside the nearest node, by no more than keeps it clear of its neighbours.
std::optional<Vec3> PointSampler::onto_lattice(const Group& group, Vec3 point, float radius, float spacing,
                                               Rng& rng) const {
  const float along = 2 * radius * spacing, across = along * std::numbers::sqrt3_v<float> / 2;
  const float row = std::round(point.z / across);
  const float shift = std::fmod(row, 2.0F) / 2;
  const Vec3 node{(std::round(point.x / along - shift) + shift) * along, point.y, row * across};
  const Vec3 jittered = node + any_direction(rng) * (radius * (spacing - 1));
  if (queries_.empty()) {
    const auto [low, high] = group.region.value_or(open_space_);
    return contains({low, high}, {jittered.x, low.y, jittered.z}) ? std::optional(jittered) : std::nullopt;
  }
  const Result<RayHit> hit = queries_[group.profile].ray(point, jittered);
  return hit && !hit->blocked ? std::optional(hit->point) : std::nullopt;
}

bool PointSampler::suits(const Group& group, std::size_t member, Vec3 point) const {
  if (queries_.empty()) return true;
  if (!in_region(group, point)) return false;
  const std::optional<Vec3> goal = group.goal_of(member);
  if (!goal) return true;
  const NavQuery& query = queries_[group.profile];
  const Result<Vec3> ground = query.nearest(*goal);
  if (!ground) return true;  // No start leads there, so any will do.
  const Result<bool> reachable = query.reachable(point, *ground);
  return reachable.ok() && *reachable;
}

Result<Vec3> PointSampler::free_point(const Group& group, std::size_t member, const Body& body,
                                      const Crowd& crowd, float spacing, Rng& rng) {
  for (int tries = 0; tries < kMostTries; ++tries) {
    const Result<Vec3> drawn = random_point(group, rng);
    THRONG_TRY(drawn);
    const auto point =
        spacing == kNoLattice ? *drawn : onto_lattice(group, *drawn, body.radius, spacing, rng);
    if (point && suits(group, member, *point) && crowd.has_room(*point, body)) return *point;
  }
  return Status::error(StatusCode::capacity, "there is room for only %zu of its %u agents", member,
                       group.count);
}

Status PointSampler::place(const Group& group, const Body& body, Crowd& crowd, float spacing, Rng& rng,
                           std::vector<Start>& starts) {
  for (std::size_t member = 0; member < group.size(); ++member) {
    const Result<Vec3> at =
        group.at.empty() ? free_point(group, member, body, crowd, spacing, rng) : group.at[member];
    THRONG_TRY(at);
    if (group.at.empty()) crowd.add(*at, body);
    starts.push_back({*at, first_facing(group, member, *at, rng)});
  }
  return {};
}

Result<std::vector<PointSampler::Start>> PointSampler::starts(const Scene& scene) {
  return ever_closer([&](float spacing, std::vector<Start>& starts) -> Status {
    Crowd crowd(scene.agent_count());
    for (const Group& group : scene.groups) {
      for (const Vec3 at : group.at) crowd.add(at, scene.profiles[group.profile].body);
    }
    Rng rng = seeded(scene.world.seed);
    for (std::size_t index = 0; index < scene.groups.size(); ++index) {
      const Group& group = scene.groups[index];
      THRONG_TRY(place(group, scene.profiles[group.profile].body, crowd, spacing, rng, starts)
                     .at(formatted("groups[%zu]", index).c_str()));
    }
    return {};
  });
}

Result<std::vector<PointSampler::Start>> PointSampler::late_starts(const Scene& scene, const Group& group,
                                                                   const AgentColumns& present,
                                                                   std::uint64_t key) {
  return ever_closer([&](float spacing, std::vector<Start>& starts) {
    Crowd crowd(present.ids.size() + group.size());
    for (std::size_t at = 0; at < present.ids.size(); ++at) {
      if (!present.ids[at]) continue;
      crowd.add({present.x[at], present.y[at], present.z[at]},
                {.radius = present.radius[at], .height = present.height[at]});
    }
    Rng rng = seeded(key);
    return place(group, scene.profiles[group.profile].body, crowd, spacing, rng, starts);
  });
}

Result<std::vector<PointSampler::Start>> PointSampler::scatter(const Group& group, std::uint64_t key) {
  Rng rng = seeded(key);
  std::vector<Start> points;
  for (int misses = 0; points.size() < group.size(); ++misses) {
    if (misses == kMostTries) return Status::error(StatusCode::off_ground, "its region has no ground");
    const Result<Vec3> point = group.region ? ground_in(group, rng) : random_point(group, rng);
    if (!point) continue;
    points.push_back({*point, any_direction(rng)});
    misses = 0;
  }
  return points;
}

std::optional<Vec3> PointSampler::roam_goal(const Group& group, Vec3 from, std::uint64_t key) {
  if (queries_.empty()) {
    Rng rng(key);
    return point_in(group.region.value_or(open_space_), rng);
  }
  NavQuery& query = queries_[group.profile];
  query.seed(key);
  std::function<bool(Vec3)> accept;
  if (group.region) accept = [&group](Vec3 point) { return in_region(group, point); };
  Vec3 goal;
  const auto found = query.wander(from, {.method = WanderMethod::anywhere}, {&goal, 1}, accept);
  return found && *found == 1 ? std::optional(goal) : std::nullopt;
}

}  // namespace throng::samples
