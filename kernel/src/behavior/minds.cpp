// The public calls of Minds: checks, and then the work of MindSystem and its parts.
#include "behavior/mind_system.hpp"
#include "bytecode/literals.hpp"
#include "jobs/float_mode.hpp"

namespace throng {
namespace {

constexpr StatusCode kInvalid = StatusCode::invalid_argument;
constexpr std::size_t kMaxBehaviors = 0xFFFF;

MindSystem& system_of(Minds* minds) { return *static_cast<MindSystem*>(minds); }
const MindSystem& system_of(const Minds* minds) { return *static_cast<const MindSystem*>(minds); }

/// Calls visit(node) for the agent's running nodes, parents first, for as long as it returns true.
template <typename Visit>
void visit_running(const MindSystem& system, AgentId agent, const Visit& visit) {
  const LinkedProgram* linked = system.find(system.behavior_of(agent));
  if (linked == nullptr) return;
  const NodeMarks* marks = system.store.memory(linked->footprint, agent.index).marks;
  for (Node node = 0; node < linked->nodes.size();) {
    const bool running = (marks[node].running & bit(agent.index % kGroupSize)) != 0;
    if (running && !visit(*linked, node)) return;
    node = running ? node + 1 : linked->program.code[node].end;
  }
}

Result<const EntryColumn*> find_column(const MindSystem& system, AgentId agent, Name entry) {
  THRONG_TRY(system.core.agents.check(agent));
  if (const EntryColumn* column = system.board.find(entry)) return column;
  return Status::error(kInvalid, "the blackboard has no entry with hash %08x; see Minds::declare",
                       entry.hash);
}

struct RunningAction {
  const LinkedProgram* linked = nullptr;
  Node node = 0;
  std::byte* state = nullptr;
};

Result<RunningAction> find_action(const MindSystem& system, AgentId agent, std::uint32_t ticket) {
  THRONG_TRY(system.core.agents.check(agent));
  RunningAction found;
  visit_running(system, agent, [&](const LinkedProgram& linked, Node node) {
    if (linked.program.code[node].op != Op::leaf || linked.nodes[node].leaf != nullptr) return true;
    std::byte* memory =
        system.store.memory(linked.footprint, agent.index).row(agent.index) + linked.nodes[node].offset;
    const auto state = peek<HostActionState>(memory);
    if (state.ticket == ticket && state.outcome == 0) found = {&linked, node, memory};
    return found.linked == nullptr;
  });
  if (found.linked != nullptr) return found;
  return Status::error(StatusCode::stale_handle,
                       "agent %u is not running action %u: it was halted or has ended", agent.index, ticket);
}

struct ActionPort {
  const PortSignature* signature;
  const LeafAccess::Port* values;
};

Result<ActionPort> find_action_port(const MindSystem& system, AgentId agent, std::uint32_t ticket,
                                    Name port) {
  const Result<RunningAction> action = find_action(system, agent, ticket);
  THRONG_TRY(action.status());
  const Program& program = action->linked->program;
  const LeafSignature& leaf = program.leaves[program.code[action->node].link];
  for (std::size_t index = 0; index < leaf.ports.size(); ++index) {
    if (Name(leaf.ports[index].name) != port) continue;
    return ActionPort{&leaf.ports[index], &action->linked->nodes[action->node].ports[index]};
  }
  return Status::error(kInvalid, "action %s has no such port", leaf.name.c_str());
}

}  // namespace

Status Minds::add_leaf(const LeafDef& def) { return system_of(this).leaves.add(def); }

Result<BehaviorId> Minds::add(const Behavior& behavior) {
  MindSystem& system = system_of(this);
  if (system.behaviors.size() == kMaxBehaviors) {
    return Status::error(StatusCode::capacity, "a world holds at most %zu behaviors", kMaxBehaviors);
  }
  THRONG_TRY(system.behaviors.make_room(system.core.arena, 1));
  const Result<LinkedProgram*> linked = system.link(behavior);
  THRONG_TRY(linked.status());
  system.behaviors.push(*linked);
  return static_cast<BehaviorId>(system.behaviors.size());
}

Status Minds::replace(BehaviorId id, const Behavior& behavior) {
  MindSystem& system = system_of(this);
  LinkedProgram* old = system.find(id);
  if (old == nullptr) {
    return Status::error(kInvalid, "the world has no behavior %u to replace", static_cast<unsigned>(id));
  }
  const Result<LinkedProgram*> linked = system.link(behavior, id);
  THRONG_TRY(linked.status());
  LinkedProgram*& place = system.behaviors[static_cast<std::size_t>(id) - 1];
  for (Slot slot = 0; slot < system.core.agents.slot_count() && (*linked)->signature != old->signature;
       ++slot) {
    if (system.id_at(slot) != id) continue;
    place = old;
    system.end(slot);
    place = *linked;
    system.begin(slot, id);
  }
  place = *linked;
  system.core.arena.release(old->coverage.data());
  system.core.arena.release(old);
  system.store.trace.count = 0;
  return {};
}

const Behavior* Minds::behavior(BehaviorId id) const {
  const LinkedProgram* linked = system_of(this).find(id);
  return linked != nullptr ? &linked->behavior : nullptr;
}

std::uint32_t Minds::behavior_count() const {
  return static_cast<std::uint32_t>(system_of(this).behaviors.size());
}

Status Minds::assign(AgentId agent, BehaviorId id) {
  MindSystem& system = system_of(this);
  THRONG_TRY(system.core.agents.check(agent));
  THRONG_TRY(system.prepare(id, agent.index));
  system.end(agent.index);
  system.begin(agent.index, id);
  if (agent == system.store.trace.agent) system.store.trace.count = 0;
  return {};
}

BehaviorId Minds::behavior_of(AgentId agent) const {
  const MindSystem& system = system_of(this);
  return system.core.agents.contains(agent) ? system.id_at(agent.index) : BehaviorId::none;
}

Status Minds::declare(std::string_view name, ValueType type) {
  return system_of(this).board.declare(name, type);
}

std::uint32_t Minds::entry_count() const {
  return static_cast<std::uint32_t>(system_of(this).board.columns().size());
}

EntryInfo Minds::entry(std::uint32_t index) const {
  if (index >= entry_count()) return {};
  const EntryColumn& column = system_of(this).board.columns()[index];
  return {column.text, column.type};
}

Status Minds::set(AgentId agent, Name entry, const Value& value) {
  const Result<const EntryColumn*> found = find_column(system_of(this), agent, entry);
  THRONG_TRY(found.status());
  const EntryColumn& column = **found;
  const FloatMode mode;
  THRONG_TRY(check_value(value, column.type).at(column.text));
  store_value(column.data, column.type, agent.index, value);
  return {};
}

Result<Value> Minds::get(AgentId agent, Name entry) const {
  const Result<const EntryColumn*> column = find_column(system_of(this), agent, entry);
  THRONG_TRY(column.status());
  return load_value((*column)->data, (*column)->type, agent.index);
}

Minds::RawColumn Minds::raw_column(Name entry, ValueType type) const {
  const MindSystem& system = system_of(this);
  const EntryColumn* column = system.board.find(entry);
  if (column == nullptr || column->type != type) return {nullptr, 0};
  return {column->data, system.core.agents.max_agents};
}

Status Minds::set_points(Name name, std::span<const Vec3> points) {
  return system_of(this).board.set_points(name, points);
}

Status Minds::finish_action(AgentId agent, std::uint32_t ticket, bool success) {
  const Result<RunningAction> action = find_action(system_of(this), agent, ticket);
  THRONG_TRY(action.status());
  auto state = peek<HostActionState>(action->state);
  state.outcome = static_cast<std::uint32_t>(success ? Outcome::success : Outcome::failure);
  poke(action->state, state);
  return {};
}

Result<Value> Minds::action_input(AgentId agent, std::uint32_t ticket, Name port) const {
  const Result<ActionPort> found = find_action_port(system_of(this), agent, ticket, port);
  THRONG_TRY(found.status());
  const auto [signature, values] = *found;
  if (values->type == ValueType::points) {
    return Status::error(StatusCode::unsupported,
                         "port \"%s\" holds a list; give a host action a list's name",
                         signature->name.c_str());
  }
  const FloatMode mode;
  const Value value = load_value(values->data, values->type, agent.index & values->slot_mask);
  return signature->type == ValueType::points ? value : value.to(signature->type);
}

Status Minds::set_action_output(AgentId agent, std::uint32_t ticket, Name port, const Value& value) {
  const Result<ActionPort> found = find_action_port(system_of(this), agent, ticket, port);
  THRONG_TRY(found.status());
  const auto [signature, values] = *found;
  if (signature->direction == PortDirection::in) {
    return Status::error(kInvalid, "port \"%s\" is an input", signature->name.c_str());
  }
  const FloatMode mode;
  THRONG_TRY(check_value(value, signature->type).at(signature->name.c_str()));
  if (values->slot_mask != 0) store_value(values->data, values->type, agent.index, value);
  return {};
}

Status Minds::post(AgentId agent, Name event) {
  MindSystem& system = system_of(this);
  THRONG_TRY(system.core.agents.check(agent));
  if (!event) return Status::error(kInvalid, "an event needs a name");
  const LinkedProgram* linked = system.find(system.id_at(agent.index));
  if (linked == nullptr || !linked->listens || system.store.post(agent.index, event)) return {};
  return Status::error(StatusCode::capacity,
                       "too many events wait for agent %u; raise MindsDef::posted_events", agent.index);
}

Name Minds::state(AgentId agent) const {
  Name name;
  visit_running(system_of(this), agent, [&](const LinkedProgram& linked, Node node) {
    if (linked.program.code[node].op != Op::state) return true;
    name = linked.program.operands_of(node)[state_name].literal.as<Name>();
    return false;
  });
  return name;
}

std::size_t Minds::active_nodes(AgentId agent, std::span<std::uint32_t> out) const {
  std::size_t count = 0;
  visit_running(system_of(this), agent, [&](const LinkedProgram& /*linked*/, Node node) {
    if (count < out.size()) out[count++] = node;
    return true;
  });
  return count;
}

std::string_view Minds::text_of(Name name) const {
  const MindSystem& system = system_of(this);
  if (const EntryColumn* column = system.board.find(name)) return column->text;
  for (const LinkedProgram* linked : system.behaviors) {
    if (const std::string_view text = linked->behavior.text_of(name); !text.empty()) return text;
  }
  return {};
}

Status Minds::set_coverage(bool enabled) {
  MindSystem& system = system_of(this);
  Arena& arena = system.core.arena;
  if (enabled && system.counts_coverage) {
    for (LinkedProgram* linked : system.behaviors) std::ranges::fill(linked->coverage, NodeCoverage{});
    return {};
  }
  for (LinkedProgram* linked : system.behaviors) arena.release(std::exchange(linked->coverage, {}).data());
  system.counts_coverage = false;
  if (!enabled) return {};
  const std::uint64_t mark = arena.mark();
  for (LinkedProgram* linked : system.behaviors) linked->coverage = system.make_coverage(linked->program);
  system.counts_coverage = !arena.failed();
  for (LinkedProgram* linked : system.behaviors) {
    if (!system.counts_coverage) linked->coverage = {};
  }
  return arena.settle(mark);
}

NodeCoverage Minds::coverage(BehaviorId id, std::uint32_t node) const {
  const LinkedProgram* linked = system_of(this).find(id);
  NodeCoverage sum;
  if (linked == nullptr || node >= linked->nodes.size()) return sum;
  for (std::size_t index = node; index < linked->coverage.size(); index += linked->nodes.size()) {
    for (std::size_t outcome = 0; outcome < sum.counts.size(); ++outcome) {
      sum.counts[outcome] += linked->coverage[index].counts[outcome];
    }
  }
  return sum;
}

Status Minds::set_traced(AgentId agent) {
  MindSystem& system = system_of(this);
  if (agent) {
    THRONG_TRY(system.core.agents.check(agent));
    system.store.traces = true;
    for (const LinkedProgram* linked : system.behaviors)
      THRONG_TRY(system.store.fit(*linked, system.core.arena.mark()));
  }
  system.store.trace.agent = agent;
  system.store.trace.count = 0;
  return {};
}

std::span<const TraceRow> Minds::trace() const {
  const Trace& trace = system_of(this).store.trace;
  return trace.rows.first(trace.count);
}

Status Minds::keep_state_changes(std::uint32_t count) {
  MindSystem& system = system_of(this);
  return system.store.history.resize(system.core, count);
}

std::span<const StateChange> Minds::state_changes(AgentId agent) const {
  const MindSystem& system = system_of(this);
  return system.core.agents.contains(agent) ? system.store.history.of(agent) : std::span<const StateChange>();
}

std::size_t Minds::scored_points(AgentId agent, std::span<ScoredPoint> out) const {
  const MindSystem& system = system_of(this);
  const FloatMode mode;
  return system.core.agents.contains(agent) ? system.leaf_world.positions.scored_points(agent.index, out) : 0;
}

std::optional<Vec3> Minds::reserved_position(AgentId agent) const {
  const MindSystem& system = system_of(this);
  return system.core.agents.contains(agent) ? system.leaf_world.positions.reserved(agent.index)
                                            : std::nullopt;
}

}  // namespace throng
