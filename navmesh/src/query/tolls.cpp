#include "query/tolls.hpp"

#include <algorithm>

namespace throng {
namespace {

constexpr float kLeastToll = 0.02F, kMostToll = 10000;

}  // namespace

void Tolls::add(std::uint32_t key, float metres) {
  Entry& entry = entry_for(key);
  count_[0] += entry.metres == 0 ? 1 : 0;
  if (entry.key == key || entry.metres <= metres) {
    entry = {key, std::clamp((entry.key == key ? entry.metres : 0) + metres, kLeastToll, kMostToll)};
  } else {
    entry.metres -= metres;
  }
}

void Tolls::fade(float share) {
  if (empty()) return;
  count_[0] = 0;
  for (Entry& entry : entries_) {
    entry.metres = entry.metres * share >= kLeastToll ? entry.metres * share : 0;
    count_[0] += entry.metres > 0 ? 1 : 0;
  }
}

void Tolls::clear() {
  std::ranges::fill(entries_, Entry{});
  count_[0] = 0;
}

void Tolls::save(Writer& writer) const {
  writer.put(count_[0]);
  for (const Entry& entry : entries_) {
    if (entry.metres > 0) writer.put(entry.key, entry.metres);
  }
}

void Tolls::load(Reader& reader) {
  for (std::uint32_t left = reader.get_count(sizeof(Entry)); left > 0; --left) {
    const Entry entry{reader.get<std::uint32_t>(), reader.get<float>()};
    if (!reader.require(entry.metres > 0 && entry.metres <= kMostToll, "a toll is out of range")) return;
    Entry& place = entry_for(entry.key);
    count_[0] += place.metres == 0 ? 1 : 0;
    place = entry;
  }
}

}  // namespace throng
