#include "perception/messages.hpp"

#include <algorithm>
#include <numeric>

namespace throng {
namespace {

constexpr std::uint32_t kLeastMessages = 32;
constexpr std::size_t kMessageBytes = 56;

}  // namespace

MessageQueue::MessageQueue(Arena& arena, std::uint32_t max_agents, std::uint32_t capacity) {
  const std::uint32_t blocks = (max_agents + kBlockSize - 1) / kBlockSize;
  each_ = std::max((capacity + blocks - 1) / blocks, kLeastMessages);
  waiting_ = arena.state<Message>(std::size_t{each_} * blocks);
  counts_ = arena.state<std::uint32_t>(blocks);
}

bool MessageQueue::push(Slot sender, const Message& message) {
  const std::size_t block = sender / kBlockSize;
  if (block >= counts_.size() || counts_[block] == each_) return false;
  waiting_[block * each_ + counts_[block]++] = message;
  return true;
}

std::uint32_t MessageQueue::count() const { return std::accumulate(counts_.begin(), counts_.end(), 0U); }
void MessageQueue::clear() { std::ranges::fill(counts_, 0); }

void MessageQueue::save(Writer& writer) const {
  if (count() == 0) return;
  writer.section("TELL");
  writer.put(count());
  for_each([&](const Message& message) {
    const auto block = static_cast<std::uint32_t>((&message - waiting_.data()) / each_);
    writer.put(block * kBlockSize, message.kind, message.agent, message.range, message.factions);
    write_record(message.thing, writer);
  });
}

Status MessageQueue::load(const Container& file) {
  clear();
  if (!file.has("TELL")) return {};
  Reader reader = file.section("TELL");
  for (std::uint32_t left = reader.get_count(kMessageBytes); left > 0; --left) {
    Slot sender = 0;
    Message message{};
    reader.get_each(sender, message.kind, message.agent, message.range, message.factions);
    message.thing = read_record(reader);
    if (!reader.require(
            message.kind <= Message::Kind::forget_all && message.range >= 0 && message.thing.senses == kTold,
            "a message is out of range")) {
      break;
    }
    if (!push(sender, message)) {
      return Status::error(StatusCode::capacity,
                           "the file has more messages than SensesDef::max_stimuli allows");
    }
  }
  return reader.status();
}

}  // namespace throng
