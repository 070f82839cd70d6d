#include "viewer/history.hpp"

#include <algorithm>

namespace throng::samples {
namespace {

std::size_t bytes_of(const Edits& edits) {
  return edits.obstacles.size() * sizeof(Edits::Obstacle) + edits.errands.size() * sizeof(Edits::Errand);
}

}  // namespace

std::size_t History::EventRunner::bytes() const { return image.size() + bytes_of(edits); }

Status History::record(std::uint64_t tick, const World& world, const Edits& edits) {
  while (!empty() && moments_.back().tick >= tick) moments_.pop_back();
  const std::size_t size = world.least_rollback_size(), needed = size + bytes_of(edits);
  std::vector<std::byte> image;
  for (std::size_t held = bytes(); !empty() && held + needed > most_bytes_; moments_.pop_front()) {
    held -= moments_.front().bytes();
    // Fresh pages take longer than the copy does.
    if (moments_.front().image.size() == size) image = std::move(moments_.front().image);
  }
  if (needed > most_bytes_) return {};
  image.resize(size);
  THRONG_TRY(world.take_rollback(image));
  moments_.push_back({tick, std::move(image), edits});
  return {};
}

void History::forget_after(std::uint64_t tick) {
  while (!empty() && moments_.back().tick > tick) moments_.pop_back();
}

const History::EventRunner& History::before(std::uint64_t tick) const {
  const auto after = std::ranges::upper_bound(moments_, tick, {}, &EventRunner::tick);
  return after == moments_.begin() ? *after : *std::prev(after);
}

std::size_t History::bytes() const {
  std::size_t sum = 0;
  for (const EventRunner& moment : moments_) sum += moment.bytes();
  return sum;
}

}  // namespace throng::samples
