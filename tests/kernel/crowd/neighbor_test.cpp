// The SIMD neighbour search against brute force.
#include <algorithm>

#include "crowd/kernels.hpp"
#include "tests/support/worlds.hpp"

namespace throng::test {
namespace {

struct Layout {
  const char* name;
  std::uint32_t count;
  float width, depth;
  float storey_height;  ///< Agents stand at any height up to this.
  bool clustered, mixed_sizes, layers;
};

std::vector<AgentDef> scatter(const Layout& layout, std::uint64_t seed) {
  Random random(seed);
  std::vector<AgentDef> defs(layout.count);
  Vec3 centre;
  for (std::uint32_t index = 0; index < layout.count; ++index) {
    AgentDef& def = defs[index];
    def.position = {random.uniform(-layout.width, layout.width), random.uniform(0, layout.storey_height),
                    random.uniform(-layout.depth, layout.depth)};
    if (layout.clustered && index % 16 == 0) centre = def.position;
    if (layout.clustered) def.position = centre + Vec3{random.uniform(-3, 3), 0, random.uniform(-3, 3)};
    if (layout.clustered) def.position.y += random.uniform(0, std::min(layout.storey_height, 4.0F));
    if (layout.mixed_sizes) def.body.height = random.uniform(0.5F, def.body.speed * 2);
    def.body.speed = random.uniform(0, 3);
    if (layout.mixed_sizes) def.body.radius = index % 40 == 0 ? 4.0F : index % 5 == 0 ? 1.0F : 0.25F;
    if (layout.layers) {
      def.body.layers = static_cast<std::uint16_t>(1 << random.below(3) * 7);
      def.body.avoids = static_cast<std::uint16_t>(random.bits());
    }
  }
  return defs;
}

/// 0 at contact and 1 at the end of the lookahead; 2 for one that `self` ignores.
double remoteness(const AgentDef& self, const AgentDef& other) {
  const bool same_storey = self.position.y < other.position.y + other.body.height &&
                           other.position.y < self.position.y + self.body.height;
  if (&self == &other || !same_storey || (self.body.avoids & other.body.layers) == 0) return 2;
  const double contact = self.body.radius + other.body.radius;
  const double reach = contact + lookahead(self.body.radius, self.body.speed);
  const double distance = flat_distance(self.position, other.position);
  // The search does not tell deep overlaps apart.
  return std::max((distance * distance - contact * contact) / (reach * reach - contact * contact), -0.0667);
}

void expect_nearest(const World& world, const std::vector<AgentDef>& defs, std::size_t& total_found) {
  constexpr double kResolution = 2.0 / 1919;
  for (const AgentId agent : world.columns().ids) {
    std::vector<double> all;
    all.reserve(defs.size());
    for (const AgentDef& other : defs) all.push_back(remoteness(defs[agent.index], other));
    std::vector<double> nearest(kMaxNeighbors, 2);
    std::ranges::partial_sort_copy(all, nearest);

    AgentId found[kMaxNeighbors];
    const std::size_t count = world.neighbors(agent, found);
    total_found += count;
    for (std::size_t place = 0; place < count; ++place) {
      ASSERT_NEAR(all[found[place].index], nearest[place], kResolution) << "agent " << agent.index;
      ASSERT_LT(nearest[place], 1 + kResolution);
      ASSERT_EQ(std::count(found, found + count, found[place]), 1);
    }
    ASSERT_TRUE(count == kMaxNeighbors || nearest[count] > 1 - kResolution)
        << "agent " << agent.index << " missed one";
  }
}

TEST(NeighborSearch, FindsTheNearestAsBruteForceDoes) {
  const Layout layouts[] = {
      {"few", 5, 2, 2, 0, false, false, false},
      {"sparse", 600, 40, 40, 0, false, false, false},
      {"packed", 700, 8, 8, 0, false, false, false},
      {"line", 300, 200, 0.01F, 0, false, false, false},
      {"far apart", 500, 20000, 20000, 0, true, false, false},
      {"sizes", 600, 25, 25, 0, false, true, false},
      {"storeys", 600, 12, 12, 8, false, false, false},
      {"slope", 600, 25, 25, 1.9F, false, false, false},
      {"two floors", 600, 12, 12, 3.4F, false, false, false},
      {"tower", 1500, 3, 3, 90, false, false, false},
      {"towers far apart", 600, 3000, 3000, 500, true, false, false},
      {"wide tower", 900, 14, 14, 40, false, true, true},
      {"everything", 600, 300, 90, 3, true, true, true},
  };
  for (const Layout& layout : layouts) {
    for (const Isa isa : supported_isas()) {
      SCOPED_TRACE(std::string(layout.name) + " on " + name_of(isa));
      auto defs = scatter(layout, static_cast<std::uint64_t>(isa));
      World world = must(World::create({.max_agents = layout.count, .isa = isa}));
      for (const AgentDef& def : defs) ASSERT_OK(world.add_agent(def));
      ASSERT_OK(world.step(kTick));
      ASSERT_EQ(world.stats()[Counter::neighbors_sampled], 0U);
      std::size_t total_found = 0;
      expect_nearest(world, defs, total_found);
      EXPECT_GT(total_found, layout.count);

      // Now most hold their dodges, and their neighbours are found when asked for.
      const AgentColumns agents = world.columns();
      for (std::size_t slot = 0; slot < defs.size(); ++slot)
        defs[slot].position = {agents.x[slot], agents.y[slot], agents.z[slot]};
      ASSERT_OK(world.step(kTick));
      expect_nearest(world, defs, total_found);
    }
  }
}

TEST(NeighborSearch, CountsThoseWhoSearchedOnlyASampleOfAPile) {
  World world = open_world(400);
  for (int index = 0; index < 400; ++index) ASSERT_OK(world.add_agent({}));
  ASSERT_OK(world.step(kTick));
  EXPECT_EQ(world.stats()[Counter::neighbors_sampled], 400U);
}

}  // namespace
}  // namespace throng::test
