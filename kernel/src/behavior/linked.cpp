#include "behavior/linked.hpp"

#include "bytecode/literals.hpp"

namespace throng {
namespace {

/// The index of the port called `name`, or the number of ports.
template <typename Ports>
std::size_t find_port(const Ports& ports, std::string_view name) {
  return std::find_if(ports.begin(), ports.end(), [&](const auto& port) { return name == port.name; }) -
         ports.begin();
}

Status check_leaf(const LeafSignature& used, const LeafDef* def) {
  const char* name = used.name.c_str();
  if (def == nullptr) {
    return Status::error(StatusCode::mismatch, "the world has no leaf %s; call Minds::add_leaf first", name);
  }
  for (const PortSignature& port : used.ports) {
    const std::size_t index = find_port(def->ports, port.name);
    if (index == def->ports.size() || def->ports[index].type != port.type) {
      return Status::error(StatusCode::mismatch, "the world's leaf %s has no port \"%s\" of type %s", name,
                           port.name.c_str(), name_of(port.type));
    }
  }
  for (const PortDef& port : def->ports) {
    const bool optional = port.direction == PortDirection::out || (port.fallback && *port.fallback != '{');
    if (!optional && find_port(used.ports, port.name) == used.ports.size()) {
      return Status::error(StatusCode::mismatch, "the world's leaf %s needs port \"%s\"; compile it again",
                           name, port.name);
    }
  }
  return {};
}

const LeafDef* leaf_of(const Program& program, Node node, const LeafRegistry& leaves) {
  if (program.code[node].op != Op::leaf) return nullptr;
  const LeafSignature& used = program.leaves[program.code[node].link];
  if (used.kind == LeafKind::host_action) return nullptr;
  const LeafDef* def = leaves.find(used.name);
  return def->kind == LeafKind::host_action ? nullptr : def;
}

std::uint32_t state_size(Op op, const LeafDef* leaf) {
  switch (op) {
    case Op::parallel:
    case Op::parallel_all:
      return sizeof(ParallelState);
    case Op::repeat:
    case Op::retry:
      return sizeof(LoopState);
    case Op::timeout:
    case Op::delay:
    case Op::cooldown:
    case Op::sleep:
      return sizeof(double);
    case Op::run_once:
      return sizeof(Outcome);
    case Op::state_machine:
      return sizeof(MachineState);
    case Op::leaf:
      return leaf != nullptr ? leaf->state_size : sizeof(HostActionState);
    default:
      return 0;
  }
}

LeafAccess::Port literal_port(const Value& value, bool given) {
  return {const_cast<void*>(value.data()), 0, 0, value.type(), given};
}

}  // namespace

Status LeafRegistry::add(const LeafDef& def) {
  THRONG_TRY(validate(def));
  if (def.tick == nullptr && def.kind != LeafKind::host_action) {
    return Status::error(StatusCode::invalid_argument, "leaf %s has no tick function", def.name);
  }
  for (const LeafDef* other : leaves_) {
    if (std::string_view(other->name) != def.name) continue;
    return Status::error(StatusCode::invalid_argument, "the world already has a leaf %s", def.name);
  }
  THRONG_TRY(leaves_.make_room(arena_, 1));
  const std::uint64_t mark = arena_.mark();
  const std::span<LeafDef> copy = arena_.scratch<LeafDef>(1);
  const std::span<PortDef> ports = arena_.scratch<PortDef>(def.ports.size());
  const char* name = copy_text(arena_, def.name);
  for (std::size_t index = 0; index < ports.size(); ++index) {
    const PortDef& port = def.ports[index];
    const char* fallback = port.fallback != nullptr ? copy_text(arena_, port.fallback) : nullptr;
    ports[index] = {copy_text(arena_, port.name), port.type, fallback, "", port.direction};
  }
  THRONG_TRY(arena_.settle(mark));
  copy[0] = def;
  copy[0].name = name;
  copy[0].ports = ports;
  copy[0].description = "";
  leaves_.push(copy.data());
  return {};
}

const LeafDef* LeafRegistry::find(std::string_view name) const {
  for (const LeafDef* leaf : leaves_) {
    if (name == leaf->name) return leaf;
  }
  for (const LeafDef& leaf : game_leaves()) {
    if (name == leaf.name) return &leaf;
  }
  return name == kEmitEvent.name ? &kEmitEvent : nullptr;
}

Status LinkedProgram::check(const Program& program, const Blackboard& board, const LeafRegistry& leaves) {
  for (const LeafSignature& used : program.leaves) {
    if (used.kind != LeafKind::host_action) THRONG_TRY(check_leaf(used, leaves.find(used.name)));
  }
  for (const ProgramEntry& entry : program.entries) THRONG_TRY(board.check(entry));
  return {};
}

Footprint LinkedProgram::footprint_of(const Program& program, const LeafRegistry& leaves) {
  Footprint footprint = {static_cast<std::uint32_t>(program.code.size())};
  for (Node node = 0; node < footprint.node_count; ++node)
    footprint.row_size += state_size(program.code[node].op, leaf_of(program, node, leaves));
  return footprint;
}

LinkedProgram::LinkedProgram(Arena& arena, const Behavior& source, const Blackboard& board,
                             const LeafRegistry& leaves)
    : behavior(source),
      program(BehaviorAccess::program(source)),
      entries(arena.scratch<EntryColumn>(program.entries.size())),
      nodes(arena.scratch<LinkedNode>(program.code.size())),
      signature(program.hash),
      arena_(arena) {
  std::size_t port_count = 0;
  for (Node node = 0; node < nodes.size(); ++node) {
    const LeafDef* leaf = nodes[node].leaf = leaf_of(program, node, leaves);
    port_count += leaf != nullptr ? leaf->ports.size() : program.code[node].operand_count;
  }
  ports_ = arena.scratch<LeafAccess::Port>(port_count);
  fallbacks_ = arena.scratch<Value>(port_count);
  if (arena.failed()) return;

  for (std::size_t index = 0; index < entries.size(); ++index) {
    entries[index] = *board.find(Name(program.entries[index].name));
    has_initial_values |= program.entries[index].has_initial;
  }
  std::size_t next_port = 0;
  std::uint32_t row_size = 0;
  for (Node node = 0; node < nodes.size(); ++node) {
    const Op op = program.code[node].op;
    next_port += link_ports(node, next_port);
    nodes[node].offset = row_size;
    row_size += state_size(op, nodes[node].leaf);
    signature = mix(signature + row_size);
    has_host_actions |= op == Op::leaf && nodes[node].leaf == nullptr;
    listens |= op == Op::transition && nodes[node].ports[transition_event].given;
    finds_agents |= nodes[node].leaf != nullptr && nodes[node].leaf->finds_agents;
    finds_positions |= nodes[node].leaf != nullptr && nodes[node].leaf->finds_positions;
  }
  footprint = {static_cast<std::uint32_t>(nodes.size()), row_size};
}

LinkedProgram::~LinkedProgram() {
  arena_.release(fallbacks_.data());
  arena_.release(ports_.data());
  arena_.release(nodes.data());
  arena_.release(entries.data());
}

LeafAccess::Port LinkedProgram::bind(const Operand& operand) const {
  if (operand.entry != kNoEntry) {
    return {entries[operand.entry].data, ~0U, 0, entries[operand.entry].type, true};
  }
  if (operand.point_count == 0) return literal_port(operand.literal, operand.given);
  return {const_cast<Vec3*>(&program.points[operand.first_point]), 0, operand.point_count, ValueType::points,
          true};
}

std::size_t LinkedProgram::link_ports(Node node, std::size_t first) {
  const std::span<const Operand> operands = program.operands_of(node);
  const LeafDef* leaf = nodes[node].leaf;
  LeafAccess::Port* ports = nodes[node].ports = ports_.data() + first;
  if (leaf == nullptr) {
    for (const Operand& operand : operands) *ports++ = bind(operand);
    return operands.size();
  }
  for (const PortDef& port : leaf->ports) {
    const std::size_t index = find_port(program.leaves[program.code[node].link].ports, port.name);
    if (index < operands.size()) {
      ports_[first] = bind(operands[index]);
    } else {
      const std::string_view text = port.fallback != nullptr ? port.fallback : "";
      fallbacks_[first] = parse_value(text, port.type).value_or(Value());
      ports_[first] = literal_port(fallbacks_[first], !text.empty());
    }
    ++first;
  }
  return leaf->ports.size();
}

}  // namespace throng
