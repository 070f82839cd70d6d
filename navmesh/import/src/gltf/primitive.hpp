#pragma once

#include "gltf/buffers.hpp"

namespace throng::gltf {

/// The triangles of one primitive, before a node morphs, skins and places them.
struct Primitive {
  /// Four for each vertex.
  struct Influences {
    std::vector<float> joints, weights;
  };

  std::vector<float> positions;        ///< Three for each vertex.
  std::vector<std::uint32_t> indices;  ///< Three for each triangle.
  std::vector<Influences> influences;
  bool two_sided = false, see_through = false;
};

/// It has no indices if it is made of points or lines.
Primitive read_primitive(const JsonValue& root, const JsonValue& primitive, bool skinned, Buffers& buffers);

}  // namespace throng::gltf
