// A constrained Delaunay triangulation kept by edge flips (Lawson, "Software for C1 surface interpolation",
// 1977). The hole that a removed vertex leaves is filled by ear clipping. Every operation is local and none
// locates a point, which lets the surface overlap itself. The in-circle test has a margin, in place of exact
// arithmetic, so that the grid's many cocircular points do not flip for ever.
#include "bake/triangulation.hpp"

#include <algorithm>
#include <cassert>

namespace throng::baking {
namespace {

/// Far below the least that points on the grid can give, and far above rounding.
constexpr double kTiny = 1e-6;
/// Cells. A thinner triangle may have no area once its corners are floats.
constexpr double kSliver = 0.1;

bool in_circle(const Vertex& a, const Vertex& b, const Vertex& c, const Vertex& p) {
  const auto lift = [&](const Vertex& v) { return (v.x - p.x) * (v.x - p.x) + (v.z - p.z) * (v.z - p.z); };
  return lift(a) * turn(p, b, c) + lift(b) * turn(p, c, a) + lift(c) * turn(p, a, b) > 0.01;
}

}  // namespace

/// The faces round a vertex between two seams, and the chain of their far edges.
struct Triangulation::Cavity {
  std::vector<int> faces;
  std::vector<Edge> chain;  ///< The last entry only gives the chain's end vertex.
  std::vector<int> ears;    ///< Places in the shrinking chain, in the order of cutting.
};

int Triangulation::add_vertex(const Vertex& vertex) {
  vertices.push_back(vertex);
  edge_of_.push_back(kNone);
  return static_cast<int>(vertices.size()) - 1;
}

int Triangulation::new_face(std::uint8_t area) {
  faces.push_back({area});
  edges.resize(edges.size() + 3, {kNone});
  return static_cast<int>(faces.size()) - 1;
}

int Triangulation::add_face(int a, int b, int c, std::uint8_t area) {
  const int face = new_face(area);
  set_face(face, {a}, {b}, {c});
  suspects_.clear();
  return 3 * face;
}

void Triangulation::join(int edge, int twin, int seam) {
  edges[edge].twin = twin;
  edges[edge].seam = seam;
  if (twin == kNone) return;
  edges[twin].twin = edge;
  edges[twin].seam = seam;
}

void Triangulation::set_face(int face, Edge a, Edge b, Edge c) {
  int edge = 3 * face;
  for (const Edge& side : {a, b, c}) {
    edges[edge].from = side.from;
    join(edge, side.twin, side.seam);
    edge_of_[side.from] = edge;
    suspects_.push_back(edge++);
  }
  faces[face].changed = true;
}

void Triangulation::weld() {
  const std::vector<Vertex> loose = std::move(vertices);
  vertices.clear();
  edge_of_.clear();
  std::vector<bool> done(edges.size());
  for (int edge = 0; edge < std::ssize(edges); ++edge) {
    if (done[edge]) continue;
    const int vertex = add_vertex(loose[edges[edge].from]);
    edge_of_[vertex] = edge;
    fan_of(vertex, fan_);
    for (const int leaving : fan_) {
      edges[leaving].from = vertex;
      done[leaving] = true;
    }
  }
}

void Triangulation::fan_of(int vertex, std::vector<int>& fan) const {
  fan.clear();
  int first = edge_of_[vertex];
  if (first == kNone) return;
  while (edges[first].twin != kNone) {
    first = next(edges[first].twin);
    if (first == edge_of_[vertex]) break;
  }
  int edge = first;
  do {
    fan.push_back(edge);
    edge = edges[previous(edge)].twin;
  } while (edge != kNone && edge != first);
}

bool Triangulation::plan_cavity(Cavity& cavity) const {
  std::vector<const Vertex*> left;
  left.reserve(cavity.chain.size());
  for (const Edge& link : cavity.chain) left.push_back(&vertices[link.from]);
  const auto is_ear = [&](std::size_t tip) {
    const Vertex& a = *left[tip - 1];
    const Vertex& b = *left[tip];
    const Vertex& c = *left[tip + 1];
    return turn(a, b, c) > kTiny && std::none_of(left.begin(), left.end(), [&](const Vertex* p) {
             return p != &a && p != &b && p != &c && turn(a, b, *p) >= 0 && turn(b, c, *p) >= 0 &&
                    turn(c, a, *p) >= 0;
           });
  };
  while (left.size() > 2) {
    std::size_t tip = 1;
    while (tip + 1 < left.size() && !is_ear(tip)) ++tip;
    if (tip + 1 == left.size()) return false;
    cavity.ears.push_back(static_cast<int>(tip));
    left.erase(left.begin() + static_cast<int>(tip));
  }
  // With no face left, the far edge itself becomes the seam, and so must not be one already.
  return !cavity.ears.empty() || cavity.chain[0].seam == kNone;
}

/// Returns the half-edge that closes the chain, from its end to its start.
int Triangulation::fill_cavity(Cavity& cavity) {
  std::vector<Edge>& chain = cavity.chain;
  for (const int face : cavity.faces) std::fill_n(&edges[3 * face], 3, Edge{kNone});
  for (std::size_t index = 0; index < cavity.ears.size(); ++index) {
    const int tip = cavity.ears[index];
    const int face = cavity.faces[index];
    set_face(face, chain[tip - 1], chain[tip], {chain[tip + 1].from});
    chain[tip - 1] = {chain[tip - 1].from, 3 * face + 2};
    chain.erase(chain.begin() + tip);
  }
  const int closing = chain[0].twin;
  edge_of_[chain[1].from] = closing;
  edge_of_[chain[0].from] = next(closing);
  return closing;
}

bool Triangulation::remove(int vertex, int seam) {
  fan_of(vertex, fan_);
  const auto on_seam = [&](int edge) { return edges[edge].seam != kNone; };
  const auto first_seam = std::find_if(fan_.begin(), fan_.end(), on_seam);
  const bool free = first_seam == fan_.end();
  std::rotate(fan_.begin(), free ? fan_.begin() : first_seam, fan_.end());

  std::vector<Cavity> cavities;
  for (const int edge : fan_) {
    if (cavities.empty() || on_seam(edge)) cavities.emplace_back().chain.emplace_back();
    Cavity& cavity = cavities.back();
    cavity.faces.push_back(edge / 3);
    cavity.chain.back() = edges[next(edge)];
    cavity.chain.push_back({edges[previous(edge)].from});
  }
  // A free vertex's chain is a ring, whose last link closes it.
  Edge across{kNone, kNone, seam};
  if (free) {
    cavities[0].chain.pop_back();
    across = cavities[0].chain.back();
  }
  for (Cavity& cavity : cavities) {
    if (cavity.chain.front().from == cavity.chain.back().from || !plan_cavity(cavity)) return false;
  }
  const int closing = fill_cavity(cavities[0]);
  join(closing, cavities.size() == 2 ? fill_cavity(cavities[1]) : across.twin, across.seam);
  edge_of_[vertex] = kNone;
  flip_suspects();
  return true;
}

bool Triangulation::move(int vertex, const Vertex& to) {
  constexpr int kMaxFlips = 4;
  const auto thickness = [](const Vertex& a, const Vertex& b, const Vertex& c) {
    return turn(a, b, c) / std::max({distance(a, b), distance(b, c), distance(c, a)});
  };
  const auto folds = [&](int edge) {
    const Vertex& b = end(edge);
    const Vertex& c = start(previous(edge));
    return thickness(to, b, c) < kSliver && thickness(to, b, c) < thickness(vertices[vertex], b, c);
  };
  bool moved = false;
  for (int flips = 0; flips <= kMaxFlips; ++flips) {
    fan_of(vertex, fan_);
    const auto blocked = std::ranges::find_if(fan_, folds);
    moved = blocked == fan_.end();
    if (moved) break;
    // An edge that is in the way may be flipped out of it.
    const int sides[3] = {next(*blocked), *blocked, previous(*blocked)};
    const int* side = std::ranges::find_if(sides, [&](int edge) { return can_flip(edge); });
    if (side == std::end(sides)) break;
    flip(*side);
  }
  if (moved) {
    vertices[vertex] = to;
    for (const int edge : fan_) {
      faces[edge / 3].changed = true;
      suspects_.insert(suspects_.end(), {edge, next(edge)});
    }
  }
  flip_suspects();
  return moved;
}

void Triangulation::insert(int face, const Vertex& vertex) {
  for (int edge = 3 * face; edge < 3 * face + 3; ++edge) {
    if (turn(start(edge), end(edge), vertex) > kTiny) continue;
    split(edge, vertex);
    return;
  }
  const int middle = add_vertex(vertex);
  const Edge a = edges[3 * face];
  const Edge b = edges[3 * face + 1];
  const Edge c = edges[3 * face + 2];
  const int second = new_face(faces[face].area);
  const int third = new_face(faces[face].area);
  set_face(face, a, {b.from}, {middle});
  set_face(second, b, {c.from}, {middle, 3 * face + 1});
  set_face(third, c, {a.from, 3 * face + 2}, {middle, 3 * second + 1});
  flip_suspects();
}

int Triangulation::split(int edge, const Vertex& vertex) {
  const int middle = add_vertex(vertex);
  const Edge whole = edges[edge];
  // Gives the two halves of `side`, in its direction.
  const auto halve = [&](int side) {
    const int from = edges[side].from;
    const Edge b = edges[next(side)];
    const Edge c = edges[previous(side)];
    const int face = side / 3;
    const int added = new_face(faces[face].area);
    set_face(face, {from, kNone, whole.seam}, {middle}, c);
    set_face(added, {middle, kNone, whole.seam}, b, {c.from, 3 * face + 1});
    return std::pair(3 * face, 3 * added);
  };
  const auto [first, second] = halve(edge);
  if (whole.twin != kNone) {
    const auto [twin_first, twin_second] = halve(whole.twin);
    join(first, twin_second, whole.seam);
    join(second, twin_first, whole.seam);
  }
  flip_suspects();
  return middle;
}

bool Triangulation::can_flip(int edge) const {
  if (edges[edge].twin == kNone || edges[edge].seam != kNone) return false;
  const Vertex& near = start(previous(edge));
  const Vertex& far = start(previous(edges[edge].twin));
  return turn(near, start(edge), far) > kTiny && turn(far, end(edge), near) > kTiny;
}

void Triangulation::flip(int edge) {
  assert(can_flip(edge));
  const int twin = edges[edge].twin;
  const Edge a = edges[next(edge)];
  const Edge b = edges[previous(edge)];
  const Edge c = edges[next(twin)];
  const Edge d = edges[previous(twin)];
  set_face(edge / 3, b, c, {d.from});
  set_face(twin / 3, d, a, {b.from, edge / 3 * 3 + 2});
}

void Triangulation::flip_suspects() {
  while (!suspects_.empty()) {
    const int edge = suspects_.back();
    suspects_.pop_back();
    if (can_flip(edge) &&
        in_circle(start(edge), end(edge), start(previous(edge)), start(previous(edges[edge].twin)))) {
      flip(edge);
    }
  }
}

void Triangulation::make_delaunay() {
  for (int edge = 0; edge < std::ssize(edges); ++edge) suspects_.push_back(edge);
  flip_suspects();
}

}  // namespace throng::baking
