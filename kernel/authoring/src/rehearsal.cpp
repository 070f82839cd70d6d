#include "throng/rehearsal.hpp"

#include <algorithm>

#include "base/heap_guard.hpp"
#include "bytecode/program.hpp"
#include "compiler.hpp"

namespace throng {
namespace {

constexpr const char* kScripted = "ScriptedLeaf";
constexpr PortDef kScriptedPorts[] = {{"script", ValueType::integer}};

Status check_letters(const ScriptedLeaf& leaf) {
  if (!leaf.letters.empty() && leaf.letters.find_first_not_of("RSFrsf") == std::string::npos) return {};
  return Status::error(StatusCode::invalid_argument,
                       "leaf %s: its letters must be one or more of R, S and F, not %s",
                       in_quotes(leaf.name).c_str(), in_quotes(leaf.letters).c_str());
}

}  // namespace

void detail::LeafScript::play(LeafCall& call, std::size_t index) {
  const char letter = to_lower(letters[std::min(next++, letters.size() - 1)]);
  if (letter != 'r') call.finish(index, letter == 's');
}

Result<AgentId> detail::add_traced_agent(World& world, std::span<const LeafDef> leaves,
                                         const Behavior& behavior) {
  for (const LeafDef& leaf : leaves) THRONG_TRY(world.minds().add_leaf(leaf));
  const Result<BehaviorId> id = world.minds().add(behavior);
  THRONG_TRY(id);
  Result<AgentId> agent = world.add_agent({.behavior = *id});
  if (agent) THRONG_TRY(world.minds().set_traced(*agent));
  return agent;
}

struct Rehearsal::Scripts {
  struct Leaf {
    std::string name;
    detail::LeafScript script;
  };
  std::vector<Leaf> leaves;

  std::size_t find(std::string_view name) const {
    return std::ranges::find(leaves, name, &Leaf::name) - leaves.begin();
  }

  void substitute(TreeNode& node, const NodeCatalog& catalog) const {
    for (TreeNode& child : node.children) substitute(child, catalog);
    const NodeModel* model = catalog.find(node.type);
    if (!node.children.empty() || (model != nullptr && model->kind > NodeKind::condition)) return;
    std::size_t index = find(attribute(node, "name"));
    if (index == leaves.size()) index = find(node.type);
    if (index == leaves.size()) return;
    std::erase_if(node.attributes, [](const Attribute& given) { return !given.name.starts_with('_'); });
    node.type = kScripted;
    node.set("name", leaves[index].name);
    node.set("script", std::to_string(index));
  }

  static void tick(LeafCall& call) {
    Scripts& scripts = *static_cast<Scripts*>(call.context());
    for (std::size_t i = 0; i < call.size(); ++i) {
      const auto index = static_cast<std::size_t>(call.get<std::int32_t>(0, i));
      if (index < scripts.leaves.size()) scripts.leaves[index].script.play(call, i);
    }
  }
};

Rehearsal::Rehearsal(World world, std::shared_ptr<Scripts> scripts, float dt)
    : scripts_(std::move(scripts)), world_(std::move(world)), dt_(dt) {}

Result<Rehearsal> Rehearsal::create(TreeDocument document, NodeCatalog catalog, const RehearsalDef& def) {
  return guard_heap([&]() -> Result<Rehearsal> {
    constexpr float kLongestTick = 0.25F;
    if (!(def.dt > 0 && def.dt <= kLongestTick)) {
      return Status::error(StatusCode::invalid_argument, "RehearsalDef::dt must be above 0 and at most 0.25");
    }
    const auto scripts = std::make_shared<Scripts>();
    for (const ScriptedLeaf& leaf : def.scripted) {
      THRONG_TRY(check_letters(leaf));
      if (leaf.name.empty() || scripts->find(leaf.name) < scripts->leaves.size())
        return Status::error(StatusCode::invalid_argument, "leaf %s: each needs a name of its own",
                             in_quotes(leaf.name).c_str());
      scripts->leaves.push_back({leaf.name, {leaf.letters}});
    }
    Result<World> world = World::create(
        {.max_agents = 8, .events_per_agent = 256, .seed = def.seed, .max_substep_seconds = kLongestTick});
    THRONG_TRY(world);
    Rehearsal rehearsal(*std::move(world), scripts, def.dt);

    std::vector<LeafDef> leaves = def.leaves;
    leaves.push_back({.name = kScripted,
                      .ports = kScriptedPorts,
                      .tick = Scripts::tick,
                      .context = scripts.get(),
                      .restarts = true});
    for (const LeafDef& leaf : leaves) {
      const NodeType* known = CatalogAccess::find(catalog, leaf.name != nullptr ? leaf.name : "");
      if (known == nullptr || known->provider != Provider::game) THRONG_TRY(catalog.add(leaf));
    }
    for (Tree& tree : document.trees) scripts->substitute(tree.root, catalog);
    const Result<Behavior> behavior = compile(document, catalog, def.options);
    THRONG_TRY(behavior);
    const Result<AgentId> agent = detail::add_traced_agent(rehearsal.world_, leaves, *behavior);
    THRONG_TRY(agent);
    THRONG_TRY(rehearsal.minds().set_coverage(true));
    rehearsal.behavior_ = rehearsal.minds().behavior_of(*agent);
    rehearsal.agent_ = *agent;
    return rehearsal;
  });
}

std::vector<RehearsalRow> Rehearsal::tick() {
  std::vector<RehearsalRow> rows;
  if (!world_.step(dt_)) return rows;
  const Behavior* running = minds().behavior(minds().behavior_of(agent_));
  for (const TraceRow& row : minds().trace()) {
    const NodeInfo info = running->node(row.node);
    rows.push_back({row.node, info.name, row.outcome, info.type == kScripted});
  }
  return rows;
}

Status Rehearsal::script(const ScriptedLeaf& leaf) {
  return guard_heap([&]() -> Status {
    THRONG_TRY(check_letters(leaf));
    const std::size_t index = scripts_->find(leaf.name);
    if (index == scripts_->leaves.size()) {
      return Status::error(StatusCode::invalid_argument, "leaf %s is not in RehearsalDef::scripted",
                           in_quotes(leaf.name).c_str());
    }
    scripts_->leaves[index].script = {leaf.letters};
    return {};
  });
}

bool Rehearsal::uses(std::string_view scripted_name) const {
  const Behavior& compiled = *world_.minds().behavior(behavior_);
  for (Node node = 0; node < compiled.node_count(); ++node) {
    if (compiled.node(node).type == kScripted && compiled.node(node).name == scripted_name) return true;
  }
  return false;
}

}  // namespace throng
