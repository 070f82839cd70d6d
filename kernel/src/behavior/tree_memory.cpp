#include "behavior/tree_memory.hpp"

#include <cstring>

namespace throng {
namespace {

/// In a rollback image, it comes before the page's marks and rows.
struct PageHeader {
  Slot base;
  Footprint footprint;
};

PageHeader header_at(std::span<const std::byte> image) {
  PageHeader header{};
  std::memcpy(&header, image.data(), std::min(sizeof header, image.size()));
  return header;
}

}  // namespace

void TreePages::copy(const std::byte* from, Footprint footprint, const GroupMemory& to) const {
  const std::size_t mark_bytes = footprint.node_count * sizeof(NodeMarks);
  std::memcpy(to.marks, from, mark_bytes);
  for (std::size_t lane = 0; lane < lanes_; ++lane)
    std::memcpy(to.row(lane), from + mark_bytes + lane * footprint.row_size, footprint.row_size);
}

Status TreePages::make_room(Footprint wanted, Slot slot) {
  if (!wanted.is_large()) return {};
  Arena& arena = core_.arena;
  const GroupMemory old = pages_.empty() ? GroupMemory{} : (*this)[slot];
  const Footprint footprint = old.footprint.joined(wanted);
  if (footprint == old.footprint) return {};
  const std::uint64_t mark = arena.mark();
  const auto pages = pages_.empty()
                         ? arena.scratch<GroupMemory>((core_.agents.capacity + kGroupSize - 1) / kGroupSize)
                         : pages_;
  std::byte* block = arena.scratch<std::byte>(bytes_for(footprint)).data();
  THRONG_TRY(arena.settle(mark));
  pages_ = pages;
  const GroupMemory& page = pages_[slot / kGroupSize] = {
      reinterpret_cast<NodeMarks*>(block), block + footprint.node_count * sizeof(NodeMarks), footprint};
  if (old.marks != nullptr) copy(reinterpret_cast<const std::byte*>(old.marks), old.footprint, page);
  arena.release(old.marks);
  return {};
}

std::size_t TreePages::rollback_size() const {
  std::size_t size = 0;
  for (const GroupMemory& page : pages_)
    size += page.marks != nullptr ? sizeof(PageHeader) + bytes_for(page.footprint) : 0;
  return size;
}

void TreePages::take_rollback(std::span<std::byte> image) const {
  std::byte* next = image.data();
  for (std::uint32_t group = 0; group < pages_.size(); ++group) {
    const GroupMemory& page = pages_[group];
    if (page.marks == nullptr) continue;
    const PageHeader header = {group * kGroupSize, page.footprint};
    std::memcpy(next, &header, sizeof header);
    std::memcpy(next + sizeof header, page.marks, bytes_for(page.footprint));
    next += sizeof header + bytes_for(page.footprint);
  }
}

Status TreePages::prepare_rollback(std::span<const std::byte> image) {
  while (!image.empty()) {
    const auto [base, footprint] = header_at(image);
    const std::size_t size = sizeof(PageHeader) + bytes_for(footprint);
    if (size > image.size() || base >= core_.agents.capacity || !footprint.is_large())
      return Status::error(StatusCode::bad_data, "the rollback image has a damaged page of tree state");
    THRONG_TRY(make_room(footprint, base));
    image = image.subspan(size);
  }
  return {};
}

void TreePages::restore_rollback(std::span<const std::byte> image) {
  for (const GroupMemory& page : pages_) {
    if (page.marks != nullptr) std::memset(page.marks, 0, bytes_for(page.footprint));
  }
  while (!image.empty()) {
    const auto [base, footprint] = header_at(image);
    copy(image.data() + sizeof(PageHeader), footprint, (*this)[base]);
    image = image.subspan(sizeof(PageHeader) + bytes_for(footprint));
  }
}

}  // namespace throng
