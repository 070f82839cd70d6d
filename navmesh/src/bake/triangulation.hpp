// A constrained Delaunay triangulation of a surface that may lie over itself.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "bake/walkable_field.hpp"

namespace throng::baking {

/// In a tile's cells along x and z, and in metres along y.
struct Vertex {
  double x, y, z;
  SpanId span;  ///< One that touches it, which tells its storey.
};

/// Twice the area of a, b, c: positive for the winding that a Triangulation uses.
inline double turn(const Vertex& a, const Vertex& b, const Vertex& c) {
  return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

inline double distance(const Vertex& a, const Vertex& b) {
  return std::sqrt((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z));
}

/// Triangle t has the half-edges 3t, 3t + 1 and 3t + 2. Every change keeps each triangle's area
/// positive, so nothing that it does can fold the surface, tear it or close a passage.
class Triangulation {
 public:
  static constexpr int kNone = -1;

  struct Edge {
    int from;          ///< A vertex; kNone in a removed triangle.
    int twin = kNone;  ///< kNone on the outline.
    int seam = kNone;  ///< The caller's label for an edge that must stay. The outline needs one.
  };
  struct Face {
    std::uint8_t area = 0;
    bool changed = true;  ///< Set by every change; the caller may clear it.
  };

  static int next(int edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
  static int previous(int edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }

  std::vector<Vertex> vertices;
  std::vector<Edge> edges;
  std::vector<Face> faces;

  bool alive(int face) const { return edges[3 * face].from != kNone; }
  bool has_vertex(int vertex) const { return edge_of_[vertex] != kNone; }
  const Vertex& start(int edge) const { return vertices[edges[edge].from]; }
  const Vertex& end(int edge) const { return start(next(edge)); }

  int add_vertex(const Vertex& vertex);
  /// Returns the half-edge from a to b.
  int add_face(int a, int b, int c, std::uint8_t area);
  void join(int edge, int twin, int seam = kNone);
  /// Once all faces are joined: makes the corners that meet round a point one vertex.
  void weld();

  /// The half-edges that leave the vertex, in order; on the outline, the first is the outline's.
  void fan_of(int vertex, std::vector<int>& fan) const;
  /// Takes out a vertex with no seam, or with two, which become one edge labelled `seam`. Returns
  /// false, and changes nothing, where the triangles round it leave no room for that.
  bool remove(int vertex, int seam);
  /// Returns false, and leaves it in place, if a triangle would fold or become a sliver.
  bool move(int vertex, const Vertex& to);
  /// Adds a vertex inside the face or on one of its edges.
  void insert(int face, const Vertex& vertex);
  /// Splits the edge at a vertex on it, and returns the vertex's index.
  int split(int edge, const Vertex& vertex);
  void make_delaunay();

 private:
  struct Cavity;

  void set_face(int face, Edge a, Edge b, Edge c);
  int new_face(std::uint8_t area);
  bool plan_cavity(Cavity& cavity) const;
  int fill_cavity(Cavity& cavity);
  bool can_flip(int edge) const;
  void flip(int edge);
  void flip_suspects();

  std::vector<int> edge_of_;   ///< By vertex: one that leaves it.
  std::vector<int> suspects_;  ///< Edges that may not be Delaunay.
  std::vector<int> fan_;
};

}  // namespace throng::baking
