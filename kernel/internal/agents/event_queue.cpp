#include "agents/event_queue.hpp"

#include <array>

namespace throng {
namespace {

/// Copies one block's events in order of agent, keeping each agent's own order.
void sort_by_agent(std::span<const Event> events, Event* out) {
  constexpr std::size_t kFew = 12;
  if (events.size() <= kFew) {
    for (std::size_t done = 0; done < events.size(); ++done) {
      std::size_t place = done;
      for (; place > 0 && out[place - 1].agent.index > events[done].agent.index; --place)
        out[place] = out[place - 1];
      out[place] = events[done];
    }
    return;
  }
  std::array<std::uint32_t, kBlockSize + 1> starts{};
  for (const Event& event : events) ++starts[event.agent.index % kBlockSize + 1];
  for (std::uint32_t index = 0; index < kBlockSize; ++index) starts[index + 1] += starts[index];
  for (const Event& event : events) out[starts[event.agent.index % kBlockSize]++] = event;
}

/// Without these an agent would wait for the game for ever, or the game go on with what the agent has left.
bool needs_answer(const Event& event) {
  return event.kind == EventKind::action_started || event.kind == EventKind::action_halted ||
         event.kind == EventKind::link_entered || event.kind == EventKind::link_aborted ||
         event.kind == EventKind::trapped || event.kind == EventKind::went_dormant ||
         event.kind == EventKind::woke;
}

}  // namespace

EventQueue::EventQueue(Arena& arena, std::uint32_t capacity, std::uint32_t events_per_agent)
    // A world of a few agents has no crowd to pool with, so it gets the room of 32.
    : block_capacity_(std::clamp(capacity, 32U, kBlockSize) * events_per_agent),
      pushed_(arena.state<Pushed>((capacity + kBlockSize - 1) / kBlockSize)),
      waiting_(arena.scratch<Event>(pushed_.size() * block_capacity_)),
      published_(arena.scratch<Event>(waiting_.size())) {}

std::span<Event> EventQueue::waiting(std::size_t block) const {
  return waiting_.subspan(block * block_capacity_, std::min(pushed_[block].count, block_capacity_));
}

void EventQueue::squeeze_in(const Event& event, std::size_t block) {
  if (!needs_answer(event)) return;
  const std::span<Event> events = waiting(block);
  const auto spare = std::find_if_not(events.rbegin(), events.rend(), needs_answer);
  if (spare == events.rend()) return;
  *std::copy(spare.base(), events.end(), spare.base() - 1) = event;
}

std::uint32_t EventQueue::publish() {
  std::uint32_t dropped = 0;
  published_count_ = 0;
  for (std::size_t block = 0; block < pushed_.size(); ++block) {
    if (pushed_[block].count == 0) continue;
    const std::span<const Event> events = waiting(block);
    sort_by_agent(events, published_.data() + published_count_);
    published_count_ += events.size();
    dropped += pushed_[block].count - static_cast<std::uint32_t>(events.size());
    pushed_[block].count = 0;
  }
  return dropped;
}

std::size_t EventQueue::rollback_size() const {
  std::size_t size = 0;
  for (std::size_t block = 0; block < pushed_.size(); ++block) size += waiting(block).size_bytes();
  return size;
}

void EventQueue::take_rollback(std::byte* image) const {
  for (std::size_t block = 0; block < pushed_.size(); ++block) {
    image = std::ranges::copy(std::as_bytes(waiting(block)), image).out;
  }
}

void EventQueue::restore_rollback(const std::byte* image) {
  for (std::size_t block = 0; block < pushed_.size(); ++block) {
    const auto bytes = std::as_writable_bytes(waiting(block));
    std::copy_n(image, bytes.size(), bytes.begin());
    image += bytes.size();
  }
}

void EventQueue::save(Writer& writer) const {
  writer.section("EVNT");
  writer.put(static_cast<std::uint32_t>(rollback_size() / sizeof(Event)));
  for (std::size_t block = 0; block < pushed_.size(); ++block) {
    for (const Event& event : waiting(block))
      writer.put(event.kind, event.agent, event.other, event.name, event.detail, event.value);
  }
}

Status EventQueue::load(const Container& file, std::uint32_t max_agents) {
  std::ranges::fill(pushed_, Pushed{});
  Reader reader = file.section("EVNT");
  for (std::uint32_t left = reader.get_count(1); left > 0; --left) {
    const Event event{reader.get<EventKind>(), reader.get<AgentId>(),       reader.get<AgentId>(),
                      reader.get<Name>(),      reader.get<std::uint32_t>(), reader.get<float>()};
    if (!reader.require(event.kind <= EventKind::woke && event.agent.index < max_agents,
                        "an event is invalid"))
      break;
    push(event);
  }
  return reader.status();
}

}  // namespace throng
