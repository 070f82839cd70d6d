// Makes triangles follow the heights of the spans under them.
#pragma once

#include <span>
#include <vector>

#include "bake/triangulation.hpp"

namespace throng::baking {

class DetailMesh {
 public:
  explicit DetailMesh(const WalkableField& field) : field_(field) {}

  /// Adds the worst grid points until the floor is within `tolerance` metres, or there are `max_faces`.
  void refine(Triangulation& mesh, double tolerance, std::size_t max_faces) const;

  /// Triangles for the heights of a convex polygon. Two polygons get the same heights along an edge
  /// that they share. There are few enough for Detour to hold.
  Triangulation detail(std::span<const Vertex> corners, double tolerance) const;

 private:
  struct Sample {
    double error;
    Vertex vertex;
  };

  Sample worst_in(const Triangulation& mesh, int face) const;
  std::vector<Vertex> profile(const Vertex& a, const Vertex& b) const;
  std::vector<Vertex> bends_between(const Vertex& a, const Vertex& b, double tolerance) const;

  const WalkableField& field_;
};

}  // namespace throng::baking
