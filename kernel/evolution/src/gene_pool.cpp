#include "gene_pool.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "checks.hpp"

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

Result<Dial> dial_for(const Range& range, const NodeModel* model) {
  THRONG_TRY(check_range(range));
  if (model == nullptr) return Dial(range, false);  // The compiler will name the nearest node or port.
  const auto port = std::ranges::find(model->ports, range.name, &PortModel::name);
  if (port == model->ports.end()) return Dial(range, false);
  if (!is_number(port->type) || port->direction != PortDirection::in) {
    return Status::error(StatusCode::invalid_argument, "%s: only an input that is a number can have a range",
                         range.name.c_str());
  }
  const bool whole = port->type != ValueType::real;
  if (whole && (range.low != std::floor(range.low) || range.high != std::floor(range.high))) {
    return Status::error(StatusCode::invalid_argument, "%s: the port takes whole numbers",
                         range.name.c_str());
  }
  return Dial(range, whole);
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

Dial::Dial(const Range& range, bool whole) : range_(range) {
  while (!whole && steps_per_unit_ < 1e9 && (range.high - range.low) * steps_per_unit_ < 100) {
    steps_per_unit_ *= 10;
  }
}

double Dial::rounded(double value) const {
  return std::clamp(std::round(value * steps_per_unit_) / steps_per_unit_, range_.low, range_.high);
}

double Dial::random(Random& dice) const {
  const double margin = 0.5 / steps_per_unit_;  // So that the ends are as likely as the rest.
  return rounded(range_.low - margin + (range_.high - range_.low + 2 * margin) * dice.uniform());
}

double Dial::nudged(double value, Random& dice) const {
  const double draw = dice.uniform(-1, 1);
  const double step = std::max(draw * draw * 0.4 * (range_.high - range_.low), 1 / steps_per_unit_);
  return rounded(value + std::copysign(step, draw));
}

bool Allele::describes(const TreeNode& node) const {
  return node.type == gene.type && std::ranges::all_of(gene.fixed, [&](const Attribute& port) {
           const std::string* value = node.find(port.name);
           return value != nullptr && *value == port.value;
         });
}

TreeNode Allele::make(Random& dice) const {
  TreeNode node{gene.type, gene.fixed};
  for (const Dial& dial : dials) node.set(dial.range().name, text_of(dial.random(dice)));
  return node;
}

void Allele::nudge(TreeNode& node, Random& dice) const {
  const Dial& dial = dials[dice.below(static_cast<std::uint32_t>(dials.size()))];
  const std::string* text = node.find(dial.range().name);
  const Result<Value> old = Value::parse(text != nullptr ? *text : "", ValueType::real);
  const bool known = old && std::isfinite(old->as<float>());
  node.set(dial.range().name, text_of(known ? dial.nudged(old->as<float>(), dice) : dial.random(dice)));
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
  Random dice(0);
  if (!pool.empty() && pool.pick(0, dice) == nullptr) {
    return Status::error(StatusCode::invalid_argument, "nodes: there must be a leaf among them");
  }
  return pool;
}

Status GenePool::add(const Gene& gene) {
  Allele allele{gene};
  for (const Range& range : gene.ranges) {
    const Result<Dial> dial = dial_for(range, catalog_.find(gene.type));
    THRONG_TRY(dial);
    allele.dials.push_back(*dial);
  }
  THRONG_TRY(without_site(find_child_counts(allele), frame_.trees[main_].file));
  alleles_.push_back(std::move(allele));
  return {};
}

Status GenePool::find_child_counts(Allele& allele) const {
  const NodeModel* model = catalog_.find(allele.gene.type);
  const NodeKind kind = model != nullptr ? model->kind : NodeKind::action;
  const std::size_t usual = kind == NodeKind::control ? 2 : kind == NodeKind::decorator ? 1 : 0;
  Status fault;
  // Beside the start, so that it can use the entries whose types the start settles.
  const auto compiles = [&](double Range::*end, std::size_t children) {
    TreeNode node{allele.gene.type, allele.gene.fixed, std::vector(children, TreeNode{"AlwaysSuccess"})};
    for (const Range& range : allele.gene.ranges) node.set(range.name, text_of(range.*end));
    const Result<Behavior> behavior = compile({"Sequence", {}, {start(), node}});
    if (!behavior && children == usual) fault = behavior.status();
    return behavior.ok();
  };
  for (std::size_t children = 0; children <= kMostChildren; ++children) {
    allele.child_counts[children] = compiles(&Range::low, children) && compiles(&Range::high, children);
  }
  return allele.child_counts.any() ? Status{} : fault;
}

TreeDocument GenePool::document(const TreeNode& tree) const {
  TreeDocument document = frame_;
  document.trees[main_].root = tree;
  return document;
}

Result<Behavior> GenePool::compile(const TreeNode& tree) const {
  return throng::compile(document(tree), catalog_);
}

const Allele* GenePool::find(const TreeNode& node) const {
  const auto found = std::ranges::find_if(alleles_, [&](const Allele& one) { return one.describes(node); });
  return found != alleles_.end() ? &*found : nullptr;
}

const Allele* GenePool::pick(std::size_t children, Random& dice) const {
  const Allele* chosen = nullptr;
  std::uint32_t seen = 0;
  for (const Allele& allele : alleles_) {
    if (allele.takes(children) && dice.below(++seen) == 0) chosen = &allele;
  }
  return chosen;
}

bool GenePool::allows(const TreeNode& node, std::size_t children) const {
  const Allele* allele = find(node);
  return allele != nullptr ? allele->takes(children) : children <= kMostChildren;
}

}  // namespace throng::evolution
