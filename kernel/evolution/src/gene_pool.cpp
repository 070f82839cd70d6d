#include "gene_pool.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "validate.hpp"

namespace throng::evolution {
namespace {

std::string text_of(double value) {
  char text[400];  // Enough for any double.
  return {text, std::to_chars(text, std::end(text), value + 0.0, std::chars_format::fixed).ptr};
}

/// The compiler's message without the file and line, which a gene has none of.
Status without_site(const Status& status, const std::string& file) {
  std::string_view message = status.message();
  if (message.starts_with(file)) message.remove_prefix(message.find(": ", file.size()) + 2);
  return Status::error(status.code(), "%s", message.data());
}

Result<NumericGene> parameter_for(const Range& range, const NodeModel* model) {
  THRONG_TRY(check_range(range));
  if (model == nullptr) return NumericGene(range, false);  // The compiler will name the nearest node or port.
  const auto port = std::ranges::find(model->ports, range.name, &PortModel::name);
  if (port == model->ports.end()) return NumericGene(range, false);
  if (!is_number(port->type) || port->direction != PortDirection::in) {
    return Status::error(StatusCode::invalid_argument, "%s: only an input that is a number can have a range",
                         range.name.c_str());
  }
  const bool whole = port->type != ValueType::real;
  if (whole && (range.low != std::floor(range.low) || range.high != std::floor(range.high))) {
    return Status::error(StatusCode::invalid_argument, "%s: the port takes whole numbers",
                         range.name.c_str());
  }
  return NumericGene(range, whole);
}

}  // namespace

std::uint32_t count_nodes(const TreeNode& tree) {
  std::uint32_t count = 1;
  for (const TreeNode& child : tree.children) count += count_nodes(child);
  return count;
}

std::uint32_t depth_of(const TreeNode& tree) {
  std::uint32_t deepest = 0;
  for (const TreeNode& child : tree.children) deepest = std::max(deepest, depth_of(child));
  return deepest + 1;
}

NumericGene::NumericGene(const Range& range, bool whole) : range_(range) {
  while (!whole && steps_per_unit_ < 1e9 && (range.high - range.low) * steps_per_unit_ < 100) {
    steps_per_unit_ *= 10;
  }
}

double NumericGene::rounded(double value) const {
  return std::clamp(std::round(value * steps_per_unit_) / steps_per_unit_, range_.low, range_.high);
}

double NumericGene::random(Random& rng) const {
  const double margin = 0.5 / steps_per_unit_;  // So that the ends are as likely as the rest.
  return rounded(range_.low - margin + (range_.high - range_.low + 2 * margin) * rng.uniform());
}

double NumericGene::nudged(double value, Random& rng) const {
  const double draw = rng.uniform(-1, 1);
  const double step = std::max(draw * draw * 0.4 * (range_.high - range_.low), 1 / steps_per_unit_);
  return rounded(value + std::copysign(step, draw));
}

bool NodeGene::describes(const TreeNode& node) const {
  return node.type == gene.type && std::ranges::all_of(gene.fixed, [&](const Attribute& port) {
           const std::string* value = node.find(port.name);
           return value != nullptr && *value == port.value;
         });
}

TreeNode NodeGene::make(Random& rng) const {
  TreeNode node{gene.type, gene.fixed};
  for (const NumericGene& parameter : parameters)
    node.set(parameter.range().name, text_of(parameter.random(rng)));
  return node;
}

void NodeGene::nudge(TreeNode& node, Random& rng) const {
  const NumericGene& parameter = parameters[rng.below(static_cast<std::uint32_t>(parameters.size()))];
  const std::string* text = node.find(parameter.range().name);
  const Result<Value> old = Value::parse(text != nullptr ? *text : "", ValueType::real);
  const bool known = old && std::isfinite(old->as<float>());
  node.set(parameter.range().name,
           text_of(known ? parameter.nudged(old->as<float>(), rng) : parameter.random(rng)));
}

Result<GenePool> GenePool::create(const Problem& problem) {
  const Result<Behavior> start = throng::compile(problem.start, problem.catalog);
  THRONG_TRY(start.status().at("start"));
  GenePool pool;
  pool.catalog_ = problem.catalog;
  pool.frame_ = problem.start;
  pool.frame_.main_tree = start->name();
  std::erase_if(pool.frame_.models, [](const NodeModel& model) { return model.kind != NodeKind::subtree; });
  pool.main_ =
      std::ranges::find(pool.frame_.trees, pool.frame_.main_tree, &Tree::id) - pool.frame_.trees.begin();

  for (std::size_t index = 0; index < problem.nodes.size(); ++index) {
    THRONG_TRY(pool.add(problem.nodes[index]).at(("nodes[" + std::to_string(index) + "]").c_str()));
  }
  Random rng(0);
  if (!pool.empty() && pool.pick(0, rng) == nullptr) {
    return Status::error(StatusCode::invalid_argument, "nodes: there must be a leaf among them");
  }
  return pool;
}

Status GenePool::add(const Gene& gene) {
  NodeGene node_gene{gene};
  for (const Range& range : gene.ranges) {
    const Result<NumericGene> parameter = parameter_for(range, catalog_.find(gene.type));
    THRONG_TRY(parameter);
    node_gene.parameters.push_back(*parameter);
  }
  THRONG_TRY(without_site(find_child_counts(node_gene), frame_.trees[main_].file));
  genes_.push_back(std::move(node_gene));
  return {};
}

Status GenePool::find_child_counts(NodeGene& node_gene) const {
  const NodeModel* model = catalog_.find(node_gene.gene.type);
  const NodeKind kind = model != nullptr ? model->kind : NodeKind::action;
  const std::size_t usual = kind == NodeKind::control ? 2 : kind == NodeKind::decorator ? 1 : 0;
  Status fault;
  // Beside the start, so that it can use the entries whose types the start settles.
  const auto compiles = [&](double Range::*end, std::size_t children) {
    TreeNode node{node_gene.gene.type, node_gene.gene.fixed,
                  std::vector(children, TreeNode{"AlwaysSuccess"})};
    for (const Range& range : node_gene.gene.ranges) node.set(range.name, text_of(range.*end));
    const Result<Behavior> behavior = compile({"Sequence", {}, {start(), node}});
    if (!behavior && children == usual) fault = behavior.status();
    return behavior.ok();
  };
  for (std::size_t children = 0; children <= kMostChildren; ++children) {
    node_gene.child_counts[children] = compiles(&Range::low, children) && compiles(&Range::high, children);
  }
  return node_gene.child_counts.any() ? Status{} : fault;
}

TreeDocument GenePool::document(const TreeNode& tree) const {
  TreeDocument document = frame_;
  document.trees[main_].root = tree;
  return document;
}

Result<Behavior> GenePool::compile(const TreeNode& tree) const {
  return throng::compile(document(tree), catalog_);
}

const NodeGene* GenePool::find(const TreeNode& node) const {
  const auto found = std::ranges::find_if(genes_, [&](const NodeGene& one) { return one.describes(node); });
  return found != genes_.end() ? &*found : nullptr;
}

const NodeGene* GenePool::pick(std::size_t children, Random& rng) const {
  const NodeGene* chosen = nullptr;
  std::uint32_t seen = 0;
  for (const NodeGene& node_gene : genes_) {
    if (node_gene.takes(children) && rng.below(++seen) == 0) chosen = &node_gene;
  }
  return chosen;
}

bool GenePool::allows(const TreeNode& node, std::size_t children) const {
  const NodeGene* node_gene = find(node);
  return node_gene != nullptr ? node_gene->takes(children) : children <= kMostChildren;
}

}  // namespace throng::evolution
