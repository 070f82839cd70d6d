// Writes the congestion map: fades it, and splats bodies onto it. A body is spread evenly over a square of
// its own area, or of one cell if that is more. First a lane is a body, and then a cell of a block of two by
// two, on two storeys.
#include "congestion/congestion_lanes.hpp"

namespace throng::THRONG_LANES {
namespace {

/// An agent within this share of the next storey counts there too, so that a slope has no seams.
constexpr float kStoreyOverlap = 1.0F / 3;
/// A cell takes no more beyond this. Its flow is no greater, so nothing overflows.
constexpr std::int32_t kMostDensity = 32000;
/// Cells along each side that one body may cover.
constexpr float kWidestBody = 16;
/// Their buckets come into the cache together.
constexpr std::uint32_t kBodiesAtOnce = 32;

// The two halves of a CongestionSource.
template <typename Number>
struct SourcePlace {
  Number layer, x, y, z;
};
template <typename Number>
struct SourceBody {
  Number radius, heading_x, heading_z, weight;
};
static_assert(sizeof(CongestionSource) == sizeof(SourcePlace<float>) + sizeof(SourceBody<float>));

/// Lengths are in cells.
struct Squares {
  std::int32_t first_x[kBodiesAtOnce], first_z[kBodiesAtOnce];
  std::int32_t first_storey[kBodiesAtOnce], storeys[kBodiesAtOnce];
  float start_x[kBodiesAtOnce], start_z[kBodiesAtOnce];  ///< Within the first cell.
  float side[kBodiesAtOnce], density[kBodiesAtOnce];
};

THRONG_ALWAYS_INLINE void measure(const CongestionGrid& grid, const CongestionSource* sources,
                                  std::uint32_t index, std::uint32_t count, Squares& squares) {
  const auto source_of = [&](std::uint32_t lane) {
    return sources + (index + lane < count ? index + lane : count - 1);
  };
  const auto place = load_records<SourcePlace>(source_of);
  const auto body = load_records<SourceBody>([&](std::uint32_t lane) { return &source_of(lane)->radius; });
  const Floats area = body.radius * kPi * body.radius * grid.per_cell * grid.per_cell;
  const Floats side = clamp(sqrt(area), 1.0F, kWidestBody);
  const Vectors low = Vectors{place.x, place.z} * grid.per_cell - Vectors{side, side} * 0.5F;
  const Ints x = cell_of(low.x), z = cell_of(low.z);
  const Floats storey = place.y * grid.per_storey + 0.5F;
  const Ints lowest = cell_of(storey - kStoreyOverlap);
  store(squares.first_x + index, x);
  store(squares.first_z + index, z);
  store(squares.first_storey + index, lowest + as_ints(place.layer));
  store(squares.storeys + index, cell_of(storey + kStoreyOverlap) + 1 - lowest);
  store(squares.start_x + index, low.x - to_floats(x));
  store(squares.start_z + index, low.z - to_floats(z));
  store(squares.side + index, side);
  store(squares.density + index,
        min(area, 1.0F) * body.weight * (CongestionCell::kWhole * (1 - CongestionCell::kKept / 256.0F)));
  for (int row = 0; row < 2; ++row) {
    std::int32_t buckets[kLanes];
    store(buckets, address_of(grid, x, z + row, lowest + as_ints(place.layer)).bucket);
    for (const std::int32_t bucket : buckets) prefetch_line(grid.buckets + bucket);
  }
}

/// A cell that is new takes the place of the emptier in its bucket. Lanes with one bucket must be alike.
THRONG_ALWAYS_INLINE void add_to_cells(CongestionBucket* all, const CellAddress<Ints>& address, Mask wanted,
                                       Floats density, Vec2 heading) {
  constexpr std::int32_t kLow = 0xFFFF;
  std::uint32_t buckets[kLanes];
  store(buckets, address.bucket);
  const auto bucket_of = [&](std::uint32_t lane) { return all + buckets[lane]; };
  const auto pair = load_records<CellPair>(bucket_of);
  const auto [in_first, in_second, head, flow] = find_cell(pair, address);
  const Ints sum = (head + to_ints(density)) & kLow;
  const Floats new_head = as_floats(sum | (address.tag & ~kLow));
  const Floats new_flow = as_floats(((flow + to_ints(density * heading.z)) & kLow) |
                                    ((flow & ~kLow) + (to_ints(density * heading.x) << 16)));
  const Mask fits = wanted & !(sum > kMostDensity);
  const Mask takes_second =
      (!in_first) & (in_second | ((as_ints(pair.second_head) & kLow) < (as_ints(pair.first_head) & kLow)));
  const Mask first = fits & !takes_second, second = fits & takes_second;
  store_records<CellPair>(
      bucket_of, {select(first, new_head, pair.first_head), select(first, new_flow, pair.first_flow),
                  select(second, new_head, pair.second_head), select(second, new_flow, pair.second_flow)});
}

/// The block of cells that starts so far into the body's square.
THRONG_ALWAYS_INLINE void add_block(const CongestionGrid& grid, CongestionBucket* buckets,
                                    const Squares& squares, std::uint32_t index, Vec2 heading, int from_x,
                                    int from_z, int cells) {
  const auto covered = [side = squares.side[index]](float start, Ints cell) {
    return max(min(to_floats(cell) + 1.0F, start + side) - max(to_floats(cell), start), 0.0F);
  };
  const int count = kLanes > 4 ? 8 : 4 * squares.storeys[index];
  for (int first = 0; first < count; first += kLanes) {
    const Ints number = lane_numbers() + first;
    const Ints x = (number & 1) + from_x, z = (number >> 1 & 1) + from_z;
    // With one storey, the upper lanes do just as the lower.
    const Ints above = number >> 2 & (squares.storeys[index] - 1);
    add_to_cells(
        buckets,
        address_of(grid, x + squares.first_x[index], z + squares.first_z[index],
                   above + squares.first_storey[index]),
        max(x, z) < cells,
        covered(squares.start_x[index], x) * squares.density[index] * covered(squares.start_z[index], z),
        heading);
  }
}

Ints faded(Ints amount) {
  return amount - (amount * (256 - CongestionCell::kKept) >> 8) - select(amount > 0, Ints(1), Ints(0));
}

}  // namespace

void fade_cells(CongestionBucket* buckets, std::size_t count) {
  constexpr std::size_t kPerLine = 4, kLinesAhead = 32;
  constexpr int kWords = kPerLine * sizeof(CongestionBucket) / sizeof(std::int32_t);
  for (std::size_t first = 0; first + kPerLine <= count; first += kPerLine) {
    prefetch_line(buckets + first + kPerLine * kLinesAhead);
    auto* words = reinterpret_cast<std::int32_t*>(buckets + first);
    // Every other word has a tag in its upper half.
    const auto tags_from = [](int index) {
      return select(((lane_numbers() + index) & 1) == 0, Ints(~0xFFFF), Ints(0));
    };
    Ints held = 0;
    for (int index = 0; index < kWords; index += kLanes)
      held = held | (load(words + index) & (tags_from(index) ^ -1));
    if (all(held == 0)) continue;  // As most of a large map is.
    for (int index = 0; index < kWords; index += kLanes) {
      const Ints word = load(words + index), tags = tags_from(index);
      const Ints amounts = word & (tags ^ -1);
      store(words + index,
            (word & tags) | faded(amounts >> 16) << 16 | (faded(amounts << 16 >> 16) & 0xFFFF));
    }
  }
}

void splat(const CongestionGrid& map, CongestionBucket* buckets, const CongestionSource* sources,
           std::size_t count) {
  const CongestionGrid grid = map;  // A copy, which writing a cell cannot change.
  for (std::size_t done = 0; done < count; done += kBodiesAtOnce) {
    const auto size = static_cast<std::uint32_t>(count - done < kBodiesAtOnce ? count - done : kBodiesAtOnce);
    Squares squares;
    for (std::uint32_t index = 0; index < size; index += kLanes)
      measure(grid, sources + done, index, size, squares);
    for (std::uint32_t index = 0; index < size; ++index) {
      const Vec2 heading = sources[done + index].heading;
      if (squares.side[index] == 1) {  // The usual case, without loops.
        add_block(grid, buckets, squares, index, heading, 0, 0, 2);
        continue;
      }
      const int cells = static_cast<int>(squares.side[index]) + 2;
      for (int z = 0; z < cells; z += 2) {
        for (int x = 0; x < cells; x += 2) add_block(grid, buckets, squares, index, heading, x, z, cells);
      }
    }
  }
}

}  // namespace throng::THRONG_LANES
