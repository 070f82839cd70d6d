// The density and flow of the crowd, and what they add to the cost of a walk. It is a congestion map
// (Pentheny, "Advanced techniques for robust, efficient crowds", 2015) with a cost in the manner of continuum
// crowds (Treuille, Cooper and Popovic 2006). docs/traffic.md has the equations.
//
// Where ours departs from both:
// - They keep a dense grid of the level. Ours is a hash table of the cells that agents are in, so its size
//   follows their number. A bucket holds two cells, and a third takes the place of the emptier.
// - The flow is where agents want to go, not how they move. So a stream is still known when it has stalled.
#pragma once

#include <cstdint>
#include <span>

#include "base/arena.hpp"
#include "base/math.hpp"
#include "base/stream.hpp"
#include "simd/dispatch.hpp"

namespace throng {

struct CongestionCell {
  static constexpr float kWhole = 2048;  ///< The density of ground that is all covered.
  /// Of 256: what is left of a cell after a period. So the map is a mean over about 1.5 s.
  static constexpr std::int16_t kKept = 200;

  std::int16_t density;
  std::uint16_t tag;            ///< Tells it from the other cells that have its bucket.
  std::int16_t flow_z, flow_x;  ///< The density times the mean heading.
};

struct alignas(16) CongestionBucket {
  CongestionCell cells[2];
};

/// The map holds three sets of cells. The values scatter them over the buckets.
enum class CongestionLayer : std::int32_t {
  everyone = 0,
  slow = 0x1E3779B9,  ///< Each counts by how much it is held up. Routes are weighed by these.
  standing = 0x3C6EF35F,
};

/// What kernels read of one layer.
struct CongestionGrid {
  const CongestionBucket* buckets;
  std::int32_t bucket_mask, row_length;
  std::int32_t layer;
  float cell;  ///< Metres across.
  float per_cell, per_storey;
};

template <typename Number>
struct CellAddress {
  Number bucket;
  Number tag;  ///< In the upper 16 bits.
};

/// Rows of cells wrap round the buckets, so no two cells of one crowd share one, and neighbours share a cache
/// line. Written for whole numbers and for lanes alike.
template <typename Number>
THRONG_ALWAYS_INLINE CellAddress<Number> address_of(const CongestionGrid& grid, Number x, Number z,
                                                    Number storey) {
  const Number place = x + z * grid.row_length + storey * 0x4F1BBCDD;
  return {place & grid.bucket_mask, (place + (z << 20)) * 0x2C1B3C6D};
}

/// Integrals along a line, in metres.
struct LineIntegrals {
  float density;
  float against;  ///< The flow that opposes the heading.
};

/// A level line of a few cells, and the direction in which flow over it counts as `with`.
struct CrossSection {
  Vec2 offset, heading;
  float length;
};

/// Integrals over a cross-section of the flow in the direction of its heading, and in the opposite one.
struct Streams {
  float with, against;
};

/// What crowds add to the cost of a line, before any weights.
struct LineDelays {
  float delay;     ///< Among those who are held up.
  float oncoming;  ///< The flow against the heading: only of a stream, and not of a few.
};

/// `grid` is the layer of everyone.
THRONG_DECLARE_AVX512_KERNEL(LineDelays integrate_delays(const CongestionGrid& grid, Vec3 from, Vec3 to,
                                                         Vec2 heading));
/// The delay alone, among the agents of the grid's layer.
THRONG_DECLARE_AVX512_KERNEL(float integrate_delay(const CongestionGrid& grid, Vec3 from, Vec3 to,
                                                   Vec2 heading));
THRONG_DECLARE_AVX512_KERNEL(LineIntegrals integrate(const CongestionGrid& grid, Vec3 from, Vec3 to,
                                                     Vec2 heading));

/// Takes eight samples of each line, which starts at `from`.
THRONG_DECLARE_AVX512_KERNEL(void integrate_streams(const CongestionGrid& grid, Vec3 from,
                                                    const CrossSection (&lines)[2], Streams (&out)[2]));
THRONG_DECLARE_AVX512_KERNEL(void prefetch_cells(const CongestionGrid& grid, Vec3 from, Vec3 to));

/// A body, as it counts in one layer.
struct CongestionSource {
  CongestionLayer layer;
  Vec3 position;
  float radius;
  Vec2 heading;  ///< A unit vector or zero.
  float weight;  ///< 1 for an ordinary body.
};

/// Leaves CongestionCell::kKept of every cell. Rounding is towards zero, so that a cell does empty.
THRONG_DECLARE_KERNEL(void fade_cells(CongestionBucket* buckets, std::size_t count));
/// Adds the sources to the grid's buckets, in their order.
THRONG_DECLARE_KERNEL(void splat(const CongestionGrid& grid, CongestionBucket* buckets,
                                 const CongestionSource* sources, std::size_t count));

class CongestionMap {
 public:
  /// Seconds in which the map fades once, and each agent is added to it once.
  static constexpr double kPeriod = 1.0 / 3;

  struct Sample {
    float density;  ///< The share of the ground that is covered.
    Vec2 flow;
  };

  CongestionMap(Arena& arena, std::uint32_t max_agents);

  CongestionGrid grid(CongestionLayer layer = CongestionLayer::everyone) const {
    const Shape& shape = shape_[0];
    return {buckets_.data(),  static_cast<std::int32_t>(shape.bucket_count - 1),
            shape.row_length, static_cast<std::int32_t>(layer),
            shape.cell,       shape.per_cell,
            shape.per_storey};
  }
  float cell() const { return shape_[0].cell; }
  Sample at(Vec3 point, CongestionLayer layer = CongestionLayer::everyone) const;
  LineIntegrals along(Isa isa, Vec3 from, Vec3 to, Vec2 heading) const {
    return THRONG_KERNEL(isa, integrate)(grid(), from, to, heading);
  }
  float delay_along(Isa isa, CongestionLayer layer, Vec3 from, Vec3 to, Vec2 heading) const {
    return THRONG_KERNEL(isa, integrate_delay)(grid(layer), from, to, heading);
  }
  void prefetch(Vec3 point, CongestionLayer layer = CongestionLayer::everyone) const;
  void prefetch_along(Isa isa, CongestionLayer layer, Vec3 from, Vec3 to) const {
    THRONG_KERNEL(isa, prefetch_cells)(grid(layer), from, to);
  }
  /// Whether a crowd, or a body that the crowd does not move, stands anywhere.
  bool has_standers() const { return shape_[0].standing_for > 0; }

  /// Whether a crowd is held up anywhere.
  bool has_jams() const { return shape_[0].jammed_for > 0; }

  /// Sizes the map for so many bodies of about this size. If that changes it, it starts afresh.
  void fit(std::uint32_t agents, float radius, float height);
  void fade(Isa isa);
  void add(Isa isa, std::span<const CongestionSource> sources);

  void save(Writer& writer) const;
  Status load(const Container& file);

 private:
  struct Shape {
    float cell, storey;  ///< Metres.
    std::uint32_t bucket_count;
    std::uint32_t standing_for, jammed_for;  ///< Periods until the last stander has faded, and the last jam.
    // These follow from the rest.
    float per_cell, per_storey;
    std::int32_t row_length;
  };

  /// Smaller than any body needs, so that the first fit() replaces it.
  static constexpr Shape kUnfitted{0.01F, 0.005F, 1};

  void reshape(Shape shape);

  std::span<Shape> shape_;
  std::span<CongestionBucket> buckets_;
};

/// The density of standing agents above which they are a crowd, and cannot be walked between.
inline constexpr float kSettledAbove = 0.3F;

}  // namespace throng
