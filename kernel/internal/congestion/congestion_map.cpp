#include "congestion/congestion_map.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/bits.hpp"
#include "base/prefetch.hpp"

namespace throng {
namespace {

constexpr float kRadiiPerCell = 4;
constexpr std::uint32_t kLeastBuckets = 2048;
constexpr std::uint32_t kPeriodsToFade = 16;
/// A few who meet by chance do not come to this density.
constexpr float kCrowdAbove = 0.4F;
/// Cells are sized again when the bodies have grown or shrunk by this factor.
constexpr float kRefitBeyond = 1.25F;

std::uint32_t buckets_for(std::uint32_t agents) { return std::max(std::bit_ceil(agents), kLeastBuckets); }

/// The cell that holds a coordinate, which is in cells.
std::uint32_t cell_of(float cells) {
  const auto whole = static_cast<std::int32_t>(cells);
  return static_cast<std::uint32_t>(whole - (cells < static_cast<float>(whole) ? 1 : 0));
}

CellAddress<std::uint32_t> address_at(const CongestionGrid& grid, Vec3 point) {
  return address_of(grid, cell_of(point.x * grid.per_cell), cell_of(point.z * grid.per_cell),
                    cell_of(point.y * grid.per_storey + 0.5F) + grid.layer);
}

}  // namespace

CongestionMap::CongestionMap(Arena& arena, std::uint32_t max_agents)
    : shape_(arena.state<Shape>(1)), buckets_(arena.state<CongestionBucket>(buckets_for(max_agents))) {
  if (!arena.failed()) reshape(kUnfitted);
}

CongestionMap::Sample CongestionMap::at(Vec3 point, CongestionLayer layer) const {
  const auto [bucket, tag] = address_at(grid(layer), point);
  // With no branch, so that the caller's next work need not wait for the bucket.
  const CongestionCell* cells = buckets_[bucket].cells;
  const CongestionCell& cell = cells[cells[0].tag != tag >> 16 ? 1 : 0];
  const float unit = select_without_branch(cell.tag == tag >> 16, 1 / CongestionCell::kWhole, 0.0F);
  return {static_cast<float>(cell.density) * unit,
          Vec2{static_cast<float>(cell.flow_x), static_cast<float>(cell.flow_z)} * unit};
}

void CongestionMap::prefetch(Vec3 point, CongestionLayer layer) const {
  prefetch_line(&buckets_[address_at(grid(layer), point).bucket]);
}

void CongestionMap::reshape(Shape shape) {
  std::ranges::fill(buckets_.first(shape_[0].bucket_count), CongestionBucket{});
  shape.per_cell = 1 / shape.cell;
  shape.per_storey = 1 / shape.storey;
  shape.row_length = static_cast<std::int32_t>(std::sqrt(static_cast<float>(shape.bucket_count)) * 1.09F) | 1;
  shape_[0] = shape;
}

void CongestionMap::fit(std::uint32_t agents, float radius, float height) {
  const auto is_near = [](float a, float b) { return a < b * kRefitBeyond && b < a * kRefitBeyond; };
  const Shape wanted{radius * kRadiiPerCell, height, buckets_for(agents), 0};
  const Shape& shape = shape_[0];
  if (!is_near(shape.cell, wanted.cell) || !is_near(shape.storey, wanted.storey) ||
      shape.bucket_count != wanted.bucket_count) {
    reshape(wanted);
  }
}

void CongestionMap::fade(Isa isa) {
  Shape& shape = shape_[0];
  for (std::uint32_t* left : {&shape.standing_for, &shape.jammed_for}) *left -= *left > 0 ? 1 : 0;
  THRONG_KERNEL(isa, fade_cells)(buckets_.data(), shape.bucket_count);
}

void CongestionMap::add(Isa isa, std::span<const CongestionSource> sources) {
  THRONG_KERNEL(isa, splat)(grid(), buckets_.data(), sources.data(), sources.size());
  for (const CongestionSource& source : sources) {
    if (source.layer == CongestionLayer::everyone) continue;
    std::uint32_t& left =
        source.layer == CongestionLayer::slow ? shape_[0].jammed_for : shape_[0].standing_for;
    if (left < kPeriodsToFade && at(source.position, source.layer).density > kCrowdAbove)
      left = kPeriodsToFade;
  }
}

void CongestionMap::save(Writer& writer) const {
  const Shape& shape = shape_[0];
  writer.section("CONG");
  writer.put(shape.cell, shape.storey, shape.standing_for, shape.jammed_for, shape.bucket_count);
  // Runs of buckets that have been used, each after a count of those before it that have not.
  const auto is_used = [](const CongestionBucket& bucket) {
    return std::bit_cast<std::array<std::uint64_t, 2>>(bucket) != std::array<std::uint64_t, 2>{};
  };
  for (auto rest = buckets_.first(shape.bucket_count); !rest.empty();) {
    const auto first = std::ranges::find_if(rest, is_used);
    const std::span run(first, std::find_if_not(first, rest.end(), is_used));
    writer.put(static_cast<std::uint32_t>(first - rest.begin()), static_cast<std::uint32_t>(run.size()));
    writer.put_bytes(std::as_bytes(run));
    rest = {run.end(), rest.end()};
  }
}

Status CongestionMap::load(const Container& file) {
  reshape(kUnfitted);
  if (!file.has("CONG")) return {};
  Reader reader = file.section("CONG");
  Shape shape{};
  reader.get_each(shape.cell, shape.storey, shape.standing_for, shape.jammed_for, shape.bucket_count);
  if (reader.require(shape.cell >= 0.01F && shape.cell <= 1000 && shape.storey >= 0.005F &&
                         shape.storey <= 2000 && std::has_single_bit(shape.bucket_count) &&
                         shape.bucket_count <= buckets_.size(),
                     "the congestion map is out of range")) {
    reshape(shape);
    for (auto rest = buckets_.first(shape.bucket_count); !rest.empty();) {
      const std::uint64_t unused = reader.get<std::uint32_t>(), used = reader.get<std::uint32_t>();
      if (!reader.require(unused + used > 0 && unused + used <= rest.size(),
                          "the congestion map is too long"))
        break;
      reader.get_bytes(std::as_writable_bytes(rest.subspan(unused, used)));
      rest = rest.subspan(unused + used);
    }
  }
  return reader.status();
}

}  // namespace throng
