#include "throng/testing/rig.hpp"

namespace throng::testing {
namespace {

constexpr float kTick = 1.0F / 30;
constexpr std::uint32_t kRoomForAgents = 64;
constexpr std::uint64_t kSeed = WorldDef{}.seed;
constexpr BehaviorId kOnlyBehavior{1};

Status not_loaded() {
  return Status::error(StatusCode::invalid_argument, "the rig has no behavior: load one first");
}

TreeNode* find_machine(TreeNode& node) {
  if (node.type == "StateMachine") return &node;
  for (TreeNode& child : node.children) {
    if (TreeNode* machine = find_machine(child)) return machine;
  }
  return nullptr;
}

Result<TreeDocument> starting_in(TreeDocument document, const std::string& state) {
  for (Tree& tree : document.trees) {
    TreeNode* machine =
        document.main_tree.empty() || tree.id == document.main_tree ? find_machine(tree.root) : nullptr;
    if (machine == nullptr) continue;
    machine->set("initial", state);
    return document;
  }
  return Status::error(StatusCode::invalid_argument, "the main tree has no StateMachine");
}

std::string describe_uncovered(const Behavior& behavior, const NodeInfo& node) {
  const std::string place = std::string(node.file) + ":" + std::to_string(node.line) + ": ";
  if (node.kind != NodeKind::transition) return place + std::string(node.name) + " never ran";
  return place + "the transition from " + std::string(behavior.node(node.parent).name) + " to " +
         std::string(behavior.node(node.target).name) + " was never taken";
}

}  // namespace

Status Rig::script(const std::string& leaf, std::string_view outcomes) {
  if (outcomes.empty() || outcomes.find_first_not_of("RSF") != std::string_view::npos) {
    return Status::error(StatusCode::invalid_argument,
                         "%s: a script is one or more of the letters R, S and F", leaf.c_str());
  }
  if (world_ && !scripts_.contains(leaf)) {
    return Status::error(StatusCode::invalid_argument, "%s: script it once before loading", leaf.c_str());
  }
  const auto [entry, is_new] = scripts_.try_emplace(leaf);
  entry->second.outcomes = {std::string(outcomes)};
  if (!is_new) return {};

  const auto play = [](LeafCall& call) {
    Script& script = *static_cast<Script*>(call.context());
    ++script.ticks;
    script.outcomes.play(call, 0);
  };
  const auto halt = [](LeafCall& call) { ++static_cast<Script*>(call.context())->halts; };
  const Status added = add_leaf({.name = entry->first.c_str(),
                                 .tick = play,
                                 .halt = halt,
                                 .context = &entry->second,
                                 .restarts = true});
  if (!added) scripts_.erase(entry);
  return added;
}

Status Rig::add_leaf(const LeafDef& def) {
  THRONG_TRY(catalog_.add(def));
  leaves_.push_back(def);
  return {};
}

Status Rig::load_xml(std::string_view xml) {
  if (xml.find("<root") != std::string_view::npos) return load(parse_trees(xml));
  return load(parse_trees(R"(<root BTCPP_format="4"><BehaviorTree ID="Main">)" + std::string(xml) +
                          "</BehaviorTree></root>"));
}

Status Rig::load_file(const std::string& path) { return load(load_trees(path)); }

void Rig::strip_scripted_ports(TreeNode& node) const {
  if (scripts_.contains(node.type)) {
    std::erase_if(node.attributes,
                  [](const Attribute& port) { return port.name != "name" && !port.name.starts_with('_'); });
  }
  for (TreeNode& child : node.children) strip_scripted_ports(child);
}

Status Rig::load(Result<TreeDocument> document) {
  THRONG_TRY(document);
  for (Tree& tree : document->trees) strip_scripted_ports(tree.root);
  THRONG_TRY(start(*document));
  document_ = *std::move(document);
  covered_.assign(world_->minds().behavior(kOnlyBehavior)->node_count(), false);
  return {};
}

Status Rig::start(const TreeDocument& document) {
  const Result<Behavior> behavior = compile(document, catalog_);
  THRONG_TRY(behavior);
  Result<World> world = World::create({.max_agents = kRoomForAgents});
  THRONG_TRY(world);
  const Result<AgentId> agent = detail::add_traced_agent(*world, leaves_, *behavior);
  THRONG_TRY(agent);

  world_ = std::make_unique<World>(*std::move(world));
  agent_ = *agent;
  for (auto& [leaf, script] : scripts_) script = {{script.outcomes.letters}};
  return {};
}

Status Rig::set(Name entry, const Value& value) {
  return world_ ? world_->minds().set(agent_, entry, value) : not_loaded();
}

Result<Value> Rig::get(Name entry) const {
  return world_ ? world_->minds().get(agent_, entry) : not_loaded();
}

Status Rig::post(Name event) { return world_ ? world_->minds().post(agent_, event) : not_loaded(); }

Result<Outcome> Rig::tick(std::uint32_t ticks) {
  if (!world_) return not_loaded();
  const Behavior& behavior = *world_->minds().behavior(kOnlyBehavior);
  Outcome root = Outcome::skipped;
  for (; ticks > 0; --ticks) {
    THRONG_TRY(world_->step(kTick));
    for (const auto [node, outcome] : world_->minds().trace()) {
      const bool is_transition = behavior.node(node).kind == NodeKind::transition;
      if (is_transition ? outcome == Outcome::success : outcome != Outcome::skipped) covered_[node] = true;
      if (node == 0) root = outcome;
    }
    for (const Event& event : world_->events()) {
      if (event.kind == EventKind::state_entered) covered_[event.detail] = true;
    }
  }
  return root;
}

std::string Rig::state() const {
  return world_ ? std::string(world_->minds().text_of(world_->minds().state(agent_))) : "";
}

std::uint32_t Rig::ticks_of(const std::string& leaf) const {
  return scripts_.contains(leaf) ? scripts_.at(leaf).ticks : 0;
}

std::uint32_t Rig::halts_of(const std::string& leaf) const {
  return scripts_.contains(leaf) ? scripts_.at(leaf).halts : 0;
}

Result<std::string> Rig::next_state(const TransitionCase& row) {
  if (!world_) return not_loaded();
  const Result<TreeDocument> document = starting_in(document_, row.from);
  THRONG_TRY(document);
  THRONG_TRY(start(*document));
  for (const auto& [leaf, outcomes] : row.scripts) THRONG_TRY(script(leaf, outcomes));
  for (const auto& [entry, value] : row.entries) THRONG_TRY(set(Name(entry), value).at(entry.c_str()));
  if (!row.event.empty()) THRONG_TRY(post(Name(row.event)));
  for (std::uint32_t done = 0; done < row.ticks; ++done) {
    THRONG_TRY(tick().status());
    if (state() != row.from) break;
  }
  return state();
}

Verdict Rig::check_transitions(std::span<const TransitionCase> table) {
  Verdict verdict;
  const std::map<std::string, Script> usual = scripts_;
  for (std::size_t index = 0; index < table.size(); ++index) {
    const TransitionCase& row = table[index];
    const Result<std::string> next = next_state(row);
    // Assigned one by one, because the leaves hold the scripts' addresses.
    for (auto& [leaf, script] : scripts_) script = usual.at(leaf);
    if (next && *next == row.to) continue;
    const std::string cause = next ? "from " + row.from + " it came to be in " + *next + ", not " + row.to
                                   : next.status().message();
    verdict.failures.push_back({"transitions", agent_, world_ ? world_->tick() : 0, kSeed,
                                "row " + std::to_string(index) + ": " + cause});
  }
  if (const Status status = world_ ? start(document_) : not_loaded(); !status) {
    verdict.failures.push_back({"transitions", {}, 0, kSeed, status.message()});
  }
  return verdict;
}

Verdict Rig::check_coverage() const {
  if (!world_) return {{{"coverage", {}, 0, kSeed, not_loaded().message()}}};
  Verdict verdict;
  const Behavior& behavior = *world_->minds().behavior(kOnlyBehavior);
  for (std::uint32_t node = 0; node < covered_.size(); ++node) {
    if (covered_[node]) continue;
    verdict.failures.push_back(
        {"coverage", {}, world_->tick(), kSeed, describe_uncovered(behavior, behavior.node(node))});
  }
  return verdict;
}

}  // namespace throng::testing
