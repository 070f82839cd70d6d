#include "bytecode/program.hpp"

#include <cstring>

#include "bytecode/literals.hpp"

namespace throng {
namespace {

constexpr std::uint16_t kMany = 0xFFFF;

constexpr OpShape control(const char* mnemonic, std::uint16_t least = 1, std::uint16_t most = kMany,
                          std::uint8_t operands = 0, ScriptUse script = ScriptUse::never) {
  return {mnemonic, NodeKind::control, least, most, operands, script};
}
constexpr OpShape decorator(const char* mnemonic, std::uint8_t operands = 0,
                            ScriptUse script = ScriptUse::never) {
  return {mnemonic, NodeKind::decorator, 1, 1, operands, script};
}
constexpr OpShape action(const char* mnemonic, std::uint8_t operands = 0,
                         ScriptUse script = ScriptUse::never) {
  return {mnemonic, NodeKind::action, 0, 0, operands, script};
}

constexpr OpShape kShapes[] = {
    control("sequence"),
    control("fallback"),
    control("async_sequence"),
    control("async_fallback"),
    control("sequence_with_memory"),
    control("reactive_sequence"),
    control("reactive_fallback"),
    control("parallel", 1, kMany, 2),
    control("parallel_all", 1, kMany, 1),
    control("if_then_else", 2, 3),
    control("while_do_else", 2, 3),
    control("switch", 2, kMany, 0, ScriptUse::always),
    control("random_choice", 1, kMany, 0, ScriptUse::always),
    decorator("invert"),
    decorator("force_success"),
    decorator("force_failure"),
    decorator("keep_running"),
    decorator("repeat", 1),
    decorator("retry", 1),
    decorator("timeout", 1),
    decorator("delay", 1),
    decorator("run_once", 1),
    decorator("precondition", 1, ScriptUse::always),
    decorator("cooldown", 1),
    decorator("chance", 1),
    {"subtree", NodeKind::subtree, 1, 1, 0, ScriptUse::never},
    action("succeed"),
    action("fail"),
    action("script", 0, ScriptUse::always),
    {"test", NodeKind::condition, 0, 0, 0, ScriptUse::always},
    action("sleep", 1),
    action("call"),
    control("machine"),
    {"state", NodeKind::state, 0, kMany, 3, ScriptUse::maybe},
    {"transition", NodeKind::transition, 0, 1, 3, ScriptUse::maybe},
    decorator("on_entry"),
    decorator("on_exit"),
};
static_assert(std::size(kShapes) == kOpCount);

/// Letters, digits and a few marks, so that it can be an XML element or attribute.
bool is_plain_name(const char* text) {
  if (text == nullptr) return false;
  const auto is_letter = [](unsigned char c) { return ((c | 32) >= 'a' && (c | 32) <= 'z') || c >= 0x80; };
  if (!is_letter(*text)) return false;
  for (; *text != '\0'; ++text) {
    if (!is_letter(*text) && std::strchr("0123456789_-.:", *text) == nullptr) return false;
  }
  return true;
}

const char* fault_in(const PortDef& port, std::span<const PortDef> earlier) {
  if (!is_plain_name(port.name)) return "needs a name that starts with a letter and has no spaces";
  if (std::strcmp(port.name, "name") == 0 || std::strcmp(port.name, "ID") == 0) return "has a reserved name";
  for (const PortDef& other : earlier) {
    if (std::strcmp(other.name, port.name) == 0) return "is declared twice";
  }
  if (port.type > ValueType::points || port.direction > PortDirection::in_out) return "has no valid type";
  if (port.type == ValueType::points && port.direction != PortDirection::in) return "cannot write points";
  const std::string_view fallback = port.fallback != nullptr ? port.fallback : "";
  if (!fallback.empty() && !fallback.starts_with('{') && !parse_value(fallback, port.type)) {
    return "has a fallback that is not of its type";
  }
  return nullptr;
}

}  // namespace

const OpShape& shape_of(Op op) { return kShapes[static_cast<std::size_t>(op)]; }

const char* name_of(Outcome outcome) {
  static constexpr const char* kNames[] = {"running", "success", "failure", "skipped", "halted"};
  return outcome <= Outcome::halted ? kNames[static_cast<std::size_t>(outcome)] : "unknown";
}

Status validate(const LeafDef& def) {
  constexpr StatusCode kInvalid = StatusCode::invalid_argument;
  if (!is_plain_name(def.name)) {
    return Status::error(kInvalid, "a leaf needs a name that starts with a letter and has no spaces");
  }
  if (def.kind > LeafKind::host_action) return Status::error(kInvalid, "leaf %s has no valid kind", def.name);
  if (def.ports.size() > kMaxPorts || def.state_size > kMaxLeafState) {
    return Status::error(StatusCode::capacity, "leaf %s: the limits are %u ports and %u bytes of state",
                         def.name, kMaxPorts, kMaxLeafState);
  }
  for (std::size_t index = 0; index < def.ports.size(); ++index) {
    if (const char* fault = fault_in(def.ports[index], def.ports.first(index))) {
      const char* name = def.ports[index].name;
      return Status::error(kInvalid, "leaf %s: port \"%s\" %s", def.name, name != nullptr ? name : "", fault);
    }
  }
  return {};
}

Result<Behavior> BehaviorAccess::seal(Program program) {
  THRONG_TRY(verify(program));
  return Behavior(std::make_shared<const Program>(std::move(program)));
}

std::string_view Behavior::name() const { return program_->name; }
std::uint64_t Behavior::hash() const { return program_->hash; }
std::uint32_t Behavior::node_count() const { return static_cast<std::uint32_t>(program_->code.size()); }
std::uint32_t Behavior::entry_count() const { return static_cast<std::uint32_t>(program_->entries.size()); }

NodeInfo Behavior::node(std::uint32_t index) const {
  if (index >= node_count()) return {};
  const Program& program = *program_;
  const Instruction& instruction = program.code[index];
  const Origin& origin = program.origins[index];
  const bool asks =
      instruction.op == Op::leaf && program.leaves[instruction.link].kind == LeafKind::condition;
  return {.type = program.texts[origin.type],
          .name = program.texts[origin.name],
          .file = program.texts[origin.file],
          .line = origin.line,
          .kind = asks ? NodeKind::condition : shape_of(instruction.op).kind,
          .parent = program.parents[index],
          .end = instruction.end,
          .target = instruction.op == Op::transition ? instruction.link : 0U};
}

EntryInfo Behavior::entry(std::uint32_t index) const {
  if (index >= entry_count()) return {};
  return {program_->entries[index].name, program_->entries[index].type};
}

std::string_view Behavior::text_of(Name name) const {
  for (const std::string& text : program_->texts) {
    if (Name(text) == name) return text;
  }
  for (const ProgramEntry& entry : program_->entries) {
    if (Name(entry.name) == name) return entry.name;
  }
  return {};
}

}  // namespace throng
