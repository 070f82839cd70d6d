// The two kinds of compressed geometry. Each decoder is built only where its library is found.
#pragma once

#include "gltf/buffers.hpp"

namespace throng::gltf {

inline constexpr const char* kMeshopt = "EXT_meshopt_compression";
inline constexpr const char* kDraco = "KHR_draco_mesh_compression";
inline constexpr bool kReadsMeshopt = THRONG_HAS_MESHOPT;
inline constexpr bool kReadsDraco = THRONG_HAS_DRACO;

/// The bytes of a buffer view.
std::vector<std::byte> decode_meshopt(const JsonValue& extension, Bytes compressed, Buffers& buffers);

struct DracoPrimitive {
  std::vector<std::uint32_t> indices;
  /// By glTF's name: those of `widths` that the extension lists.
  std::map<std::string, std::vector<float>> attributes;
};

/// `widths` names the attributes that are wanted, with the numbers in an element of each.
DracoPrimitive decode_draco(const JsonValue& root, const JsonValue& primitive,
                            const std::map<std::string, std::size_t>& widths, Buffers& buffers);

}  // namespace throng::gltf
