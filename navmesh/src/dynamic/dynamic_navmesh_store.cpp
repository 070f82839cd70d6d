// The atlas in save files and rollback images.
#include "base/heap_guard.hpp"
#include "dynamic/dynamic_navmesh.hpp"

namespace throng {
namespace {

Status needs_more(const char* what, std::uint32_t needed) {
  return Status::error(StatusCode::capacity, "the save file has %u %s: raise NavigationDef::max_%s", needed,
                       what, what);
}

}  // namespace

void Atlas::save_settings(Writer& writer) const {
  writer.put(closed_areas());
  writer.put(tally_[0].filter_count);
  for (const AreaFilter& filter : filters_.first(tally_[0].filter_count)) {
    writer.put(filter.allowed);
    writer.put_all(std::span<const float>(filter.costs));
  }
  writer.put(link_end());
  for (const auto& [def, generation, used, came_with_mesh] : links_.first(link_end())) {
    writer.put(generation);
    writer.put_flag(used);
    writer.put_flag(came_with_mesh);
    writer.put(def.start);
    writer.put(def.end);
    writer.put_flag(def.two_way);
    writer.put_flag(def.host_run);
    writer.put(def.area);
    writer.put(def.extra_cost);
    writer.put(def.capacity);
    writer.put(def.max_radius);
  }
}

Status Atlas::load_filters(Reader& reader) {
  Tally& tally = tally_[0];
  tally.closed_areas = reader.get<std::uint64_t>();
  const std::uint32_t filter_count = reader.get_count(sizeof(AreaFilter::costs));
  if (!reader.require(filter_count > 0, "the standard area filter is missing")) return reader.status();
  if (filter_count > filters_.size()) return needs_more("filters", filter_count);
  // Filters that the game has added since the file was written stay.
  tally.filter_count = std::max(tally.filter_count, filter_count);
  for (AreaFilter& filter : filters_.first(filter_count)) {
    filter.allowed = reader.get<std::uint64_t>();
    reader.get_all(std::span<float>(filter.costs));
    reader.require(validate(filter).ok(), "an area filter is out of range");
  }
  return reader.status();
}

Status Atlas::load_links(Reader& reader, bool same_level) {
  const std::uint32_t count = reader.get_count(1);
  tally_[0].link_end = std::min(count, link_capacity());
  std::fill(links_.begin(), links_.end(), Link{});
  for (std::uint32_t index = 0; index < count && reader.ok(); ++index) {
    Link link{.generation = reader.get<std::uint32_t>(),
              .used = reader.get_flag(),
              .came_with_mesh = reader.get_flag()};
    link.def = {reader.get<Vec3>(),          reader.get<Vec3>(),         reader.get_flag(),
                reader.get_flag(),           reader.get<std::uint8_t>(), reader.get<float>(),
                reader.get<std::uint32_t>(), reader.get<float>()};
    reader.require(link.generation != 0 && validate(link.def).ok(), "a link is out of range");
    if (index < links_.size()) {
      links_[index] = link;
    } else if (reader.ok() && (same_level || (link.used && !link.came_with_mesh))) {
      return needs_more("links", count);
    }
  }
  THRONG_TRY(reader.status());
  return same_level ? Status() : take_links_of_mesh();
}

/// Replaces the links that came with another mesh by this one's. The game's own keep their handles.
Status Atlas::take_links_of_mesh() {
  for (Link& link : links_) {
    if (link.came_with_mesh) link = {{}, link.generation};
  }
  std::uint32_t index = 0;
  for (const MeshLink& link : meshes_[0].links()) {
    while (has_link(index)) ++index;
    if (index == links_.size()) {
      return Status::error(
          StatusCode::capacity,
          "the game's saved links leave no room for this mesh's: raise NavigationDef::max_links");
    }
    put_link(index, link_def(link), true);
  }
  return {};
}

void Atlas::save(Writer& writer) const {
  writer.section("NAVA");
  save_settings(writer);
  writer.put(tally_[0].obstacle_end);
  writer.put_all(obstacle_generations_.first(tally_[0].obstacle_end));
  for (const Level& level : levels_) level.carved.save(writer);
}

Status Atlas::load_obstacles(Reader& reader, bool same_level) {
  Tally& tally = tally_[0];
  const std::uint32_t count = reader.get_count(sizeof(std::uint32_t));
  if (count > obstacle_generations_.size()) return needs_more("obstacles", count);
  tally.obstacle_end = count;
  std::fill(obstacle_generations_.begin(), obstacle_generations_.end(), 0);
  reader.get_all(obstacle_generations_.first(count));
  THRONG_TRY(reader.status());

  // Every mesh has the same obstacles, so on another level each takes those of the file's first.
  const Reader first = reader;
  for (Level& level : levels_) {
    if (!same_level) reader = first;
    const Result<TileChanges> changes = level.carved.load(reader, jobs_, !same_level);
    THRONG_TRY(changes.status());
    if (!changes->empty()) take_changes(level, *changes);
  }

  tally.obstacle_count = 0;
  for (std::uint32_t index = 0; index < obstacle_generations_.size(); ++index) {
    const bool used = levels_[0].carved.has_obstacle(index);
    tally.obstacle_count += used ? 1 : 0;
    reader.require(!used || obstacle_generations_[index] != 0, "an obstacle has no handle");
    for (const Level& level : levels_) {
      reader.require(level.carved.has_obstacle(index) == used, "the meshes have different obstacles");
    }
  }
  return reader.status();
}

Status Atlas::load(const Container& file, bool same_level) {
  return guard_heap([&]() -> Status {
    Reader reader = file.section("NAVA");
    remember_settings();
    THRONG_TRY(load_filters(reader));
    THRONG_TRY(load_links(reader, same_level));
    THRONG_TRY(load_obstacles(reader, same_level));
    settings_changed();
    return {};
  });
}

std::size_t Atlas::rollback_size() const {
  std::size_t size = 0;
  for (const Level& level : levels_) size += level.carved.rollback_size();
  return size;
}

void Atlas::take_rollback(std::span<std::byte> image) const {
  for (const Level& level : levels_) {
    level.carved.take_rollback(image);
    image = image.subspan(level.carved.rollback_size());
  }
}

Status Atlas::restore_rollback(const Arena& arena, const std::byte* state, std::span<const std::byte> image) {
  Tally tally{};
  arena.read_from_image(state, tally_, std::span(&tally, 1));
  const bool other_settings = tally.settings_hash != tally_[0].settings_hash;
  return guard_heap([&] {
    if (other_settings) {
      remember_settings();
      tally_[0] = tally;
      arena.read_from_image(state, filters_, filters_);
      arena.read_from_image(state, links_, links_);
    }
    for (Level& level : levels_) {
      const TileChanges changes = level.carved.restore_rollback(image, jobs_);
      if (!changes.empty()) take_changes(level, changes);
      if (!changes.empty() || other_settings) draw_charts(level);
    }
    return Status();
  });
}

}  // namespace throng
