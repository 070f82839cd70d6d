#include "congestion/congestion_map.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/prefetch.hpp"

namespace throng {
namespace {

constexpr float kRadiiPerCell = 4;
constexpr std::uint32_t kLeastBuckets = 2048;
/// Of 256: what is left of a cell after a period. So the map is a mean over the last second or so.
constexpr std::int16_t kKept = 200;
constexpr std::uint32_t kPeriodsToFade = 16;
/// A few who meet by chance do not come to this density.
constexpr float kCrowdAbove = 0.4F;
/// Cells are sized again when the bodies have grown or shrunk by this factor.
constexpr float kRefitBeyond = 1.25F;
/// An agent within this share of the next storey counts there too, so that a slope has no seams.
constexpr float kStoreyOverlap = 1.0F / 3;
/// A cell takes no more beyond this. Its flow is no greater, so nothing overflows.
constexpr std::int32_t kMostDensity = 32000;
/// Cells along each side that one body may cover.
constexpr float kWidestBody = 16;

std::uint32_t buckets_for(std::uint32_t agents) { return std::max(std::bit_ceil(agents), kLeastBuckets); }

/// The cell that holds a coordinate, which is in cells.
std::uint32_t cell_of(float cells) {
  const auto whole = static_cast<std::int32_t>(cells);
  return static_cast<std::uint32_t>(whole - (cells < static_cast<float>(whole) ? 1 : 0));
}

/// A CongestionCell as one word, with no tag.
std::uint64_t amount_of(float density, Vec2 heading) {
  const auto field = [](float value) {
    return std::uint64_t{static_cast<std::uint16_t>(static_cast<std::int32_t>(value))};
  };
  return field(density) | field(density * heading.z) << 32 | field(density * heading.x) << 48;
}

/// Holds additions to cells back while their buckets come into the cache.
class Additions {
 public:
  explicit Additions(CongestionBucket* buckets) : buckets_(buckets) {}

  void make_room(std::uint32_t count) {
    if (count_ + count > std::size(held_)) flush();
  }
  void push(CellAddress<std::uint32_t> address, std::uint64_t amount) {
    prefetch_line(buckets_ + address.bucket);
    held_[count_++] = {buckets_[address.bucket].cells, amount | (address.tag & 0xFFFF0000)};
  }
  void flush() {
    for (const auto& [cells, added] : std::span(held_, std::exchange(count_, 0))) {
      // Which of the two it is, and whether it is new, is anyone's guess. So neither has a branch.
      const auto tag = static_cast<std::uint16_t>(added >> 16);
      const bool second =
          (cells[0].tag != tag) & ((cells[1].tag == tag) | (cells[1].density < cells[0].density));
      CongestionCell& cell = cells[second ? 1 : 0];
      const std::uint64_t before = std::bit_cast<std::uint64_t>(cell) & (0 - std::uint64_t{cell.tag == tag}) &
                                   ~std::uint64_t{0xFFFF0000};
      // Without this bit, one flow would carry into the other.
      constexpr std::uint64_t kSign = std::uint64_t{1} << 47;
      const std::uint64_t sum = ((before & ~kSign) + (added & ~kSign)) ^ ((before ^ added) & kSign);
      if (static_cast<std::uint16_t>(sum) <= kMostDensity) cell = std::bit_cast<CongestionCell>(sum);
    }
  }

 private:
  CongestionBucket* buckets_;
  std::size_t count_ = 0;
  struct {
    CongestionCell* cells;
    std::uint64_t added;
  } held_[128];
};

}  // namespace

CongestionMap::CongestionMap(Arena& arena, std::uint32_t max_agents)
    : shape_(arena.state<Shape>(1)), buckets_(arena.state<CongestionBucket>(buckets_for(max_agents))) {
  if (!arena.failed()) reshape(kUnfitted);
}

CongestionMap::Sample CongestionMap::at(Vec3 point, CongestionLayer layer) const {
  const CongestionGrid map = grid(layer);
  const auto [bucket, tag] = address_of(map, cell_of(point.x * map.per_cell), cell_of(point.z * map.per_cell),
                                        cell_of(point.y * map.per_storey + 0.5F) + map.layer);
  for (const CongestionCell& cell : buckets_[bucket].cells) {
    if (cell.tag != tag >> 16) continue;
    constexpr float kUnit = 1 / CongestionCell::kWhole;
    return {static_cast<float>(cell.density) * kUnit,
            Vec2{static_cast<float>(cell.flow_x), static_cast<float>(cell.flow_z)} * kUnit};
  }
  return {};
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

void CongestionMap::fade() {
  Shape& shape = shape_[0];
  for (std::uint32_t* left : {&shape.standing_for, &shape.jammed_for}) *left -= *left > 0 ? 1 : 0;
  for (CongestionBucket& bucket : buckets_.first(shape.bucket_count)) {
    // Most of a large map is empty, but for the tags.
    constexpr auto kAmounts = std::bit_cast<std::uint64_t>(CongestionCell{-1, 0, -1, -1});
    if (((std::bit_cast<std::uint64_t>(bucket.cells[0]) | std::bit_cast<std::uint64_t>(bucket.cells[1])) &
         kAmounts) == 0)
      continue;
    // As one row of numbers, which compilers turn into vector code. The tags are kept whole. Rounding is
    // towards zero, so that a cell does empty.
    constexpr std::int16_t kLost = (256 - kKept) * 256;
    constexpr std::int16_t kLostOf[8] = {kLost, 0, kLost, kLost, kLost, 0, kLost, kLost};
    constexpr std::int16_t kRounds[8] = {1, 0, 1, 1, 1, 0, 1, 1};
    auto values = std::bit_cast<std::array<std::int16_t, 8>>(bucket);
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto lost = static_cast<std::int16_t>(values[index] * kLostOf[index] >> 16);
      values[index] =
          static_cast<std::int16_t>(values[index] - lost - (values[index] > 0 ? kRounds[index] : 0));
    }
    bucket = std::bit_cast<CongestionBucket>(values);
  }
}

// A body is spread evenly over a square of its own area, or of one cell if that is more.
void CongestionMap::add(std::span<const CongestionSource> sources) {
  const CongestionGrid map = grid();
  Additions additions(buckets_.data());
  for (const auto& [layer, position, radius, heading, weight] : sources) {
    const float area = kPi * radius * radius * map.per_cell * map.per_cell;
    const float side = area <= 1 ? 1 : std::min(std::sqrt(area), kWidestBody);
    const float density = std::min(area, 1.0F) * weight * (CongestionCell::kWhole * (1 - kKept / 256.0F));
    const Vec2 low = flat(position) * map.per_cell - Vec2{side / 2, side / 2};
    const std::uint32_t first_x = cell_of(low.x), first_z = cell_of(low.z);
    const Vec2 start = low - Vec2{static_cast<float>(static_cast<std::int32_t>(first_x)),
                                  static_cast<float>(static_cast<std::int32_t>(first_z))};
    const auto covered = [&](float from, std::uint32_t cell) {
      const auto edge = static_cast<float>(cell);
      return std::max(std::min(edge + 1, from + side) - std::max(edge, from), 0.0F);
    };
    const float storey = position.y * map.per_storey + 0.5F;
    const std::uint32_t lowest = cell_of(storey - kStoreyOverlap),
                        storeys = cell_of(storey + kStoreyOverlap) + 1 - lowest;
    const auto address = [&, y = lowest + static_cast<std::uint32_t>(layer)](std::uint32_t x, std::uint32_t z,
                                                                             std::uint32_t above) {
      return address_of(map, first_x + x, first_z + z, y + above);
    };
    const auto amount = [&, way = heading](std::uint32_t x, std::uint32_t z) {
      return amount_of(density * covered(start.x, x) * covered(start.z, z), way);
    };
    if (side == 1) {  // The usual case, without loops.
      const std::uint64_t amounts[] = {amount(0, 0), amount(1, 0), amount(0, 1), amount(1, 1)};
      for (std::uint32_t above = 0; above < storeys; ++above) {
        additions.make_room(4);
        for (std::uint32_t cell = 0; cell < 4; ++cell)
          additions.push(address(cell % 2, cell / 2, above), amounts[cell]);
      }
    } else {
      const std::uint32_t cells = static_cast<std::uint32_t>(side) + 2;
      for (std::uint32_t row = 0; row < storeys * cells; ++row) {
        additions.make_room(cells);
        for (std::uint32_t x = 0; x < cells; ++x)
          additions.push(address(x, row % cells, row / cells), amount(x, row % cells));
      }
    }
  }
  additions.flush();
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
