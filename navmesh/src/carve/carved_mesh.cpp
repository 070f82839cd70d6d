#include "carve/carved_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <utility>

#include "carve/carve_tile.hpp"
#include "jobs/float_mode.hpp"
#include "jobs/heap_jobs.hpp"

namespace throng {
namespace {

/// An obstacle with its slot, or with a tile that was built with it.
struct Entry {
  std::uint32_t key;
  Obstacle obstacle;
};
static_assert(sizeof(Entry) == 4 * (8 + 2 * kMaxPrismCorners), "stored as it is, so it must have no padding");

/// All that a carved mesh follows from.
struct Record {
  std::vector<Entry> obstacles;      ///< By slot.
  std::vector<std::uint32_t> queue;  ///< Tiles to rebuild, oldest first.
  std::vector<Entry> built;          ///< By tile, and then in the order of cutting.
};

template <typename Entries>
auto with_key(Entries& entries, std::uint32_t key) {
  return equal_span(entries, key, &Entry::key);
}

void replace(std::vector<Entry>& entries, std::span<const Entry> old, std::span<const Entry> with) {
  const auto first = entries.begin() + (old.data() - entries.data());
  entries.insert(entries.erase(first, first + std::ssize(old)), with.begin(), with.end());
}

bool same_obstacles(std::span<const Entry> a, std::span<const Entry> b) {
  return std::ranges::equal(a, b, {}, &Entry::obstacle, &Entry::obstacle);
}

bool same_bytes(std::span<const Entry> a, std::span<const Entry> b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size_bytes()) == 0);
}

bool same_carving(const Carving* a, const Carving* b) {
  if (a == nullptr || b == nullptr) return a == b;
  const auto same_corners = [](const Poly& p, const Poly& q) {
    return std::ranges::equal(p.corners, q.corners);
  };
  return a->sources == b->sources && std::ranges::equal(a->pieces.polys, b->pieces.polys, same_corners);
}

template <typename Put>
void write_record(const Record& record, const Put& put) {
  const auto put_list = [&](const auto& values) {
    const auto count = static_cast<std::uint32_t>(values.size());
    put(std::as_bytes(std::span(&count, 1)));
    put(std::as_bytes(std::span(values)));
  };
  put_list(record.obstacles);
  put_list(record.queue);
  put_list(record.built);
}

void read_record(Reader& reader, Record& record) {
  const auto get_list = [&](auto& values) {
    values.resize(reader.get_count(sizeof values[0]));
    reader.get_bytes(std::as_writable_bytes(std::span(values)));
  };
  get_list(record.obstacles);
  get_list(record.queue);
  get_list(record.built);
}

std::size_t size_of(const Record& record) {
  std::size_t size = 0;
  write_record(record, [&](std::span<const std::byte> bytes) { size += bytes.size(); });
  return size;
}

std::size_t size_of(const Carving* carving) {
  return carving != nullptr ? carving->pieces.bytes() + bytes_of(carving->sources, carving->parents) : 0;
}

/// Whether the image starts with the record.
bool starts_with(std::span<const std::byte> image, const Record& record) {
  bool same = true;
  write_record(record, [&](std::span<const std::byte> bytes) {
    same = same && bytes.size() <= image.size() &&
           (bytes.empty() || std::memcmp(image.data(), bytes.data(), bytes.size()) == 0);
    if (same) image = image.subspan(bytes.size());
  });
  return same;
}

bool is_empty(const Record& record) {
  return record.obstacles.empty() && record.queue.empty() && record.built.empty();
}

Status check_obstacles(const Record& record, std::uint32_t max_obstacles, Reader& reader) {
  const auto valid = [](const Entry& entry) { return is_valid(entry.obstacle); };
  reader.require(std::ranges::all_of(record.obstacles, valid) && std::ranges::all_of(record.built, valid),
                 "an obstacle is out of range");
  reader.require(std::ranges::adjacent_find(record.obstacles, std::greater_equal{}, &Entry::key) ==
                     record.obstacles.end(),
                 "obstacles are out of order");
  THRONG_TRY(reader.status());
  if (record.obstacles.empty() || record.obstacles.back().key < max_obstacles) return {};
  return Status::error(StatusCode::capacity, "the save uses obstacle slot %u: raise max_obstacles",
                       record.obstacles.back().key);
}

Status check_tiles(const Record& record, std::size_t tile_count, Reader& reader) {
  std::vector<std::uint32_t> queue = record.queue;
  std::ranges::sort(queue);
  reader.require(
      std::ranges::adjacent_find(queue) == queue.end() && (queue.empty() || queue.back() < tile_count),
      "a tile waits twice, or does not exist");
  reader.require(std::ranges::is_sorted(record.built, {}, &Entry::key) &&
                     (record.built.empty() || record.built.back().key < tile_count),
                 "carved tiles are out of order, or do not exist");
  return reader.status();
}

}  // namespace

class CarvedMesh::State {
 public:
  explicit State(const Mesh& baked)
      : baked_(baked), mesh_(baked), carvings_(baked.tiles.size()), queued_(baked.tiles.size()) {}

  const Mesh& mesh() const { return mesh_; }
  const Record& record() const { return record_; }
  bool is_carved(std::uint32_t tile) const { return carvings_[tile] != nullptr; }
  const Carving& carving(std::uint32_t tile) const { return *carvings_[tile]; }
  std::uint32_t carved_count() const { return carved_count_; }

  void make_room() {
    std::vector<Entry>& obstacles = record_.obstacles;
    if (obstacles.size() == obstacles.capacity()) obstacles.reserve(2 * obstacles.size() + 1);
    record_.queue.reserve(queued_.size());
  }

  /// Null removes it.
  void set(std::uint32_t slot, const Obstacle* obstacle) {
    const FloatMode mode;
    keep();
    const auto found = with_key(record_.obstacles, slot);
    if (!found.empty()) {
      if (obstacle != nullptr && found[0].obstacle == *obstacle) return;
      enqueue(found[0].obstacle);
    }
    if (obstacle == nullptr) {
      replace(record_.obstacles, found, {});
      return;
    }
    enqueue(*obstacle);
    if (found.empty()) {
      const Entry entry{slot, *obstacle};
      replace(record_.obstacles, found, {&entry, 1});
    } else {
      found[0].obstacle = *obstacle;
    }
  }

  TileChanges rebuild(Jobs& jobs, std::uint32_t max_tiles, const TileChanges& baked) {
    const FloatMode mode;
    keep();
    const std::vector<std::uint32_t>& queue = record_.queue;
    const auto end = queue.begin() + std::min<std::ptrdiff_t>(max_tiles, std::ssize(queue));
    stale_.assign(queue.begin(), end);
    stale_.insert(stale_.end(), baked.rebuilt.begin(), baked.rebuilt.end());
    sort_unique(stale_);
    spare_.queue.assign(end, queue.end());

    std::vector<Entry> wanted;
    add_wanted(record_.obstacles, stale_, wanted);
    std::erase_if(stale_, [&](std::uint32_t tile) {
      return same_obstacles(with_key(record_.built, tile), with_key(wanted, tile));
    });
    spare_.built.clear();
    const Entry* next = record_.built.data();
    for (const std::uint32_t tile : stale_) {
      const std::span<const Entry> old = with_key(record_.built, tile);
      const std::span<const Entry> fresh = with_key(wanted, tile);
      spare_.built.insert(spare_.built.end(), next, old.data());
      spare_.built.insert(spare_.built.end(), fresh.begin(), fresh.end());
      next = old.data() + old.size();
    }
    spare_.built.insert(spare_.built.end(), next, std::as_const(record_.built).data() + record_.built.size());
    swap_records(swapped_ = Swapped::tiles);
    return carve_stale(jobs, baked);
  }

  /// Where restore() takes its record from.
  Record& spare() {
    keep();
    return spare_;
  }

  /// Makes the spare record show all its obstacles, whatever tiles it named.
  void settle_spare() {
    stale_.clear();
    for (const Entry& entry : spare_.obstacles) {
      for_tiles_under(entry.obstacle, [&](std::uint32_t tile) { stale_.push_back(tile); });
    }
    sort_unique(stale_);
    spare_.queue.clear();
    spare_.built.clear();
    add_wanted(spare_.obstacles, stale_, spare_.built);
  }

  TileChanges restore(Jobs& jobs, const TileChanges& baked) {
    swap_records(swapped_ = Swapped::all);
    stale_.clear();
    if (!same_bytes(record_.built, spare_.built)) {
      for (const Record* record : {&record_, &spare_}) {
        for (const Entry& entry : record->built) stale_.push_back(entry.key);
      }
      sort_unique(stale_);
      std::erase_if(stale_, [&](std::uint32_t tile) {
        return same_obstacles(with_key(record_.built, tile), with_key(spare_.built, tile));
      });
    }
    return carve_stale(jobs, baked);
  }

  void undo() {
    swap_tiles();
    swap_carvings();
    swap_records(swapped_);
    keep();
  }

  void keep() {
    other_tiles_.clear();
    other_carvings_.clear();
    swapped_ = Swapped::nothing;
  }

  std::size_t bytes() const {
    return sizeof *this + bytes_of(mesh_.tiles, carvings_) + size_of(record_) + size_of(spare_) +
           carving_bytes_;
  }

 private:
  enum class Swapped : std::uint8_t { nothing, tiles, all };

  // A change is worked out aside, stage by stage, and swapped in. The same swaps take it back.

  void swap_records(Swapped parts) {
    if (parts == Swapped::nothing) return;
    if (parts == Swapped::all) record_.obstacles.swap(spare_.obstacles);
    record_.queue.swap(spare_.queue);
    record_.built.swap(spare_.built);
    for (const std::uint32_t tile : spare_.queue) queued_[tile] = false;
    for (const std::uint32_t tile : record_.queue) queued_[tile] = true;
  }

  void swap_carvings() {
    for (std::size_t index = 0; index < other_carvings_.size(); ++index) {
      const std::uint32_t tile = rebuilt_[index];
      carved_count_ +=
          static_cast<int>(other_carvings_[index] != nullptr) - static_cast<int>(is_carved(tile));
      carving_bytes_ += size_of(other_carvings_[index].get()) - size_of(carvings_[tile].get());
      carvings_[tile].swap(other_carvings_[index]);
    }
  }

  void swap_tiles() {
    for (std::size_t index = 0; index < other_tiles_.size(); ++index)
      mesh_.tiles[changed_tile(index)].swap(other_tiles_[index]);
  }

  /// The rebuilt tiles, and then the relinked ones.
  std::uint32_t changed_tile(std::size_t index) const {
    return index < rebuilt_.size() ? rebuilt_[index] : relinked_[index - rebuilt_.size()];
  }

  /// In rising order, and only those with polygons.
  template <typename Visit>
  void for_tiles_under(const Obstacle& obstacle, const Visit& visit) const {
    const Rectangle reach = reach_of(obstacle, baked_.agent_radius);
    const auto index = [&](float metres, float least, float most) {
      return static_cast<int>(std::clamp(std::floor(metres / baked_.tile_size), least, most));
    };
    const Vec2 low = reach.low - baked_.origin;
    const Vec2 high = reach.high - baked_.origin;
    const auto columns = static_cast<float>(baked_.columns);
    const auto rows = static_cast<float>(baked_.rows);
    for (int row = index(low.z, 0, rows); row <= index(high.z, -1, rows - 1); ++row) {
      for (int column = index(low.x, 0, columns); column <= index(high.x, -1, columns - 1); ++column) {
        const std::uint32_t tile = row * baked_.columns + column;
        if (!baked_.tiles[tile]->polys.empty()) visit(tile);
      }
    }
  }

  void enqueue(const Obstacle& obstacle) {
    for_tiles_under(obstacle, [&](std::uint32_t tile) {
      if (!queued_[tile]) record_.queue.push_back(tile);
      queued_[tile] = true;
    });
  }

  /// The obstacles over each of the sorted tiles.
  void add_wanted(std::span<const Entry> obstacles, std::span<const std::uint32_t> tiles,
                  std::vector<Entry>& wanted) const {
    for (const Entry& entry : obstacles) {
      for_tiles_under(entry.obstacle, [&](std::uint32_t tile) {
        if (std::ranges::binary_search(tiles, tile)) wanted.push_back({tile, entry.obstacle});
      });
    }
    std::ranges::stable_sort(wanted, {}, &Entry::key);
  }

  template <typename Visit>
  void for_baked_neighbours(std::uint32_t tile, const Visit& visit) const {
    for (const Portal& portal : baked_.tiles[tile]->portals) {
      if (tile_of(portal.to) != tile) visit(tile_of(portal.to));
    }
  }

  /// Brings the stale tiles into line with the record.
  TileChanges carve_stale(Jobs& jobs, const TileChanges& baked) {
    stale_.insert(stale_.end(), baked.rebuilt.begin(), baked.rebuilt.end());
    sort_unique(stale_);
    if (stale_.empty()) return {};
    std::vector<std::unique_ptr<Carving>> made(stale_.size());
    for_each_on_heap(jobs, "carve", static_cast<std::uint32_t>(stale_.size()),
                     [&](std::uint32_t index, std::uint32_t) {
                       std::vector<Obstacle> obstacles;
                       for (const Entry& entry : with_key(record_.built, stale_[index]))
                         obstacles.push_back(entry.obstacle);
                       made[index] = carve_tile(baked_, stale_[index], obstacles);
                     });
    std::uint32_t lost = 0;
    rebuilt_.clear();
    relinked_.assign(baked.relinked.begin(), baked.relinked.end());
    for (std::size_t index = 0; index < made.size(); ++index) {
      const std::uint32_t tile = stale_[index];
      if (same_carving(made[index].get(), carvings_[tile].get()) &&
          !std::ranges::binary_search(baked.rebuilt, tile))
        continue;
      if (made[index]) lost += made[index]->pieces_lost;
      made[rebuilt_.size()].swap(made[index]);
      rebuilt_.push_back(tile);
      for_baked_neighbours(tile, [&](std::uint32_t other) { relinked_.push_back(other); });
    }
    sort_unique(relinked_);
    std::erase_if(relinked_, [&](std::uint32_t tile) { return std::ranges::binary_search(rebuilt_, tile); });
    made.resize(rebuilt_.size());
    other_carvings_ = std::move(made);
    swap_carvings();
    link_changed(jobs);
    return {rebuilt_, relinked_, lost};
  }

  void link_changed(Jobs& jobs) {
    const auto count = static_cast<std::uint32_t>(rebuilt_.size() + relinked_.size());
    std::vector<std::shared_ptr<const Tile>> linked(count);
    for_each_on_heap(jobs, "link", count, [&](std::uint32_t index, std::uint32_t) {
      const std::uint32_t tile = changed_tile(index);
      bool as_baked = !is_carved(tile);
      for_baked_neighbours(tile, [&](std::uint32_t other) { as_baked = as_baked && !is_carved(other); });
      linked[index] = as_baked ? baked_.tiles[tile]
                               : std::make_shared<const Tile>(link_carved_tile(baked_, carvings_, tile));
    });
    other_tiles_ = std::move(linked);
    swap_tiles();
  }

  const Mesh& baked_;
  Mesh mesh_;
  Record record_, spare_;
  std::vector<std::unique_ptr<Carving>> carvings_;  ///< By tile.
  std::vector<bool> queued_;                        ///< By tile.
  std::uint32_t carved_count_ = 0;
  std::size_t carving_bytes_ = 0;
  std::vector<std::uint32_t> stale_, rebuilt_, relinked_;

  // What the last change replaced, with spare_.
  Swapped swapped_ = Swapped::nothing;
  std::vector<std::unique_ptr<Carving>> other_carvings_;  ///< By rebuilt_.
  std::vector<std::shared_ptr<const Tile>> other_tiles_;  ///< By changed_tile().
};

CarvedMesh::CarvedMesh(const Mesh& baked, std::uint32_t max_obstacles)
    : baked_(&baked), current_(&baked), max_obstacles_(max_obstacles) {}
CarvedMesh::CarvedMesh(CarvedMesh&&) noexcept = default;
CarvedMesh::~CarvedMesh() = default;

CarvedMesh::State& CarvedMesh::state() {
  if (!state_) state_ = std::make_unique<State>(*baked_);
  return *state_;
}

TileChanges CarvedMesh::adopt(const TileChanges& changes) {
  if (!changes.empty()) current_ = &state_->mesh();
  return changes;
}

bool CarvedMesh::has_baked_polygons(std::uint32_t tile) const { return !state_ || !state_->is_carved(tile); }
std::uint32_t CarvedMesh::parent_of(PolyId poly) const {
  return has_baked_polygons(tile_of(poly)) ? index_of(poly)
                                           : state_->carving(tile_of(poly)).parents[index_of(poly)];
}
std::uint32_t CarvedMesh::carved_count() const { return state_ ? state_->carved_count() : 0; }
std::size_t CarvedMesh::bytes() const { return state_ ? state_->bytes() : 0; }

const Obstacle& CarvedMesh::obstacle(std::uint32_t slot) const {
  return with_key(state_->record().obstacles, slot)[0].obstacle;
}

bool CarvedMesh::has_obstacle(std::uint32_t slot) const {
  return state_ && !with_key(state_->record().obstacles, slot).empty();
}

void CarvedMesh::make_room() { state().make_room(); }

void CarvedMesh::set_obstacle(std::uint32_t slot, const ObstacleDef& def) {
  const Obstacle obstacle = make_obstacle(def);
  state().set(slot, &obstacle);
}

Status CarvedMesh::move_obstacle(std::uint32_t slot, Vec3 position, float yaw) {
  THRONG_TRY(check_placement(position, yaw));
  if (!has_obstacle(slot))
    return Status::error(StatusCode::stale_handle, "there is no obstacle in slot %u", slot);
  Obstacle obstacle = with_key(state_->record().obstacles, slot)[0].obstacle;
  obstacle.position = position;
  obstacle.yaw = yaw;
  state_->set(slot, &obstacle);
  return {};
}

void CarvedMesh::remove_obstacle(std::uint32_t slot) {
  if (state_) state_->set(slot, nullptr);
}

std::uint32_t CarvedMesh::pending() const {
  return state_ ? static_cast<std::uint32_t>(state_->record().queue.size()) : 0;
}

TileChanges CarvedMesh::rebuild(Jobs& jobs, std::uint32_t max_tiles) {
  return pending() > 0 ? adopt(state_->rebuild(jobs, max_tiles, {})) : TileChanges{};
}

TileChanges CarvedMesh::follow(const TileChanges& baked, Jobs& jobs) {
  return baked.empty() ? baked : adopt(state_->rebuild(jobs, 0, baked));
}

void CarvedMesh::undo() {
  if (state_) state_->undo();
}

void CarvedMesh::keep() {
  if (state_) state_->keep();
}

void CarvedMesh::save(Writer& writer) const {
  const Record none;
  write_record(state_ ? state_->record() : none,
               [&](std::span<const std::byte> bytes) { writer.put_bytes(bytes); });
}

Result<TileChanges> CarvedMesh::load(Reader& reader, Jobs& jobs, bool other_mesh, const TileChanges& baked) {
  const FloatMode mode;
  Record record;
  read_record(reader, record);
  THRONG_TRY(check_obstacles(record, max_obstacles_, reader));
  if (!other_mesh) THRONG_TRY(check_tiles(record, baked_->tiles.size(), reader));
  if (!state_ && is_empty(record)) return TileChanges{};
  state().spare() = std::move(record);
  if (other_mesh) state_->settle_spare();
  return adopt(state_->restore(jobs, baked));
}

std::size_t CarvedMesh::rollback_size() const {
  return state_ ? size_of(state_->record()) : size_of(Record{});
}

void CarvedMesh::take_rollback(std::span<std::byte> image) const {
  const Record none;
  auto out = image.begin();
  write_record(state_ ? state_->record() : none,
               [&](std::span<const std::byte> bytes) { out = std::copy(bytes.begin(), bytes.end(), out); });
}

TileChanges CarvedMesh::restore_rollback(std::span<const std::byte>& image, Jobs& jobs,
                                         const TileChanges& baked) {
  keep();
  const Record none;
  if (baked.empty() && starts_with(image, state_ ? state_->record() : none)) {
    image = image.subspan(rollback_size());
    return {};
  }
  Reader reader(image);
  Record& record = state().spare();
  read_record(reader, record);
  image = image.subspan(std::min(size_of(record), image.size()));
  return adopt(state_->restore(jobs, baked));
}

}  // namespace throng
