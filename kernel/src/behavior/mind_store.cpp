#include "behavior/mind_store.hpp"

namespace throng {
namespace {

/// Far more than a world's event queue takes by default, so that in practice no event is passed on early.
constexpr std::size_t kHeldEventsPerAgent = 16;
constexpr std::size_t kLeastHeldEvents = 256;

/// A larger array for `array`, which stays as it is until commit().
template <typename T>
class Growth {
 public:
  Growth(Arena& arena, std::span<T>& array, std::size_t size, bool is_state) : arena_(arena), array_(array) {
    if (size > array.size()) larger_ = is_state ? arena.state<T>(size) : arena.scratch<T>(size);
  }

  /// The array is `row_count` rows, each of which keeps its values.
  void commit(std::size_t row_count = 1) {
    if (larger_.empty()) return;
    const std::size_t old_row = array_.size() / row_count;
    const std::size_t new_row = larger_.size() / row_count;
    for (std::size_t row = 0; row < row_count && old_row != 0; ++row) {
      std::copy_n(array_.data() + row * old_row, old_row, larger_.data() + row * new_row);
    }
    arena_.release(array_.data());
    array_ = larger_;
  }

 private:
  Arena& arena_;
  std::span<T>& array_;
  std::span<T> larger_;
};

}  // namespace

Status MindStore::fit(const LinkedProgram& linked, std::uint64_t mark) {
  Arena& arena = core_.arena;
  const Program& program = linked.program;
  const std::size_t slots = core_.agents.capacity;
  const std::size_t groups = (slots + kGroupSize - 1) / kGroupSize;
  const std::size_t workers = core_.jobs.max_workers();
  const std::size_t held =
      std::max(kLeastHeldEvents, std::min<std::size_t>(slots, kGroupSize) * kHeldEventsPerAgent);
  const Footprint small = linked.footprint.is_large() ? small_ : small_.joined(linked.footprint);

  Growth behaviors(arena, behavior, slots, true);
  Growth marks(arena, marks_, groups * small.node_count, true);
  Growth rows(arena, rows_, slots * small.row_size, true);
  Growth ticket_column(arena, tickets, linked.has_host_actions ? slots : 0, true);
  Growth inboxes(arena, inbox_, linked.listens ? slots * inbox_size_ : 0, true);
  Growth posted_bits(arena, posted_, linked.listens ? groups : 0, true);
  Growth numbers(arena, numbers_, workers * program.term_depth * kGroupSize, false);
  Growth events(arena, held_, linked.has_host_actions ? workers * held : 0, false);
  Growth trace_rows(arena, trace.rows, traces ? program.most_outcomes : 0, false);
  Growth trace_starts(arena, trace.started, traces ? program.code.size() : 0, false);
  THRONG_TRY(arena.settle(mark));

  behaviors.commit();
  marks.commit(groups);
  rows.commit(slots);
  ticket_column.commit();
  inboxes.commit();
  posted_bits.commit();
  numbers.commit();
  events.commit();
  trace_rows.commit();
  trace_starts.commit();
  small_ = small;
  return {};
}

void MindStore::clear(Footprint used, Slot slot) {
  const GroupMemory group = memory(used, slot);
  const Bits others = ~bit(slot % kGroupSize);
  for (NodeMarks& node : std::span(group.marks, used.node_count)) {
    node = {node.running & others, node.succeeded & others, node.failed & others, node.flag & others};
  }
  std::fill_n(group.row(slot), used.row_size, std::byte{0});
  clear_inbox(slot);
}

bool MindStore::post(Slot slot, Name event) {
  for (Name& place : inbox(slot)) {
    if (place) continue;
    place = event;
    posted(slot) |= bit(slot % kGroupSize);
    return true;
  }
  return false;
}

void MindStore::clear_inbox(Slot slot) {
  if (inbox_.empty()) return;
  std::fill_n(inbox(slot).begin(), inbox_size_, Name());
  posted(slot) &= ~bit(slot % kGroupSize);
}

}  // namespace throng
