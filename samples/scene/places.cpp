#include "scene/places.hpp"

#include <algorithm>
#include <cmath>

#include "scene/bounds.hpp"
#include "scene/point_grid.hpp"
#include "scene/text.hpp"
#include "scene/try.hpp"

namespace throng::samples {
namespace {

constexpr float kOpenAreaPerRadiusSquared = 50;  // 4.5 square metres for a walker.
constexpr float kLeastOpenSide = 20;             // Metres.
constexpr int kMostTries = 200000;

/// The standard's distributions differ between libraries; its engines do not.
float uniform(std::mt19937_64& dice) { return static_cast<float>(dice() >> 40) * 0x1p-24F; }

Vec3 point_in(const Bounds& box, std::mt19937_64& dice) {
  const Vec3 size = box.high - box.low;
  return box.low + Vec3{size.x * uniform(dice), size.y / 2, size.z * uniform(dice)};
}

Vec3 any_direction(std::mt19937_64& dice) {
  for (;;) {
    const Vec3 way = point_in({{-1, 0, -1}, {1, 0, 1}}, dice);
    const float length_squared = way.x * way.x + way.z * way.z;
    if (length_squared > 0.01F && length_squared <= 1) return way;
  }
}

Vec3 first_facing(const Group& group, std::size_t member, Vec3 start, std::mt19937_64& dice) {
  if (group.facing) return *group.facing;
  const Vec3 ahead = group.goal_of(member).value_or(start) - start;
  return std::abs(ahead.x) + std::abs(ahead.z) > 0.01F ? ahead : any_direction(dice);
}

/// A flat region is meant for the ground that lies about there.
bool in_region(const Group& group, Vec3 point) {
  constexpr Vec3 kLeeway{0, 1, 0};
  return !group.region || contains({group.region->low - kLeeway, group.region->high + kLeeway}, point);
}

}  // namespace

/// Those who have a place so far.
class Places::Crowd {
 public:
  explicit Crowd(const Scene& scene) : grid_(2 * largest_radius(scene), scene.agent_count()) {}

  void add(Vec3 at, const Body& body) {
    grid_.add(static_cast<std::uint32_t>(members_.size()), at.x, at.z);
    members_.push_back({at, &body});
  }

  bool has_room(Vec3 at, const Body& body) const {
    bool room = true;
    grid_.for_each_near(at.x, at.z, [&](std::uint32_t index) {
      const auto& [other_at, other] = members_[index];
      const Vec3 apart = at - other_at;
      const float reach = body.radius + other->radius;
      room = room && (apart.x * apart.x + apart.z * apart.z >= reach * reach ||
                      std::abs(apart.y) >= std::max(body.height, other->height));
    });
    return room;
  }

 private:
  static double largest_radius(const Scene& scene) {
    float radius = 0;
    for (const Profile& profile : scene.profiles) radius = std::max(radius, profile.body.radius);
    return radius;
  }

  PointGrid grid_;
  std::vector<std::pair<Vec3, const Body*>> members_;
};

Result<Places> Places::create(const Scene& scene, const World& world) {
  Places places;
  float area = 0;
  for (const Group& group : scene.groups) {
    const float radius = scene.profiles[group.profile].body.radius;
    area += static_cast<float>(group.size()) * radius * radius * kOpenAreaPerRadiusSquared;
  }
  const float half = std::max(std::sqrt(area), kLeastOpenSide) / 2;
  places.open_space_ = {{-half, 0, -half}, {half, 0, half}};
  if (navigation(world) == nullptr) return places;
  for (const Profile& profile : scene.profiles) {
    auto query = NavQuery::create(world, profile.body.radius);
    RETURN_IF_FAILED(query);
    places.queries_.push_back(*std::move(query));
  }
  return places;
}

Result<Vec3> Places::random_point(const Group& group, Dice& dice) {
  if (queries_.empty()) return point_in(group.region.value_or(open_space_), dice);
  NavQuery& query = queries_[group.profile];
  return group.region || !group.goals.empty() ? query.random_point() : query.random_point_in_largest_part();
}

bool Places::suits(const Group& group, std::size_t member, Vec3 point) const {
  if (queries_.empty()) return true;
  if (!in_region(group, point)) return false;
  const std::optional<Vec3> goal = group.goal_of(member);
  if (!goal) return true;
  const NavQuery& query = queries_[group.profile];
  const Result<Vec3> ground = query.nearest(*goal);
  if (!ground) return true;  // No start leads there, so any will do.
  const Result<bool> reachable = query.reachable(point, *ground);
  return reachable && *reachable;
}

Result<Vec3> Places::free_point(const Group& group, std::size_t member, const Body& body, const Crowd& crowd,
                                Dice& dice) {
  for (int tries = 0; tries < kMostTries; ++tries) {
    const Result<Vec3> point = random_point(group, dice);
    RETURN_IF_FAILED(point);
    if (suits(group, member, *point) && crowd.has_room(*point, body)) return *point;
  }
  return Status::error(StatusCode::capacity, "there is room for only %zu of its %u agents", member,
                       group.count);
}

Result<std::vector<Places::Start>> Places::starts(const Scene& scene) {
  Crowd crowd(scene);
  for (const Group& group : scene.groups) {
    for (const Vec3 at : group.at) crowd.add(at, scene.profiles[group.profile].body);
  }
  Dice dice(scene.world.seed);
  for (NavQuery& query : queries_) query.seed(dice());

  std::vector<Start> starts;
  for (std::size_t index = 0; index < scene.groups.size(); ++index) {
    const Group& group = scene.groups[index];
    const Body& body = scene.profiles[group.profile].body;
    for (std::size_t member = 0; member < group.size(); ++member) {
      const Result<Vec3> at =
          group.at.empty() ? free_point(group, member, body, crowd, dice) : group.at[member];
      if (!at) return at.status().at(formatted("groups[%zu]", index).c_str());
      if (group.at.empty()) crowd.add(*at, body);
      starts.push_back({*at, first_facing(group, member, *at, dice)});
    }
  }
  return starts;
}

std::optional<Vec3> Places::roam_goal(const Group& group, Vec3 from, std::uint64_t key) {
  if (queries_.empty()) {
    Dice dice(key);
    return point_in(group.region.value_or(open_space_), dice);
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
