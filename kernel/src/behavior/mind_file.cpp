// The behavior side of a save file: which behaviors there were, and where each agent was in its own.
#include "behavior/mind_system.hpp"

namespace throng {
namespace {

constexpr Bits NodeMarks::*kPlanes[] = {&NodeMarks::running, &NodeMarks::succeeded, &NodeMarks::failed,
                                        &NodeMarks::flag};
constexpr std::size_t kNodesPerWord = 64 / std::size(kPlanes);

void save_marks(Writer& writer, std::span<const NodeMarks> marks, std::uint32_t lane) {
  for (std::size_t first = 0; first < marks.size(); first += kNodesPerWord) {
    std::uint64_t word = 0;
    std::uint32_t place = 0;
    for (const NodeMarks& node : marks.subspan(first, std::min(kNodesPerWord, marks.size() - first))) {
      for (const auto plane : kPlanes) word |= bit_if((node.*plane & bit(lane)) != 0, place++);
    }
    writer.put(word);
  }
}

/// With no `marks` it passes over them.
void load_marks(Reader& reader, std::size_t node_count, NodeMarks* marks, std::uint32_t lane) {
  for (std::size_t first = 0; first < node_count && reader.ok(); first += kNodesPerWord) {
    const auto word = reader.get<std::uint64_t>();
    if (marks == nullptr) continue;
    std::uint32_t place = 0;
    for (NodeMarks& node : std::span(marks + first, std::min(kNodesPerWord, node_count - first))) {
      for (const auto plane : kPlanes) node.*plane |= bit_if((word & bit(place++)) != 0, lane);
      reader.require(std::popcount((word >> (place - 4)) & 7) <= 1, "a node has two results at once");
    }
  }
}

}  // namespace

struct MindSystem::Saved {
  Name name;
  std::uint64_t signature;
  std::uint32_t node_count;
  BehaviorId successor;
};

void MindSystem::save(Writer& writer) const {
  board.save(writer);
  writer.section("MIND");
  writer.put(static_cast<std::uint32_t>(behaviors.size()));
  for (const LinkedProgram* linked : behaviors) {
    writer.put(Name(linked->program.name), linked->signature,
               static_cast<std::uint32_t>(linked->nodes.size()));
  }
  for (Slot slot = 0; slot < core.agents.slot_count() && !behaviors.empty(); ++slot) {
    if (!core.agents.alive(slot)) continue;
    writer.put(id_at(slot), store.tickets.empty() ? 0 : store.tickets[slot]);
    const LinkedProgram* linked = find(id_at(slot));
    if (linked == nullptr) continue;
    const GroupMemory memory = store.memory(linked->footprint, slot);
    save_marks(writer, {memory.marks, linked->nodes.size()}, slot % kGroupSize);
    writer.put_text({reinterpret_cast<const char*>(memory.row(slot)), linked->footprint.row_size});
    const std::span<const Name> inbox = store.inbox(slot);
    const auto posted =
        static_cast<std::uint32_t>(std::find(inbox.begin(), inbox.end(), Name()) - inbox.begin());
    writer.put(posted);
    writer.put_all(inbox.first(posted));
  }
  leaf_world.positions.save(writer);
}

/// A game may have patched its behaviors, added some, or registered them in another order.
BehaviorId MindSystem::successor_of(const Saved& saved, std::size_t index) const {
  BehaviorId best = BehaviorId::none;
  int best_score = 0;
  for (std::size_t other = 0; other < behaviors.size(); ++other) {
    const int score = (behaviors[other]->signature == saved.signature ? 4 : 0) +
                      (Name(behaviors[other]->program.name) == saved.name ? 2 : 0) + (other == index ? 1 : 0);
    if (score <= best_score) continue;
    best_score = score;
    best = static_cast<BehaviorId>(other + 1);
  }
  return best;
}

/// A fault in the file is left in the reader.
Status MindSystem::load_agent(Reader& reader, Slot slot, std::span<const Saved> saved, LoadReport& report) {
  const auto id = reader.get<std::uint16_t>();
  const auto ticket = reader.get<std::uint32_t>();
  if (!store.tickets.empty()) store.tickets[slot] = ticket;
  if (!reader.require(id <= saved.size(), "an agent has a behavior that the file lacks") || id == 0)
    return {};

  const Saved& old = saved[id - 1];
  const LinkedProgram* linked = find(old.successor);
  const bool same = linked != nullptr && linked->signature == old.signature;
  if (!reader.require(!same || old.node_count == linked->nodes.size(), "a behavior has the wrong size"))
    return {};
  THRONG_TRY(prepare(old.successor, slot));
  const GroupMemory memory = same ? store.memory(linked->footprint, slot) : GroupMemory{};
  load_marks(reader, old.node_count, memory.marks, slot % kGroupSize);
  const std::string_view row = reader.get_text();
  if (!reader.require(!same || row.size() == linked->footprint.row_size,
                      "a behavior's state has the wrong size"))
    return {};
  for (std::uint32_t left = reader.get_count(sizeof(Name)); left > 0; --left) {
    const auto event = reader.get<Name>();
    if (linked == nullptr || !linked->listens) continue;
    reader.require(event && store.post(slot, event), "more events are posted than MindsDef::posted_events");
  }

  if (same) {
    store.behavior[slot] = static_cast<std::int32_t>(old.successor);
    std::copy(row.begin(), row.end(), reinterpret_cast<char*>(memory.row(slot)));
    return {};
  }
  report.behavior_changed = true;
  if (core.agents.order_owner[slot] != 0) orders.stop(slot);
  if (core.agents.look_owner[slot] != 0) orders.face(slot, {});
  leaf_world.positions.clear(slot);
  begin(slot, old.successor);
  return {};
}

Status MindSystem::load(const Container& file, LoadReport& report) {
  THRONG_TRY(board.load(file));
  for (Slot slot = 0; slot < store.behavior.size(); ++slot) {
    if (const LinkedProgram* linked = find(id_at(slot))) store.clear(linked->footprint, slot);
    store.behavior[slot] = 0;
  }
  THRONG_TRY(leaf_world.positions.load(file));
  std::fill(store.tickets.begin(), store.tickets.end(), 0);

  Reader reader = file.section("MIND");
  const std::uint32_t count = reader.get_count(16);
  if (!reader.require(count <= 0xFFFF, "it has too many behaviors")) return reader.status();
  const std::uint64_t mark = core.arena.mark();
  const std::span<Saved> saved = core.arena.scratch<Saved>(count);
  THRONG_TRY(core.arena.settle(mark));
  for (std::size_t index = 0; index < count; ++index) {
    saved[index] = {reader.get<Name>(), reader.get<std::uint64_t>(), reader.get<std::uint32_t>()};
    saved[index].successor = successor_of(saved[index], index);
  }
  Status status;
  for (Slot slot = 0; slot < core.agents.slot_count() && count != 0 && reader.ok() && status; ++slot) {
    if (core.agents.alive(slot)) status = load_agent(reader, slot, saved, report);
  }
  core.arena.release(saved.data());
  THRONG_TRY(status);
  THRONG_TRY(reader.status());
  // Minds load last, so nothing can fail after this.
  store.history.forget_after(-1);
  return {};
}

}  // namespace throng
