#include "catalog.hpp"

#include "base/heap_guard.hpp"

namespace throng {
namespace {

constexpr ValueType kBool = ValueType::boolean;
constexpr ValueType kInt = ValueType::integer;
constexpr ValueType kText = ValueType::name;

// Where an instruction has operands, they are its node's first ports.
constexpr PortDef kParallel[] = {{"success_count", kInt, "-1"}, {"failure_count", kInt, "1"}};
constexpr PortDef kParallelAll[] = {{"max_failures", kInt, "1"}};
constexpr PortDef kSwitch[] = {{"variable", kText, ""}, {"case_1", kText, ""}, {"case_2", kText, ""},
                               {"case_3", kText, ""},   {"case_4", kText, ""}, {"case_5", kText, ""},
                               {"case_6", kText, ""}};
constexpr PortDef kRepeat[] = {{"num_cycles", kInt}};
constexpr PortDef kRetry[] = {{"num_attempts", kInt}};
constexpr PortDef kMilliseconds[] = {{"msec", kInt, nullptr, "Simulated milliseconds."}};
constexpr PortDef kDelay[] = {{"delay_msec", kInt}};
constexpr PortDef kRunOnce[] = {{"then_skip", kBool, "true"}};
constexpr PortDef kPrecondition[] = {{"if", kText}, {"else", kText, "FAILURE"}};
constexpr PortDef kCode[] = {{"code", kText}};
constexpr PortDef kSetBlackboard[] = {{"value", kText}, {"output_key", kText}};
constexpr PortDef kChance[] = {{"probability", ValueType::real, nullptr, "From 0 to 1."}};
constexpr PortDef kRandomChoice[] = {
    {"weights", kText, "", "An expression for each child, as in 1; 2; anger."}};
constexpr PortDef kStateMachine[] = {{"initial", kText, "", "The state to start in; by default the first."}};
constexpr PortDef kState[] = {
    {"min_msec", kInt, "", "The least time before a transition that is not urgent."},
    {"terminal", kBool, "false", "Whether it is never left."},
    {"on_entry", kText, "", "A script."},
    {"on_exit", kText, "", "A script."},
};
constexpr PortDef kTransition[] = {
    {"to", kText, nullptr, "The next state."},
    {"if", kText, "", "A script that must be true."},
    {"on", kText, "", "An event that must have been posted."},
    {"after", kText, "", "What the state's tree must have given: SUCCESS, FAILURE or ANY."},
    {"urgent", kBool, "", "Whether it ignores min_msec; by default on an event or from any state."},
};

struct BuiltIn {
  const char* id;
  Op op;
  std::span<const PortDef> ports = {};
  const char* description = nullptr;  ///< Only those that BehaviorTree.CPP lacks have one.
};

constexpr BuiltIn kBuiltIns[] = {
    {"Sequence", Op::sequence},
    {"Fallback", Op::fallback},
    {"AsyncSequence", Op::async_sequence},
    {"AsyncFallback", Op::async_fallback},
    {"SequenceWithMemory", Op::sequence_with_memory},
    {"ReactiveSequence", Op::reactive_sequence},
    {"ReactiveFallback", Op::reactive_fallback},
    {"Parallel", Op::parallel, kParallel},
    {"ParallelAll", Op::parallel_all, kParallelAll},
    {"IfThenElse", Op::if_then_else},
    {"WhileDoElse", Op::while_do_else},
    {"Switch2", Op::switch_case, {kSwitch, 3}},
    {"Switch3", Op::switch_case, {kSwitch, 4}},
    {"Switch4", Op::switch_case, {kSwitch, 5}},
    {"Switch5", Op::switch_case, {kSwitch, 6}},
    {"Switch6", Op::switch_case, {kSwitch, 7}},
    {"Inverter", Op::inverter},
    {"ForceSuccess", Op::force_success},
    {"ForceFailure", Op::force_failure},
    {"KeepRunningUntilFailure", Op::keep_running},
    {"Repeat", Op::repeat, kRepeat},
    {"RetryUntilSuccessful", Op::retry, kRetry},
    {"Timeout", Op::timeout, kMilliseconds},
    {"Delay", Op::delay, kDelay},
    {"RunOnce", Op::run_once, kRunOnce},
    {"Precondition", Op::precondition, kPrecondition},
    {"SubTree", Op::subtree},
    {"AlwaysSuccess", Op::succeed},
    {"AlwaysFailure", Op::fail},
    {"Script", Op::script, kCode},
    {"ScriptCondition", Op::condition, kCode},
    {"SetBlackboard", Op::script, kSetBlackboard},
    {"Sleep", Op::sleep, kMilliseconds},
    {"RandomChoice", Op::random_choice, kRandomChoice, "Runs one child, drawn by weight."},
    {"Cooldown", Op::cooldown, kMilliseconds, "Fails for a time after its child succeeded."},
    {"Chance", Op::chance, kChance, "Runs its child or fails, by chance."},
    {"StateMachine", Op::state_machine, kStateMachine, "Holds states, and transitions from any state."},
    {"State", Op::state, kState, "Holds transitions, entry and exit actions, and a tree."},
    {"Transition", Op::transition, kTransition, "Leads to another state."},
    {"TransitionWhen", Op::transition, kTransition, "Leads to another state when its child succeeds."},
    {"OnEntry", Op::on_entry, {}, "Ticks its child once as the state is entered."},
    {"OnExit", Op::on_exit, {}, "Ticks its child once as the state is left."},
};

struct Refusal {
  std::string_view id;
  const char* reason;
};

constexpr const char* kNoQueues = "the blackboard holds no queues; use Repeat with a counter";
constexpr const char* kNoCounters = "entries have no write counters; compare with a copy in a script";
constexpr const char* kGone = "version 4 dropped it; use Precondition";
constexpr Refusal kRefusals[] = {
    {"TryCatch", "use a Fallback whose second child is a ForceFailure"},
    {"UnsetBlackboard", "entries always exist; assign zero instead"},
    {"LoopInt", kNoQueues},
    {"LoopBool", kNoQueues},
    {"LoopDouble", kNoQueues},
    {"LoopString", kNoQueues},
    {"PopFromQueue", kNoQueues},
    {"ConsumeQueue", kNoQueues},
    {"SkipUnlessUpdated", kNoCounters},
    {"WaitValueUpdate", kNoCounters},
    {"WasEntryUpdated", kNoCounters},
    {"BlackboardCheckInt", kGone},
    {"BlackboardCheckDouble", kGone},
    {"BlackboardCheckString", kGone},
    {"BlackboardCheckBool", kGone},
};

const char* or_empty(const char* text) { return text != nullptr ? text : ""; }

NodeModel model_of(const char* id, NodeKind kind, std::span<const PortDef> ports, const char* description) {
  NodeModel model{id, kind, {}, or_empty(description)};
  for (const PortDef& port : ports) {
    const bool required = port.fallback == nullptr && port.direction != PortDirection::out;
    model.ports.push_back({port.name, port.type, port.direction, required, or_empty(port.fallback),
                           or_empty(port.description)});
  }
  return model;
}

std::shared_ptr<const NodeType> type_of(const LeafDef& def, Provider provider) {
  const NodeKind kind = def.kind == LeafKind::condition ? NodeKind::condition : NodeKind::action;
  return std::make_shared<NodeType>(
      NodeType{model_of(def.name, kind, def.ports, def.description), Op::leaf, provider, def.kind});
}

}  // namespace

const char* reason_to_refuse(std::string_view id) {
  for (const Refusal& refusal : kRefusals) {
    if (refusal.id == id) return refusal.reason;
  }
  return nullptr;
}

NodeCatalog::NodeCatalog() {
  for (const BuiltIn& node : kBuiltIns) {
    const bool guarded = std::string_view(node.id) == "TransitionWhen";
    const NodeKind kind = guarded ? NodeKind::decorator : shape_of(node.op).kind;
    const Provider provider = node.description != nullptr ? Provider::throng : Provider::btcpp;
    nodes_[node.id] = std::make_shared<NodeType>(
        NodeType{model_of(node.id, kind, node.ports, node.description), node.op, provider});
  }
  nodes_[kEmitEvent.name] = type_of(kEmitEvent, Provider::game_leaf);
  for (const LeafDef& leaf : game_leaves()) nodes_[leaf.name] = type_of(leaf, Provider::game_leaf);
}

Status NodeCatalog::add(const LeafDef& def) {
  THRONG_TRY(validate(def));
  const NodeType* known = CatalogAccess::find(*this, def.name);
  // A game may have taken any other name, so a new built-in node must give way as the game leaves do.
  if (known != nullptr && known->provider != Provider::game_leaf) {
    return Status::error(StatusCode::invalid_argument, "the catalog already has a node %s", def.name);
  }
  return guard_heap([&] {
    nodes_.insert_or_assign(def.name, type_of(def, Provider::game));
    return Status();
  });
}

Status NodeCatalog::add(const NodeModel& model) {
  return guard_heap([&]() -> Status {
    if (model.kind != NodeKind::action && model.kind != NodeKind::condition) {
      return Status::error(StatusCode::unsupported, "%s: a game can add only actions and conditions",
                           model.id.c_str());
    }
    std::vector<PortDef> ports;
    ports.reserve(model.ports.size());
    for (const PortModel& port : model.ports) {
      ports.push_back({port.name.c_str(), port.type, port.required ? nullptr : port.fallback.c_str(),
                       port.description.c_str(), port.direction});
    }
    return add(LeafDef{.name = model.id.c_str(),
                       .kind = model.kind == NodeKind::condition ? LeafKind::condition : LeafKind::action,
                       .ports = ports,
                       .description = model.description.c_str()});
  });
}

Status NodeCatalog::declare(std::string_view entry, ValueType type) {
  return guard_heap([&]() -> Status {
    if (entry.empty() || type >= ValueType::points) {
      return Status::error(StatusCode::invalid_argument,
                           "an entry needs a name, and a type other than points");
    }
    const auto place = entries_.emplace(entry, type).first;
    if (place->second == type) return {};
    return Status::error(StatusCode::mismatch, "entry \"%s\" is already declared as %s", place->first.c_str(),
                         name_of(place->second));
  });
}

Status NodeCatalog::define(std::string_view constant, std::int32_t value) {
  return guard_heap([&]() -> Status {
    constants_[std::string(constant)] = value;
    return {};
  });
}

const NodeModel* NodeCatalog::find(std::string_view id) const {
  const NodeType* type = CatalogAccess::find(*this, id);
  return type != nullptr ? &type->model : nullptr;
}

std::vector<const NodeModel*> NodeCatalog::models() const {
  std::vector<const NodeModel*> all;
  all.reserve(nodes_.size());
  for (const auto& [id, type] : nodes_) all.push_back(&type->model);
  return all;
}

std::string NodeCatalog::to_xml() const {
  TreeDocument document;
  for (const auto& [id, type] : nodes_) {
    if (type->provider != Provider::btcpp) document.models.push_back(type->model);
  }
  return throng::to_xml(document);
}

}  // namespace throng
