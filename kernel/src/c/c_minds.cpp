// Behaviors, the blackboard and host actions.
#include "c_boundary/objects.hpp"

namespace throng::c {

static_assert(same_values({ValueType::boolean, ValueType::integer, ValueType::real, ValueType::vector,
                           ValueType::agent, ValueType::name, ValueType::points},
                          THRONG_TYPE_POINTS));

Result<Value> from_c(const ThrongValue& value) {
  switch (value.type) {
    case THRONG_TYPE_BOOLEAN:
      return Value(value.as.boolean);
    case THRONG_TYPE_INTEGER:
      return Value(value.as.integer);
    case THRONG_TYPE_REAL:
      return Value(value.as.real);
    case THRONG_TYPE_VECTOR:
      return Value(from_c(value.as.vector));
    case THRONG_TYPE_AGENT:
      return Value(from_c(value.as.agent));
    case THRONG_TYPE_NAME:
      return Value(Name::from_hash(value.as.name));
    default:
      return check_choice("the value's type", value.type, THRONG_TYPE_NAME);
  }
}

ThrongValue to_c(const Value& value) {
  constexpr std::size_t kSizes[] = {sizeof(bool), sizeof(std::int32_t), sizeof(float),
                                    sizeof(Vec3), sizeof(AgentId),      sizeof(Name)};
  ThrongValue out;
  std::memset(&out, 0, sizeof out);
  out.type = static_cast<ThrongValueType>(value.type());
  std::memcpy(&out.as, value.data(), kSizes[out.type]);
  return out;
}

namespace {

Status give_value(const Result<Value>& result, ThrongValue* out) {
  if (result.ok()) *out = to_c(*result);
  return result.status();
}

void* find_column(Minds& minds, Name entry, ThrongValueType type) {
  switch (type) {
    case THRONG_TYPE_BOOLEAN:
      return minds.column<bool>(entry).data();
    case THRONG_TYPE_INTEGER:
      return minds.column<std::int32_t>(entry).data();
    case THRONG_TYPE_REAL:
      return minds.column<float>(entry).data();
    case THRONG_TYPE_VECTOR:
      return minds.column<Vec3>(entry).data();
    case THRONG_TYPE_AGENT:
      return minds.column<AgentId>(entry).data();
    case THRONG_TYPE_NAME:
      return minds.column<Name>(entry).data();
    default:
      return nullptr;
  }
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

ThrongStatus throng_behavior_from_bytes(const void* bytes, size_t size, ThrongBehavior** behavior,
                                        ThrongError* error) {
  return guarded(error, THRONG_NEEDS(bytes, behavior),
                 [&] { return give_boxed(Behavior::from_bytes(bytes_at(bytes, size)), behavior); });
}

ThrongStatus throng_behavior_to_bytes(const ThrongBehavior* behavior, ThrongBuffer** bytes,
                                      ThrongError* error) {
  return guarded(error, THRONG_NEEDS(behavior, bytes),
                 [&] { return give_boxed(Result(behavior->behavior.to_bytes()), bytes); });
}

void throng_behavior_destroy(ThrongBehavior* behavior) { delete behavior; }

ThrongStatus throng_world_add_behavior(ThrongWorld* world, const ThrongBehavior* behavior, uint16_t* id,
                                       ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, behavior, id),
                 [&] { return give(native(world).minds().add(behavior->behavior), id); });
}

ThrongStatus throng_world_replace_behavior(ThrongWorld* world, uint16_t id, const ThrongBehavior* behavior,
                                           ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, behavior),
                 [&] { return native(world).minds().replace(BehaviorId{id}, behavior->behavior); });
}

ThrongStatus throng_agent_set_behavior(ThrongWorld* world, ThrongAgent agent, uint16_t id,
                                       ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).minds().assign(from_c(agent), BehaviorId{id}); });
}

ThrongStatus throng_agent_post(ThrongWorld* world, ThrongAgent agent, ThrongName event, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).minds().post(from_c(agent), Name::from_hash(event)); });
}

ThrongName throng_agent_machine_state(const ThrongWorld* world, ThrongAgent agent) {
  return world != nullptr ? native(world).minds().state(from_c(agent)).hash : 0;
}

ThrongStatus throng_world_keep_state_changes(ThrongWorld* world, uint32_t count, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] { return native(world).minds().keep_state_changes(count); });
}

size_t throng_agent_state_changes(const ThrongWorld* world, ThrongAgent agent, ThrongStateChange* out,
                                  size_t capacity) {
  if (world == nullptr || out == nullptr) return 0;
  const std::span<const StateChange> changes = native(world).minds().state_changes(from_c(agent));
  const size_t count = std::min(capacity, changes.size());
  std::ranges::transform(changes.first(count), out, [](const StateChange& change) {
    return ThrongStateChange{change.time, change.from.hash, change.to.hash, change.transition,
                             static_cast<uint16_t>(change.behavior)};
  });
  return count;
}

ThrongStatus throng_blackboard_declare(ThrongWorld* world, const char* name, ThrongValueType type,
                                       ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, name), [&] {
    THRONG_TRY(check_choice("type", type, THRONG_TYPE_NAME));
    return native(world).minds().declare(name, ValueType{type});
  });
}

ThrongStatus throng_blackboard_set(ThrongWorld* world, ThrongAgent agent, ThrongName entry, ThrongValue value,
                                   ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    const Result<Value> given = from_c(value);
    return given ? native(world).minds().set(from_c(agent), Name::from_hash(entry), *given) : given.status();
  });
}

ThrongStatus throng_blackboard_get(const ThrongWorld* world, ThrongAgent agent, ThrongName entry,
                                   ThrongValue* value, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, value), [&] {
    return give_value(native(world).minds().get(from_c(agent), Name::from_hash(entry)), value);
  });
}

ThrongStatus throng_blackboard_column(ThrongWorld* world, ThrongName entry, ThrongValueType type,
                                      void** values, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, values), [&] {
    THRONG_TRY(check_choice("type", type, THRONG_TYPE_NAME));
    void* found = find_column(native(world).minds(), Name::from_hash(entry), type);
    if (found == nullptr) {
      return Status::error(StatusCode::invalid_argument, "the blackboard has no %s entry of that name",
                           name_of(ValueType{type}));
    }
    *values = found;
    return Status();
  });
}

ThrongStatus throng_blackboard_set_points(ThrongWorld* world, ThrongName name, const ThrongVec3* points,
                                          size_t count, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    THRONG_TRY(check_array("points", points, count));
    return native(world).minds().set_points(Name::from_hash(name), from_c(points, count));
  });
}

ThrongStatus throng_action_input(const ThrongWorld* world, ThrongAgent agent, uint32_t ticket,
                                 ThrongName port, ThrongValue* value, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, value), [&] {
    return give_value(native(world).minds().action_input(from_c(agent), ticket, Name::from_hash(port)),
                      value);
  });
}

ThrongStatus throng_action_set_output(ThrongWorld* world, ThrongAgent agent, uint32_t ticket, ThrongName port,
                                      ThrongValue value, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    const Result<Value> given = from_c(value);
    THRONG_TRY(given.status());
    return native(world).minds().set_action_output(from_c(agent), ticket, Name::from_hash(port), *given);
  });
}

ThrongStatus throng_action_finish(ThrongWorld* world, ThrongAgent agent, uint32_t ticket, bool success,
                                  ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).minds().finish_action(from_c(agent), ticket, success); });
}
