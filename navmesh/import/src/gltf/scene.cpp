#include "gltf/scene.hpp"

#include <algorithm>
#include <cmath>

#include "formats.hpp"
#include "gltf/primitive.hpp"
#include "gltf/transform.hpp"

namespace throng::gltf {
namespace {

Transform transform_of(const JsonValue& node) {
  if (node["matrix"].size() > 0)
    return Transform::of_matrix(node["matrix"].numbers_or(std::vector<double>(16)).data());
  return Transform::of_parts(node["translation"].numbers_or({0, 0, 0}).data(),
                             node["rotation"].numbers_or({0, 0, 0, 1}).data(),
                             node["scale"].numbers_or({1, 1, 1}).data());
}

class SceneReader {
 public:
  SceneReader(const JsonValue& root, Buffers& buffers, Geometry& geometry)
      : root_(root), nodes_(root["nodes"]), buffers_(buffers), geometry_(geometry), placed_(nodes_.size()) {}

  void read() {
    const JsonValue scenes = root_["scenes"];
    const std::vector<std::size_t> tops = nodes_without_parent();
    std::vector<std::size_t> roots = scenes.size() == 0 ? tops : std::vector<std::size_t>{};
    if (scenes.size() > 0) {
      for (const JsonValue& top :
           scenes.at(root_["scene"].optional_index(scenes).value_or(0))["nodes"].items())
        roots.push_back(top.index(nodes_));
    }
    const std::vector<std::size_t> shown = place_nodes(roots, true);
    place_nodes(tops, false);  // A joint need not be in the scene.
    for (const std::size_t index : shown) {
      const JsonValue node = nodes_.at(index);
      if (const auto mesh = node["mesh"].optional_index(root_["meshes"]))
        add_mesh(*mesh, node, placed(index));
    }
    for (std::size_t mesh = 0; nodes_.size() == 0 && mesh < root_["meshes"].size(); ++mesh)
      add_mesh(mesh, nodes_.at(0), {});
    if (std::ranges::count(geometry_.two_sided, 1) == 0) geometry_.two_sided = {};
    if (std::ranges::count(geometry_.see_through, 1) == 0) geometry_.see_through = {};
  }

 private:
  std::vector<std::size_t> nodes_without_parent() const {
    std::vector<bool> has_parent(nodes_.size());
    for (const JsonValue& node : nodes_.items()) {
      for (const JsonValue& child : node["children"].items()) has_parent[child.index(nodes_)] = true;
    }
    std::vector<std::size_t> tops;
    for (std::size_t node = 0; node < has_parent.size(); ++node) {
      if (!has_parent[node]) tops.push_back(node);
    }
    return tops;
  }

  /// Finds where these nodes and their descendants are in the world, and lists those that were not yet
  /// placed.
  std::vector<std::size_t> place_nodes(const std::vector<std::size_t>& roots, bool is_scene) {
    std::vector<std::size_t> nodes;
    const auto place = [&](std::size_t node, const Transform& parent) {
      if (placed_[node] && is_scene) nodes_.at(node).refuse("it has two parents, or is its own ancestor");
      if (placed_[node]) return;
      placed_[node] = parent * transform_of(nodes_.at(node));
      nodes.push_back(node);
    };
    for (const std::size_t root : roots) place(root, {});
    for (std::size_t done = 0; done < nodes.size(); ++done) {
      const Transform parent = placed(nodes[done]);
      for (const JsonValue& child : nodes_.at(nodes[done])["children"].items()) place(child.whole(), parent);
    }
    return nodes;
  }

  Transform placed(std::size_t node) const { return placed_[node].value_or(Transform{}); }

  void add_mesh(std::size_t index, const JsonValue& node, const Transform& world) {
    const JsonValue mesh = root_["meshes"].at(index);
    const std::vector<Transform> joints = joints_of(node);
    const std::vector<Transform> instances = instances_of(node, world);
    std::vector<Primitive>& primitives = meshes_[{index, !joints.empty()}];
    for (std::size_t place = 0; place < mesh["primitives"].size(); ++place) {
      const JsonValue source = mesh["primitives"].at(place);
      if (place == primitives.size())
        primitives.push_back(read_primitive(root_, source, !joints.empty(), buffers_));
      const Primitive& primitive = primitives[place];
      buffers_.spend(sizeof primitive, source);
      if (primitive.indices.empty()) continue;
      std::vector<float> positions = primitive.positions;
      morph(source["targets"], node["weights"] ? node["weights"] : mesh["weights"], positions);
      if (primitive.influences.empty()) {
        for (const Transform& instance : instances)
          add(primitive, positions, instance, instance.mirrors(), source);
      } else {
        // The joints alone place a skinned mesh: its own node's transform does not count.
        const bool mirrored = skin(primitive, joints, source, positions);
        add(primitive, positions, {}, mirrored, source);
      }
    }
  }

  std::vector<Transform> joints_of(const JsonValue& node) {
    const std::optional<std::size_t> index = node["skin"].optional_index(root_["skins"]);
    if (!index) return {};
    const JsonValue skin = root_["skins"].at(*index), binds = skin["inverseBindMatrices"];
    buffers_.spend(skin["joints"].size() * sizeof(Transform), skin);
    std::vector<Transform> joints;
    for (const JsonValue& joint : skin["joints"].items()) joints.push_back(placed(joint.index(nodes_)));
    if (!binds) return joints;
    const std::vector<float> matrices = buffers_.read<float>(binds, 16);
    if (matrices.size() < 16 * joints.size()) binds.refuse("there are fewer than the joints");
    for (std::size_t joint = 0; joint < joints.size(); ++joint)
      joints[joint] = joints[joint] * Transform::of_matrix(&matrices[16 * joint]);
    return joints;
  }

  std::vector<Transform> instances_of(const JsonValue& node, const Transform& world) {
    const JsonValue attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    struct Part {
      const char* name;
      std::vector<float> unchanged, given;
      const float* of(std::size_t instance) const {
        return given.empty() ? unchanged.data() : &given[instance * unchanged.size()];
      }
    } parts[] = {{"TRANSLATION", {0, 0, 0}}, {"ROTATION", {0, 0, 0, 1}}, {"SCALE", {1, 1, 1}}};
    std::optional<std::size_t> count;
    for (Part& part : parts) {
      if (!attributes[part.name]) continue;
      part.given = buffers_.read<float>(attributes[part.name], part.unchanged.size());
      const std::size_t own_count = part.given.size() / part.unchanged.size();
      if (count.value_or(own_count) != own_count) attributes.refuse("they differ in their counts");
      count = own_count;
    }
    if (!count) return {world};
    if (*count > kMaxTriangles) insist(too_many_triangles());
    buffers_.spend(*count * sizeof(Transform), attributes);
    std::vector<Transform> instances(*count);
    for (std::size_t at = 0; at < *count; ++at)
      instances[at] = world * Transform::of_parts(parts[0].of(at), parts[1].of(at), parts[2].of(at));
    return instances;
  }

  void morph(const JsonValue& targets, const JsonValue& weights, std::vector<float>& positions) {
    buffers_.spend(targets.size() * sizeof(JsonValue), targets);
    for (std::size_t target = 0; target < std::min(targets.size(), weights.size()); ++target) {
      const double weight = weights.at(target).number();
      const JsonValue shift = targets.at(target)["POSITION"];
      if (weight == 0 || !shift) continue;
      const std::vector<float> shifts = buffers_.read<float>(shift, 3);
      if (shifts.size() != positions.size()) shift.refuse("its count is not that of the vertices");
      for (std::size_t at = 0; at < shifts.size(); ++at)
        positions[at] = finite(positions[at] + weight * shifts[at], shift);
    }
  }

  /// Linear blend skinning. Says whether the joints that bear most of the weight mirror the mesh.
  bool skin(const Primitive& primitive, const std::vector<Transform>& joints, const JsonValue& place,
            std::vector<float>& positions) {
    buffers_.spend(primitive.influences.size() * positions.size() * sizeof(float), place);
    double mirrored = 0;
    for (std::size_t vertex = 0; vertex < positions.size() / 3; ++vertex) {
      float* point = &positions[3 * vertex];
      double sum[3] = {}, total = 0;
      for (const auto& [indices, weights] : primitive.influences) {
        for (std::size_t at = 4 * vertex; at < 4 * vertex + 4; ++at) {
          if (weights[at] == 0) continue;
          if (!(indices[at] >= 0 && indices[at] < static_cast<double>(joints.size())))
            place.refuse("a vertex names a joint that the skin lacks");
          const Transform& joint = joints[static_cast<std::size_t>(indices[at])];
          for (int axis = 0; axis < 3; ++axis) sum[axis] += weights[at] * joint.apply(axis, point);
          total += weights[at];
          mirrored += joint.mirrors() ? weights[at] : -weights[at];
        }
      }
      // Quantised weights do not add up to exactly 1.
      for (int axis = 0; axis < 3 && total != 0; ++axis) point[axis] = finite(sum[axis] / total, place);
    }
    return mirrored > 0;
  }

  void add(const Primitive& primitive, const std::vector<float>& positions, const Transform& transform,
           bool mirrored, const JsonValue& place) {
    const auto first = static_cast<std::uint32_t>(geometry_.vertices.size());
    if (first + positions.size() / 3 > kMaxVertices ||
        geometry_.indices.size() + primitive.indices.size() > 3 * kMaxTriangles)
      insist(too_many_triangles());
    for (std::size_t at = 0; at < positions.size(); at += 3) {
      const auto along = [&](int axis) { return finite(transform.apply(axis, &positions[at]), place); };
      geometry_.vertices.push_back({along(0), along(1), along(2)});
    }
    for (std::size_t at = 0; at < primitive.indices.size(); at += 3) {
      for (const int corner : {0, mirrored ? 2 : 1, mirrored ? 1 : 2})
        geometry_.indices.push_back(first + primitive.indices[at + corner]);
    }
    geometry_.two_sided.resize(geometry_.indices.size() / 3, primitive.two_sided ? 1 : 0);
    geometry_.see_through.resize(geometry_.indices.size() / 3, primitive.see_through ? 1 : 0);
  }

  static float finite(double coordinate, const JsonValue& place) {
    if (!(std::abs(coordinate) < 1e30)) place.refuse("a position is not finite where its node puts it");
    return static_cast<float>(coordinate);
  }

  const JsonValue& root_;
  JsonValue nodes_;
  Buffers& buffers_;
  Geometry& geometry_;
  std::vector<std::optional<Transform>> placed_;  ///< By node.
  /// By mesh and by whether it is skinned, so that one which many nodes use is decoded once.
  std::map<std::pair<std::size_t, bool>, std::vector<Primitive>> meshes_;
};

}  // namespace

void read_scene(const JsonValue& root, Buffers& buffers, Geometry& geometry) {
  SceneReader(root, buffers, geometry).read();
}

}  // namespace throng::gltf
