#include "gltf/primitive.hpp"

#include <algorithm>
#include <numeric>

#include "formats.hpp"

#include "formats.hpp"
#include "gltf/compression.hpp"

namespace throng::gltf {
namespace {

constexpr std::size_t kTriangles = 4, kStrip = 5, kFan = 6;

std::vector<std::uint32_t> triangles_of(std::vector<std::uint32_t> corners, std::size_t mode) {
  if (mode == kTriangles) {
    corners.resize(corners.size() / 3 * 3);
    return corners;
  }
  if (corners.size() > kMaxTriangles + 2) insist(too_many_triangles());
  std::vector<std::uint32_t> triangles;
  for (std::size_t at = 0; at + 2 < corners.size(); ++at) {
    const std::size_t odd = mode == kStrip ? at % 2 : 0;
    triangles.insert(triangles.end(),
                     {corners[mode == kFan ? 0 : at], corners[at + 1 + odd], corners[at + 2 - odd]});
  }
  return triangles;
}

/// Blending alone is not enough: exporters set it on opaque materials too.
bool is_see_through(const JsonValue& material) {
  try {
    const JsonValue transmission = material.extension("KHR_materials_transmission")["transmissionFactor"];
    return (material["name"] && names_see_through(material["name"].text())) ||
           (transmission && transmission.number() > 0) ||
           (material["alphaMode"] && material["alphaMode"].text() == "BLEND" &&
            material["pbrMetallicRoughness"]["baseColorFactor"].numbers_or({1, 1, 1, 1})[3] < 1);
  } catch (const Refusal&) {
    return false;  // A fault in a material's looks does not spoil the level.
  }
}

}  // namespace

Primitive read_primitive(const JsonValue& root, const JsonValue& primitive, bool skinned, Buffers& buffers) {
  const JsonValue attributes = primitive["attributes"];
  const std::size_t mode = primitive["mode"].whole_or(kTriangles);
  if (mode > kFan) primitive["mode"].refuse("glTF has no such mode");
  if (mode < kTriangles || !attributes["POSITION"]) return {};

  std::map<std::string, std::size_t> widths{{"POSITION", 3}};
  const auto joints = [](std::size_t set) { return "JOINTS_" + std::to_string(set); };
  const auto weights = [](std::size_t set) { return "WEIGHTS_" + std::to_string(set); };
  std::size_t sets = 0;
  for (; skinned && attributes[joints(sets)]; ++sets) widths[joints(sets)] = widths[weights(sets)] = 4;

  const bool compressed = kReadsDraco && primitive.extension(kDraco);
  DracoPrimitive draco;
  if constexpr (kReadsDraco) {
    if (compressed) draco = decode_draco(root, primitive, widths, buffers);
  }
  const auto read = [&](const std::string& name) {
    return draco.attributes.contains(name) ? std::move(draco.attributes[name])
                                           : buffers.read<float>(attributes[name], widths[name]);
  };
  Primitive result{.positions = read("POSITION")};
  const std::size_t vertices = result.positions.size() / 3;
  for (std::size_t set = 0; set < sets; ++set) {
    result.influences.push_back({read(joints(set)), read(weights(set))});
    if (result.influences[set].joints.size() != 4 * vertices ||
        result.influences[set].weights.size() != 4 * vertices)
      attributes.refuse("they differ in their counts");
  }

  if (compressed) {
    result.indices = std::move(draco.indices);
  } else if (primitive["indices"].optional_index(root["accessors"])) {
    result.indices = triangles_of(buffers.read<std::uint32_t>(primitive["indices"], 1), mode);
  } else {
    std::vector<std::uint32_t> corners(vertices);
    std::iota(corners.begin(), corners.end(), 0);
    result.indices = triangles_of(std::move(corners), mode);
  }
  if (std::ranges::any_of(result.indices, [&](std::uint32_t index) { return index >= vertices; }))
    primitive["indices"].refuse("an index is out of range");

  const JsonValue material = primitive["material"];
  if (!material || material.number() < 0) return result;
  result.two_sided = root["materials"].at(material.whole())["doubleSided"].flag();
  result.see_through = is_see_through(root["materials"].at(material.whole()));
  return result;
}

}  // namespace throng::gltf
