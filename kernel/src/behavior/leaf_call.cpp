// Calling leaves, and what they can ask of the machine.
#include "behavior/machine.hpp"

namespace throng {
namespace {

/// How AgentTable names the node that gave an order. Zero is the game.
std::uint16_t owner_for(Node node) { return static_cast<std::uint16_t>(node + 1); }

bool is_finite(Vec3 v) { return std::isfinite(dot(v, v)); }

}  // namespace

TickResult Machine::run_leaf(Node node, Bits who) {
  const LeafDef* leaf = nodes_[node].leaf;
  const bool holds_result = leaf == nullptr || (leaf->kind == LeafKind::action && !leaf->restarts);
  TickResult result = holds_result ? held_result(node, who) : TickResult{};
  who &= ~result.finished();
  if (who == 0) return result;
  if (leaf == nullptr) return result |= run_host_action(node, who);

  const Bits starting = who & ~marks_[node].running;
  for (const std::uint32_t lane : SetBits(leaf->state_size != 0 ? starting : 0)) {
    std::memset(memory(node, lane), 0, leaf->state_size);
  }
  TickResult got = call(node, who, starting, leaf->tick);
  if (leaf->kind != LeafKind::action) got.failure |= fault(std::exchange(got.running, 0));
  if (leaf->finds_positions) drop_queries(node, got.finished());
  return result |= got;
}

void Machine::drop_queries(Node node, Bits who) {
  for (const std::uint32_t lane : SetBits(who)) world_.positions.drop(base_ + lane, node);
}

TickResult Machine::call(Node node, Bits who, Bits starting, void (*function)(LeafCall&)) {
  const LeafDef& leaf = *nodes_[node].leaf;
  Slot slots[kGroupSize];
  std::size_t count = 0;
  // Halts are for a few agents at a time, and so is everything in a small world.
  if (function != leaf.tick || who < 256 || core_.isa == Isa::scalar) {
    for (const std::uint32_t lane : SetBits(who)) slots[count++] = base_ + lane;
  } else {
    count = THRONG_KERNEL(core_.isa, list_slots)(who, base_, slots);
  }
  LeafCall call;
  call.machine_ = this;
  call.columns_ = &world_.columns;
  call.slots_ = {slots, count};
  call.starting_ = starting;
  call.finished_ = leaf.kind != LeafKind::action ? who : 0;
  call.succeeded_ = leaf.kind == LeafKind::instant_action ? who : 0;
  call.ports_ = nodes_[node].ports;
  call.state_ = memory(node, 0);
  call.state_stride_ = row_size_;
  call.context_ = leaf.context;
  call.node_ = node;
  prefetch_some();
  function(call);
  return {who & ~call.finished_, who & call.succeeded_, who & call.finished_ & ~call.succeeded_};
}

TickResult Machine::run_host_action(Node node, Bits who) {
  const Bits starting = who & ~marks_[node].running;
  for (const std::uint32_t lane : SetBits(starting)) {
    const auto now = static_cast<std::uint32_t>(core_.clock().tick);
    poke(memory(node, lane), HostActionState{++store_.tickets[base_ + lane], now, 0});
    send(action_event(EventKind::action_started, node, lane));
  }
  const auto gave = [&](Outcome outcome) {
    return those(who & ~starting, [&](std::uint32_t lane) {
      return peek<HostActionState>(memory(node, lane)).outcome == static_cast<std::uint32_t>(outcome);
    });
  };
  TickResult result{0, gave(Outcome::success), gave(Outcome::failure)};
  result.running = who & ~result.finished();
  return result;
}

/// It carries the action's first agent and first float input, which is often all that the game needs.
Event Machine::action_event(EventKind kind, Node node, std::uint32_t lane) const {
  const LeafSignature& action = linked_.program.leaves[code_[node].link];
  Event event{.kind = kind,
              .agent = core_.agents.id[base_ + lane],
              .name = Name(action.name),
              .detail = peek<HostActionState>(memory(node, lane)).ticket};
  for (std::size_t port = action.ports.size(); port-- > 0;) {
    if (action.ports[port].direction == PortDirection::out) continue;
    if (action.ports[port].type == ValueType::agent) event.other = operand<AgentId>(node, port, lane);
    if (action.ports[port].type == ValueType::real) event.value = operand<float>(node, port, lane);
  }
  return event;
}

void Machine::halt_leaf(Node node, Bits who) {
  const LeafDef* leaf = nodes_[node].leaf;
  if (leaf == nullptr) {
    for (const std::uint32_t lane : SetBits(who)) {
      const auto state = peek<HostActionState>(memory(node, lane));
      if (state.outcome != 0) continue;  // The game has ended it already.
      const Event event = action_event(EventKind::action_halted, node, lane);
      const bool is_new = state.start_tick == static_cast<std::uint32_t>(core_.clock().tick);
      is_new ? send(event) : core_.events.push(event);
    }
    return;
  }
  if (leaf->halt != nullptr) call(node, who, 0, leaf->halt);
  if (leaf->finds_positions) drop_queries(node, who);
  const AgentTable& agents = core_.agents;
  for (const std::uint32_t lane : SetBits(who)) {
    const Slot slot = base_ + lane;
    if (agents.order_owner[slot] == owner_for(node)) orders_.stop(slot);
    if (agents.look_owner[slot] == owner_for(node)) orders_.face(slot, {});
  }
}

AgentId LeafCall::agent(std::size_t i) const { return machine_->core_.agents.id[slots_[i]]; }

Value LeafCall::read(std::size_t port, std::size_t i) const {
  return load_value(ports_[port].data, ports_[port].type, slots_[i] & ports_[port].slot_mask);
}

std::span<const Vec3> LeafCall::points(std::size_t port, std::size_t i) const {
  const Port& from = ports_[port];
  if (from.type == ValueType::points) return {static_cast<const Vec3*>(from.data), from.count};
  return machine_->board_.points(get<Name>(port, i));
}

void LeafCall::set(std::size_t port, std::size_t i, const Value& value) {
  if (ports_[port].slot_mask != 0) store_value(ports_[port].data, ports_[port].type, slots_[i], value);
}

bool LeafCall::refuse() const {
  machine_->fault(bit(0));
  return false;
}

void LeafCall::fail_on_bad_value(std::size_t i) { finish(i, refuse()); }

bool LeafCall::move_to(std::size_t i, Vec3 goal, const MoveOptions& options) {
  const AgentTable& agents = machine_->core_.agents;
  if (agents.mover[slots_[i]] != Mover::crowd || !in_range(goal) || !validate(options).ok()) return refuse();
  machine_->orders_.move_to(slots_[i], goal, options, owner_for(node_));
  return true;
}

bool LeafCall::steer(std::size_t i, Vec3 velocity) {
  const AgentTable& agents = machine_->core_.agents;
  if (agents.mover[slots_[i]] != Mover::crowd || !in_range(velocity)) return refuse();
  machine_->orders_.steer(slots_[i], flat(velocity), owner_for(node_));
  return true;
}

bool LeafCall::face(std::size_t i, Vec3 direction) {
  if (!is_finite(direction)) return refuse();
  machine_->orders_.face(slots_[i], flat(direction), owner_for(node_));
  return true;
}

void LeafCall::stop(std::size_t i) { machine_->orders_.stop(slots_[i]); }

void LeafCall::emit(std::size_t i, Name name, AgentId other, float value) {
  machine_->send({EventKind::emitted, agent(i), other, name, node_, without_nan(value)});
}

float LeafCall::random(std::size_t i, std::uint32_t draw) const {
  return machine_->random(node_, slots_[i]).fork(draw).uniform();
}

AgentColumns LeafCall::columns() const { return machine_->core_.agents.columns(); }
double LeafCall::time() const { return machine_->core_.clock().time; }
float LeafCall::dt() const { return machine_->core_.clock().dt * static_cast<float>(machine_->steps_); }
std::uint32_t LeafCall::steps() const { return machine_->steps_; }
std::uint64_t LeafCall::tick() const { return machine_->core_.clock().tick; }
std::uint32_t LeafCall::worker() const { return machine_->worker_; }

namespace {

constexpr PortDef kEmitPorts[] = {
    {"event", ValueType::name, nullptr, "The event's name."},
    {"other", ValueType::agent, "", "An agent that it concerns."},
    {"value", ValueType::real, "0", "A number that goes with it."},
};

void emit_event(LeafCall& call) {
  for (std::size_t i = 0; i < call.size(); ++i) {
    call.emit(i, call.get<Name>(0, i), call.get<AgentId>(1, i), call.get<float>(2, i));
  }
}

}  // namespace

constinit const LeafDef kEmitEvent = {.name = "EmitEvent",
                                      .kind = LeafKind::instant_action,
                                      .ports = kEmitPorts,
                                      .tick = emit_event,
                                      .description = "Sends the game an event."};

}  // namespace throng
