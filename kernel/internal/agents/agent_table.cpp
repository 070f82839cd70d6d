#include "agents/agent_table.hpp"

#include <bit>
#include <type_traits>

#include "agents/phase_views.hpp"
#include "simd/dispatch.hpp"

namespace throng {

// The order is that of the save file, which is frozen: a further column needs a section of its own.
template <typename Table, typename Visit>
void AgentTable::for_each_column(Table& table, const Visit& visit) {
  const auto each = [&](auto&... columns) { (visit(columns), ...); };
  each(table.id, table.faction, table.radius, table.height, table.speed, table.acceleration, table.turn_rate,
       table.stopping_distance, table.priority, table.layer_bits, table.mover);
  each(table.x, table.y, table.z, table.velocity_x, table.velocity_z, table.wanted_x, table.wanted_z,
       table.facing_x, table.facing_z, table.status, table.still_for);
  each(table.order, table.goal_x, table.goal_y, table.goal_z, table.steer_x, table.steer_z, table.speed_share,
       table.arrive_within, table.accept_nearest, table.look_x, table.look_z, table.route_request);
  each(table.order_owner, table.look_owner);
  each(table.route, table.guidance, table.corner_x, table.corner_z, table.beyond_corner, table.onward_x,
       table.onward_z, table.link_use);
  for (auto& wall : table.walls) each(wall.from_x, wall.from_z, wall.to_x, wall.to_z);
}

template <typename Table, typename Visit>
void AgentTable::for_each_traffic_column(Table& table, const Visit& visit) {
  const auto each = [&](auto&... columns) { (visit(columns), ...); };
  each(table.congestion_weight, table.hold, table.report, table.lane, table.pivot_x, table.pivot_z,
       table.clearance, table.is_barrier, table.bearing, table.is_mapped);
}

AgentTable::AgentTable(Arena& arena, std::uint32_t limit)
    : max_agents(limit),
      capacity(round_up(limit, kSlotsPerGroup)),
      tally_(arena.state<Tally>(1)),
      alive_(arena.state<std::uint64_t>(round_up(limit, kBlockSize) / 64)),
      awake_(arena.state<std::uint64_t>(alive_.size())),
      generation_(arena.state<std::uint32_t>(capacity)) {
  const auto allocate = [&]<typename T>(Column<T>& column) {
    column = Column(arena.slot_state<T>(capacity));
  };
  arena.set_slots_in_use(alive_);
  for_each_column(*this, allocate);
  for_each_traffic_column(*this, allocate);
  allocate(end_y);
}

SlotRange AgentTable::active(std::uint32_t index) const {
  const Selection agents(index, awake_in(index));
  return agents.empty() ? SlotRange{agents.base, agents.base} : agents.range();
}

void AgentTable::set_awake(Slot slot, bool awake) {
  const std::uint64_t bit = std::uint64_t{1} << slot % 64;
  awake_[slot / 64] = awake ? awake_[slot / 64] | bit : awake_[slot / 64] & ~bit;
}

Status AgentTable::check(AgentId agent) const {
  if (contains(agent)) return {};
  if (!agent) return Status::error(StatusCode::stale_handle, "the agent handle is null");
  return Status::error(
      StatusCode::stale_handle,
      "the handle of agent %u (generation %u) is stale: it was removed, or is another world's", agent.index,
      agent.generation);
}

AgentColumns AgentTable::columns() const {
  const auto used = [&](const auto& column) { return column.first(slot_count()); };
  return {.ids = used(id),
          .x = used(x),
          .y = used(y),
          .z = used(z),
          .velocity_x = used(velocity_x),
          .velocity_z = used(velocity_z),
          .wanted_velocity_x = used(wanted_x),
          .wanted_velocity_z = used(wanted_z),
          .facing_x = used(facing_x),
          .facing_z = used(facing_z),
          .radius = used(radius),
          .height = used(height),
          .faction = used(faction),
          .status = used(status),
          .route = used(route)};
}

Body AgentTable::body(Slot slot) const {
  return {.radius = radius[slot],
          .height = height[slot],
          .speed = speed[slot],
          .acceleration = acceleration[slot],
          .turn_rate = turn_rate[slot],
          .stopping_distance = stopping_distance[slot],
          .priority = priority[slot],
          .layers = static_cast<std::uint16_t>(layer_bits[slot]),
          .avoids = static_cast<std::uint16_t>(layer_bits[slot] >> 16),
          .mover = mover[slot]};
}

void AgentTable::set_body(Slot slot, const Body& body) {
  still_for[slot] = 0;
  radius[slot] = body.radius;
  height[slot] = body.height;
  speed[slot] = body.speed;
  acceleration[slot] = body.acceleration;
  turn_rate[slot] = body.turn_rate;
  stopping_distance[slot] = body.stopping_distance;
  priority[slot] = body.priority;
  layer_bits[slot] = body.layers | std::uint32_t{body.avoids} << 16;
  if (mover[slot] == body.mover) return;
  mover[slot] = body.mover;
  velocity_x[slot] = velocity_z[slot] = wanted_x[slot] = wanted_z[slot] = 0;
  Orders(*this).stop(slot);
}

AgentStatus AgentTable::resting_status(Slot slot) const {
  if (mover[slot] == Mover::crowd) return AgentStatus::idle;
  return mover[slot] == Mover::host ? AgentStatus::moved_by_host : AgentStatus::immovable;
}

AgentId AgentTable::add(const AgentDef& def) {
  assert(count() < max_agents);
  Tally& tally = tally_[0];
  const Slot slot = tally.first_empty;
  generation_[slot] = std::max(generation_[slot] + 1, 1U);
  id[slot] = {slot, generation_[slot]};
  alive_[slot / 64] |= std::uint64_t{1} << slot % 64;
  set_awake(slot, true);
  faction[slot] = def.faction;
  set_body(slot, def.body);
  congestion_weight[slot] = 1;
  set_position(slot, def.position);
  const Vec2 heading = normalized(flat(def.facing), {0, 1});
  facing_x[slot] = heading.x;
  facing_z[slot] = heading.z;
  status[slot] = resting_status(slot);

  ++tally.count;
  tally.slot_count = std::max(tally.slot_count, slot + 1);
  if (tally.count == tally.slot_count) tally.first_empty = tally.slot_count;
  while (tally.first_empty < tally.slot_count && alive(tally.first_empty)) ++tally.first_empty;
  return id[slot];
}

void AgentTable::remove(Slot slot) {
  const auto clear = [&](auto& column) { column[slot] = {}; };
  for_each_column(*this, clear);
  for_each_traffic_column(*this, clear);
  alive_[slot / 64] &= ~(std::uint64_t{1} << slot % 64);
  set_awake(slot, false);
  --tally_[0].count;
  tally_[0].first_empty = std::min(tally_[0].first_empty, slot);
}

void AgentTable::save(Writer& writer) const {
  writer.section("AGNT");
  writer.put(slot_count());
  writer.put_all(generation_.first(slot_count()));
  const auto write = [&](const auto& column) { writer.put_all(column.first(slot_count())); };
  for_each_column(*this, write);
  writer.section("TRAF");
  for_each_traffic_column(*this, write);
}

bool AgentTable::is_sound(Slot slot) const {
  const auto at_most = [](float limit, auto... values) { return ((std::abs(values) <= limit) && ...); };
  const MoveOptions options{.speed_share = speed_share[slot], .stopping_distance = arrive_within[slot]};
  bool sound = id[slot] == AgentId{slot, generation_[slot]} && faction[slot] < 32 &&
               validate(body(slot)).ok() && in_range(position(slot)) && in_range(goal(slot)) &&
               at_most(kMaxCoordinate, velocity_x[slot], velocity_z[slot], wanted_x[slot], wanted_z[slot],
                       steer_x[slot], steer_z[slot]) &&
               at_most(1.01F, facing_x[slot], facing_z[slot], look_x[slot], look_z[slot], onward_x[slot],
                       onward_z[slot]) &&
               at_most(2 * kMaxCoordinate, corner_x[slot], corner_z[slot]) && beyond_corner[slot] >= 0 &&
               at_most(1, still_for[slot]) && status[slot] != AgentStatus::absent &&
               status[slot] <= AgentStatus::dormant && order[slot] <= Order::steer &&
               route_request[slot] <= RouteRequest::replan && route[slot] <= RouteStatus::unloaded &&
               link_use[slot] <= LinkUse::crossing && guidance[slot] <= Guidance::wait &&
               validate_congestion_weight(congestion_weight[slot]).ok() && report[slot] <= Report::never &&
               lane[slot] <= Lane::bypass &&
               at_most(2 * kMaxCoordinate, pivot_x[slot], pivot_z[slot], clearance[slot]) &&
               (order[slot] == Order::none || mover[slot] == Mover::crowd) &&
               (order[slot] != Order::move || validate(options).ok());
  for (const WallColumns& wall : walls) {
    sound = sound && at_most(2 * kMaxCoordinate, wall.from_x[slot], wall.from_z[slot], wall.to_x[slot],
                             wall.to_z[slot]);
  }
  return sound;
}

Status AgentTable::load(const Container& file) {
  Reader reader = file.section("AGNT");
  const std::uint32_t slots = reader.get_count(1);
  if (slots > max_agents) {
    return Status::error(StatusCode::capacity, "the save file needs WorldDef::max_agents of %u, but it is %u",
                         slots, max_agents);
  }
  const auto read = [&]<typename T>(std::span<T> column) {
    reader.get_all(column.first(slots));
    std::fill(column.begin() + slots, column.end(), T{});
  };
  read(generation_);
  for_each_column(*this, [&](auto& column) { read(column.first(capacity)); });
  THRONG_TRY(reader.status());
  if (file.has("TRAF")) {
    reader = file.section("TRAF");
    for_each_traffic_column(*this, [&](auto& column) { read(column.first(capacity)); });
  } else {
    for_each_traffic_column(
        *this, [&]<typename T>(Column<T>& column) { std::ranges::fill(column.first(capacity), T{}); });
    std::ranges::fill(congestion_weight.first(slots), 1.0F);
  }

  tally_[0] = {.count = slots, .slot_count = slots, .first_empty = slots};
  std::ranges::fill(alive_, 0);
  std::ranges::fill(awake_, 0);
  for (Slot slot = 0; slot < slots; ++slot) {
    if (alive(slot)) {
      alive_[slot / 64] |= std::uint64_t{1} << slot % 64;
      set_awake(slot, !is_dormant(slot));
      reader.require(is_sound(slot), "an agent has a value out of range");
    } else {
      remove(slot);
    }
  }
  return reader.status();
}

}  // namespace throng
