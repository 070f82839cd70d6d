// Leaves written in C, and what they can ask of their call.
#include "behavior/leaf_access.hpp"
#include "c/c_call.hpp"

namespace throng::c {

static_assert(same_values({PortDirection::in, PortDirection::out, PortDirection::in_out},
                          THRONG_PORT_IN_OUT));
static_assert(same_values({LeafKind::condition, LeafKind::instant_action, LeafKind::action,
                           LeafKind::host_action},
                          THRONG_LEAF_HOST_ACTION));

void pair_fields(Copier& copy, ThrongLeafDef& fields, LeafDef& def) {
  copy.choice("kind", fields.kind, def.kind, LeafKind::host_action);
  copy(fields.restarts, def.restarts);
  copy(fields.state_size, def.state_size);
  copy(fields.search_budget, def.search_budget);
  copy(fields.finds_agents, def.finds_agents);
  copy(fields.finds_positions, def.finds_positions);
}

namespace {

const char* or_empty(const char* text) { return text != nullptr ? text : ""; }

template <ThrongLeafFunction HostLeaf::*kFunction>
void call_host(LeafCall& call) {
  ThrongCall wrapped{call, *static_cast<const HostLeaf*>(call.context())};
  (wrapped.leaf.*kFunction)(&wrapped, wrapped.leaf.user);
}

Status add_leaf(ThrongWorld* world, LeafDraft& draft) {
  void* memory = world->allocator.allocate(sizeof(HostLeaf), alignof(HostLeaf));
  if (memory == nullptr) {
    return Status::error(StatusCode::out_of_memory, "the allocator returned no memory for a leaf");
  }
  const ThrongLeafDef& fields = draft.fields;
  auto* leaf = new (memory) HostLeaf{fields.tick,       fields.halt, fields.user,  fields.state_size,
                                     fields.port_count, {},          world->leaves};
  for (std::size_t port = 0; port < fields.port_count; ++port)
    leaf->port_types[port] = draft.ports[port].type;
  draft.def.context = leaf;
  if (fields.tick != nullptr) draft.def.tick = call_host<&HostLeaf::tick>;
  if (fields.halt != nullptr) draft.def.halt = call_host<&HostLeaf::halt>;

  const Status added = native(world).minds().add_leaf(draft.def);
  if (added.ok()) {
    world->leaves = leaf;
  } else {
    world->allocator.deallocate(leaf, sizeof(HostLeaf), alignof(HostLeaf));
  }
  return added;
}

bool has_port(const ThrongCall* call, std::size_t port) {
  return call != nullptr && port < call->leaf.port_count;
}

Value port_value(const LeafCall& call, ValueType type, std::size_t port, std::size_t i) {
  switch (type) {
    case ValueType::boolean:
      return call.get<bool>(port, i);
    case ValueType::integer:
      return call.get<std::int32_t>(port, i);
    case ValueType::real:
      return call.get<float>(port, i);
    case ValueType::vector:
      return call.get<Vec3>(port, i);
    case ValueType::agent:
      return call.get<AgentId>(port, i);
    case ValueType::name:
      return call.get<Name>(port, i);
    case ValueType::points:
      break;
  }
  return {};
}

}  // namespace

Status LeafDraft::read(const ThrongLeafDef* given) {
  THRONG_TRY(read_sized("ThrongLeafDef", given, def, fields));
  def.name = or_empty(fields.name);
  def.description = or_empty(fields.description);
  THRONG_TRY(check_array("ports", fields.ports, fields.port_count).at(def.name));
  if (fields.port_count > kMaxPorts) {
    return Status::error(StatusCode::capacity, "leaf %s: the limit is %u ports", def.name, kMaxPorts);
  }
  for (std::size_t index = 0; index < fields.port_count; ++index) {
    Zeros defaults;
    ThrongPort port;
    THRONG_TRY(read_element("ThrongPort", fields.ports, index, defaults, port).at(def.name));
    THRONG_TRY(check_choice("a port's type", port.type, THRONG_TYPE_POINTS).at(def.name));
    THRONG_TRY(check_choice("a port's direction", port.direction, THRONG_PORT_IN_OUT).at(def.name));
    ports[index] = {or_empty(port.name), ValueType{port.type}, port.fallback, or_empty(port.description),
                    PortDirection{port.direction}};
  }
  def.ports = std::span(ports).first(fields.port_count);
  return {};
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

void throng_leaf_def_init(ThrongLeafDef* def, size_t size) { init_sized<LeafDef>(def, size); }

ThrongStatus throng_world_add_leaf(ThrongWorld* world, const ThrongLeafDef* def, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, def), [&] {
    LeafDraft draft;
    THRONG_TRY(draft.read(def));
    return add_leaf(world, draft);
  });
}

size_t throng_call_count(const ThrongCall* call) { return call != nullptr ? call->call.size() : 0; }

ThrongAgent throng_call_agent(const ThrongCall* call, size_t i) {
  return to_c(has_agent(call, i) ? call->call.agent(i) : AgentId{});
}

bool throng_call_starting(const ThrongCall* call, size_t i) {
  return has_agent(call, i) && call->call.starting(i);
}

void throng_call_finish(ThrongCall* call, size_t i, bool success) {
  if (has_agent(call, i)) call->call.finish(i, success);
}

bool throng_call_has(const ThrongCall* call, size_t port) {
  return has_port(call, port) && call->call.has(port);
}

ThrongValue throng_call_get(const ThrongCall* call, size_t port, size_t i) {
  if (!has_port(call, port) || !has_agent(call, i)) return to_c(Value());
  return to_c(port_value(call->call, call->leaf.port_types[port], port, i));
}

const ThrongVec3* throng_call_points(const ThrongCall* call, size_t port, size_t i, size_t* count) {
  const bool listed =
      has_port(call, port) && has_agent(call, i) && call->leaf.port_types[port] == ValueType::points;
  const std::span<const Vec3> points = listed ? call->call.points(port, i) : std::span<const Vec3>();
  if (count != nullptr) *count = points.size();
  return to_c(points);
}

void throng_call_set(ThrongCall* call, size_t port, size_t i, ThrongValue value) {
  if (!has_port(call, port) || !has_agent(call, i)) return;
  if (const Result<Value> given = from_c(value)) call->call.set(port, i, *given);
}

void throng_call_state(const ThrongCall* call, size_t i, void* state) {
  if (!has_agent(call, i) || state == nullptr) return;
  std::copy_n(LeafAccess::state(call->call, i), call->leaf.state_size, static_cast<std::byte*>(state));
}

void throng_call_set_state(ThrongCall* call, size_t i, const void* state) {
  if (!has_agent(call, i) || state == nullptr) return;
  std::copy_n(static_cast<const std::byte*>(state), call->leaf.state_size, LeafAccess::state(call->call, i));
}

bool throng_call_read(const ThrongCall* call, ThrongColumn column, ThrongAgent agent, void* out) {
  if (call == nullptr || out == nullptr || agent.generation == 0) return false;
  const AgentColumns columns = call->call.columns();
  if (agent.index >= columns.ids.size() || columns.ids[agent.index] != from_c(agent)) return false;
  return read_column(columns, column, agent.index, 1, out, 0).ok();
}

bool throng_call_move_to(ThrongCall* call, size_t i, ThrongVec3 goal, const ThrongMoveOptions* options) {
  MoveOptions wanted;
  return has_agent(call, i) && read_sized("ThrongMoveOptions", options, wanted).ok() &&
         call->call.move_to(i, from_c(goal), wanted);
}

bool throng_call_steer(ThrongCall* call, size_t i, ThrongVec3 velocity) {
  return has_agent(call, i) && call->call.steer(i, from_c(velocity));
}

bool throng_call_face(ThrongCall* call, size_t i, ThrongVec3 direction) {
  return has_agent(call, i) && call->call.face(i, from_c(direction));
}

void throng_call_stop(ThrongCall* call, size_t i) {
  if (has_agent(call, i)) call->call.stop(i);
}

bool throng_call_owns_movement(const ThrongCall* call, size_t i) {
  return has_agent(call, i) && call->call.owns_movement(i);
}

void throng_call_emit(ThrongCall* call, size_t i, ThrongName name, ThrongAgent other, float value) {
  if (has_agent(call, i)) call->call.emit(i, Name::from_hash(name), from_c(other), value);
}

float throng_call_random(const ThrongCall* call, size_t i, uint32_t draw) {
  return has_agent(call, i) ? call->call.random(i, draw) : 0;
}

double throng_call_time(const ThrongCall* call) { return call != nullptr ? call->call.time() : 0; }
float throng_call_dt(const ThrongCall* call) { return call != nullptr ? call->call.dt() : 0; }
uint32_t throng_call_worker(const ThrongCall* call) { return call != nullptr ? call->call.worker() : 0; }
