#include "dynamic/filter_table.hpp"

#include "dynamic/errors.hpp"
#include "query/filtered_view.hpp"

namespace throng {

Status FilterTable::check(AreaFilterId id) const {
  if (static_cast<std::uint32_t>(id) < tally_[0].count) return {};
  return Status::error(StatusCode::invalid_argument, "this world has no area filter %d",
                       static_cast<int>(id));
}

Status FilterTable::add(const AreaFilter& filter) {
  THRONG_TRY(validate(filter));
  if (tally_[0].count == filters_.size()) return full("filters", filters_.size());
  filters_[tally_[0].count++] = filter;
  return {};
}

Status FilterTable::set(AreaFilterId id, const AreaFilter& filter) {
  THRONG_TRY(check(id));
  THRONG_TRY(validate(filter));
  filters_[static_cast<std::size_t>(id)] = filter;
  return {};
}

void FilterTable::save(Writer& writer) const {
  writer.put(closed_areas(), tally_[0].count);
  for (const AreaFilter& filter : all()) {
    writer.put(filter.allowed);
    writer.put_all(std::span<const float>(filter.costs));
  }
}

bool FilterTable::has_flags() const {
  return std::ranges::any_of(all(), [](const AreaFilter& filter) { return access_of(filter).tests_flags(); });
}

void FilterTable::save_flags(Writer& writer) const {
  writer.put(tally_[0].count);
  for (const AreaFilter& filter : all()) writer.put(filter.include_flags, filter.exclude_flags);
}

void FilterTable::load_flags(Reader& reader) {
  const auto count = reader.get<std::uint32_t>();
  if (!reader.require(count <= tally_[0].count, "there are flags for more filters than there are")) return;
  for (AreaFilter& filter : filters_.first(count))
    reader.get_each(filter.include_flags, filter.exclude_flags);
}

Status FilterTable::load(Reader& reader) {
  Tally& tally = tally_[0];
  tally.closed_areas = reader.get<std::uint64_t>();
  const std::uint32_t count = reader.get_count(sizeof(AreaFilter::costs));
  if (!reader.require(count > 0, "the standard area filter is missing")) return reader.status();
  if (count > filters_.size()) return needs_more("filters", count);
  // Filters that the game has added since the file was written stay.
  tally.count = std::max(tally.count, count);
  for (AreaFilter& filter : filters_.first(count)) {
    filter = {};
    filter.allowed = reader.get<std::uint64_t>();
    reader.get_all(std::span<float>(filter.costs));
    reader.require(validate(filter).ok(), "an area filter is out of range");
  }
  return reader.status();
}

}  // namespace throng
