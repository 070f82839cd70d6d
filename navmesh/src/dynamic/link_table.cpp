#include "dynamic/link_table.hpp"

#include "agents/agent_table.hpp"
#include "dynamic/errors.hpp"

namespace throng {

static Status validate(const LinkDef& def) {
  THRONG_TRY(validate(def.start, "LinkDef::start"));
  THRONG_TRY(validate(def.end, "LinkDef::end"));
  const char* fault = def.area >= kAreaCount                             ? "area must be 0 to 63"
                      : !(def.extra_cost >= 0 && def.extra_cost <= 1e6F) ? "extra_cost must be 0 to 1,000,000"
                      : !(def.max_radius >= 0)                           ? "max_radius must be 0 or more"
                                                                         : nullptr;
  return fault != nullptr ? Status::error(StatusCode::invalid_argument, "LinkDef::%s", fault) : Status();
}

void LinkTable::put(std::uint32_t index, const LinkDef& def, bool came_with_mesh) {
  links_[index] = {def, std::max(links_[index].generation + 1, 1U), true, came_with_mesh};
  end_[0] = std::max(end(), index + 1);
}

Status LinkTable::add(const LinkDef& def, const NavGraph& baked, float distance, LinkId& added) {
  THRONG_TRY(validate(def));
  for (const Vec3 point : {def.start, def.end}) {
    if (!is_unloaded(baked.mesh(), flat(point)) &&
        !nearest_location(baked, point, {distance, distance}).found())
      return no_ground("the link's end", point, distance);
  }
  std::uint32_t index = 0;
  while (has(index)) ++index;
  if (index == links_.size()) return full("links", links_.size());
  put(index, def, false);
  added = id(index);
  return {};
}

Status LinkTable::check(LinkId link) const {
  return has(link.index) && id(link.index) == link ? Status() : stale("link", link.index);
}

void LinkTable::save(Writer& writer) const {
  writer.put(end());
  for (const auto& [def, generation, used, came_with_mesh] : links_.first(end()))
    writer.put(generation, used, came_with_mesh, def.start, def.end, def.two_way, def.host_run, def.area,
               def.extra_cost, def.capacity, def.max_radius);
}

Status LinkTable::load(Reader& reader, bool same_level) {
  const std::uint32_t count = reader.get_count(1);
  end_[0] = std::min(count, capacity());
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
  return reader.status();
}

bool LinkTable::has_flags() const {
  return std::ranges::any_of(links_.first(end()),
                             [](const Link& link) { return link.def.flags != kPlainFlags; });
}

void LinkTable::save_flags(Writer& writer) const {
  writer.put(end());
  for (const Link& link : links_.first(end())) writer.put(link.def.flags);
}

void LinkTable::load_flags(Reader& reader) {
  const std::uint32_t count = reader.get_count(sizeof(std::uint16_t));
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto flags = reader.get<std::uint16_t>();
    if (has(index)) links_[index].def.flags = flags;
  }
}

Status LinkTable::take_links_of_mesh() {
  for (Link& link : links_) {
    if (link.came_with_mesh) link = {{}, link.generation};
  }
  std::uint32_t index = 0;
  for (const std::optional<MeshLink>& link : of_mesh_) {
    while (has(index)) ++index;
    if (index == links_.size()) {
      return Status::error(
          StatusCode::capacity,
          "the game's saved links leave no room for this mesh's: raise NavigationDef::max_links");
    }
    // One that is not attached still takes its turn, so that the others keep their handles.
    put(index, link ? link_def(*link) : LinkDef{}, true);
    if (!link) remove(index);
    ++index;
  }
  return {};
}

}  // namespace throng
