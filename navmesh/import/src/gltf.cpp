// glTF 2.0. tinygltf parses it but checks few indices or sizes, so every one is checked here.
#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <exception>
#include <limits>

#include "base/heap_guard.hpp"
#include "base/stream.hpp"
#include "formats.hpp"
#include "text_lines.hpp"
#include "throng/file.hpp"
#include "throng/import.hpp"

namespace throng {
namespace {

/// tinygltf recurses once for each level of nesting.
constexpr int kMaxNesting = 100;
constexpr std::size_t kGlbHeaderSize = 20;
constexpr std::size_t kMaxElements = 3 * kMaxTriangles;

template <typename T>
const T* item(const std::vector<T>& items, int index) {
  return index >= 0 && index < std::ssize(items) ? &items[index] : nullptr;
}

Status fault(const char* kind, int index, const char* cause) {
  return Status::error(StatusCode::bad_data, "%s %d: %s", kind, index, cause);
}

Status refuse_extension(const char* name) {
  return Status::error(StatusCode::unsupported, "it needs %s, which is not supported: export it without",
                       name);
}

/// What must be known before tinygltf sees the text.
Status check_json(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '"') in_string = !in_string;
    if (in_string && json[at] == '\\') ++at;
    if (in_string) continue;
    depth += static_cast<int>(json[at] == '{' || json[at] == '[') -
             static_cast<int>(json[at] == '}' || json[at] == ']');
    if (depth > kMaxNesting)
      return Status::error(StatusCode::capacity, "its JSON is nested over %d deep", kMaxNesting);
  }
  std::string_view required = json.substr(std::min(json.find("\"extensionsRequired\""), json.size()));
  required = required.substr(0, required.find(']'));
  for (const char* name :
       {"EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_draco_mesh_compression"}) {
    if (required.find(name) != std::string_view::npos) return refuse_extension(name);
  }
  return {};
}

bool read_beside(std::vector<unsigned char>* out, std::string* error, const std::string& path, void*) {
  const Result<std::vector<std::byte>> bytes = read_file(path.c_str());
  if (bytes.status().code() == StatusCode::out_of_memory) raise_heap_failure();
  if (!bytes) {
    *error = bytes.status().message();
    return false;
  }
  const auto* data = reinterpret_cast<const unsigned char*>(bytes->data());
  out->assign(data, data + bytes->size());
  return true;
}

Status check_glb(std::span<const std::byte> bytes) {
  Reader header(bytes.subspan(4));
  const auto version = header.get<std::uint32_t>();
  const std::size_t size = header.get<std::uint32_t>();
  const std::size_t json_size = header.get<std::uint32_t>();
  if (header.ok() && version != 2)
    return Status::error(StatusCode::unsupported, "it is glTF %u, not 2", version);
  const std::size_t json_end = kGlbHeaderSize + json_size;
  if (size > bytes.size() || json_end > size ||
      (json_end < size && json_end + 8 + Reader(bytes.subspan(json_end)).get<std::uint32_t>() > size)) {
    return Status::error(StatusCode::bad_data, "the GLB file is truncated");
  }
  return check_json({reinterpret_cast<const char*>(bytes.data()) + kGlbHeaderSize, json_size});
}

Status parse(std::span<const std::byte> bytes, const std::string& folder, tinygltf::Model& model) {
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](auto...) { return true; }, nullptr);
  loader.SetFsCallbacks({tinygltf::FileExists, [](const std::string& path, void*) { return path; },
                         read_beside, tinygltf::WriteWholeFile, nullptr});
  std::string error;
  std::string warning;
  bool parsed = false;
  if (bytes.size() >= 4 && std::memcmp(bytes.data(), "glTF", 4) == 0) {
    THRONG_TRY(check_glb(bytes));
    parsed = loader.LoadBinaryFromMemory(&model, &error, &warning,
                                         reinterpret_cast<const unsigned char*>(bytes.data()),
                                         static_cast<unsigned>(bytes.size()), folder);
  } else {
    const Result<std::string> json = decode_text(bytes);
    THRONG_TRY(json ? check_json(*json) : json.status());
    parsed = loader.LoadASCIIFromString(&model, &error, &warning, json->data(),
                                        static_cast<unsigned>(json->size()), folder);
  }
  if (parsed) return {};
  // All that tinygltf keeps of what its JSON parser throws is the text.
  if (error == std::bad_alloc().what()) return heap_exhausted();
  return Status::error(StatusCode::bad_data, "not valid glTF: %s", error.substr(0, error.find('\n')).c_str());
}

/// How a run of numbers is stored.
struct Storage {
  int view;
  std::size_t offset;
  int component_type;
  bool normalized = false;
};

template <typename T>
double number_at(const unsigned char* bytes, bool normalized) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return normalized ? std::max(1.0 * value / std::numeric_limits<T>::max(), -1.0) : value;
}

double number_at(const unsigned char* bytes, const Storage& storage) {
  switch (storage.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return number_at<std::int8_t>(bytes, storage.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return number_at<std::uint8_t>(bytes, storage.normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return number_at<std::int16_t>(bytes, storage.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return number_at<std::uint16_t>(bytes, storage.normalized);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return number_at<float>(bytes, false);
    case TINYGLTF_COMPONENT_TYPE_DOUBLE:
      return number_at<double>(bytes, false);
    default:
      return number_at<std::uint32_t>(bytes, false);
  }
}

/// False if any of the numbers would lie outside the view or its buffer.
bool read_numbers(const tinygltf::Model& model, const Storage& storage, std::size_t count, std::size_t width,
                  std::vector<double>& numbers) {
  const tinygltf::BufferView* view = item(model.bufferViews, storage.view);
  const tinygltf::Buffer* buffer = view != nullptr ? item(model.buffers, view->buffer) : nullptr;
  const int size = tinygltf::GetComponentSizeInBytes(storage.component_type);
  if (buffer == nullptr || size <= 0 || count > kMaxElements || view->byteStride > 252) return false;
  const std::size_t stride = std::max(view->byteStride, width * size);
  if (view->byteOffset > buffer->data.size() || view->byteLength > buffer->data.size() - view->byteOffset ||
      storage.offset > view->byteLength ||
      (count > 0 && (count - 1) * stride + width * size > view->byteLength - storage.offset)) {
    return false;
  }
  const unsigned char* first = buffer->data.data() + view->byteOffset + storage.offset;
  numbers.resize(count * width);
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    numbers[index] = number_at(first + index / width * stride + index % width * size, storage);
  }
  return true;
}

bool apply_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, std::size_t width,
                  std::vector<double>& numbers) {
  const auto& [count, is_sparse, indices, values] = accessor.sparse;
  if (!is_sparse) return true;
  const Storage stored_places{indices.bufferView, static_cast<std::size_t>(indices.byteOffset),
                              indices.componentType};
  const Storage stored_values{values.bufferView, static_cast<std::size_t>(values.byteOffset),
                              accessor.componentType, accessor.normalized};
  std::vector<double> places;
  std::vector<double> replacements;
  if (!read_numbers(model, stored_places, count, 1, places) ||
      !read_numbers(model, stored_values, count, width, replacements)) {
    return false;
  }
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (!(places[index] >= 0 && places[index] < static_cast<double>(accessor.count))) return false;
    std::copy_n(&replacements[index * width], width,
                &numbers[static_cast<std::size_t>(places[index]) * width]);
  }
  return true;
}

Status read_accessor(const tinygltf::Model& model, int index, std::size_t width,
                     std::vector<double>& numbers) {
  const tinygltf::Accessor* accessor = item(model.accessors, index);
  if (accessor == nullptr) return fault("accessor", index, "it does not exist");
  if (accessor->type != (width == 3 ? TINYGLTF_TYPE_VEC3 : TINYGLTF_TYPE_SCALAR)) {
    return fault("accessor", index, "positions must be VEC3, and indices SCALAR");
  }
  const Storage storage{accessor->bufferView, accessor->byteOffset, accessor->componentType,
                        accessor->normalized};
  const bool zeros = accessor->bufferView < 0 && accessor->sparse.isSparse && accessor->count <= 1'000'000;
  if (zeros) numbers.assign(accessor->count * width, 0);
  if ((zeros || read_numbers(model, storage, accessor->count, width, numbers)) &&
      apply_sparse(model, *accessor, width, numbers)) {
    return {};
  }
  return fault("accessor", index, "its data is missing or lies outside its buffer");
}

/// Three rows of an affine transform.
using Transform = std::array<std::array<double, 4>, 3>;
constexpr Transform kIdentity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

Transform product(const Transform& a, const Transform& b) {
  Transform result{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      result[row][column] = a[row][0] * b[0][column] + a[row][1] * b[1][column] + a[row][2] * b[2][column];
    }
    result[row][3] += a[row][3];
  }
  return result;
}

bool mirrors(const Transform& m) {
  return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
             m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
             m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]) <
         0;
}

bool has_valid_transform(const tinygltf::Node& node) {
  const auto sized = [](const std::vector<double>& values, std::size_t size) {
    return values.empty() || values.size() == size;
  };
  return sized(node.matrix, 16) && sized(node.rotation, 4) && sized(node.scale, 3) &&
         sized(node.translation, 3);
}

Transform transform_of(const tinygltf::Node& node) {
  Transform m = kIdentity;
  if (!node.rotation.empty()) {
    const double x = node.rotation[0];
    const double y = node.rotation[1];
    const double z = node.rotation[2];
    const double w = node.rotation[3];
    const double s = 2 / (x * x + y * y + z * z + w * w);
    m = {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), 0},
          {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), 0},
          {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), 0}}};
  }
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3 && !node.scale.empty(); ++column) m[row][column] *= node.scale[column];
    if (!node.translation.empty()) m[row][3] = node.translation[row];
    for (int column = 0; column < 4 && !node.matrix.empty(); ++column)
      m[row][column] = node.matrix[4 * column + row];
  }
  return m;
}

class SceneReader {
 public:
  SceneReader(const tinygltf::Model& model, Geometry& geometry) : model_(model), geometry_(geometry) {}

  Status read() {
    std::vector<std::pair<int, Transform>> waiting;
    for (const int root : roots()) waiting.emplace_back(root, kIdentity);
    std::vector<bool> seen(model_.nodes.size());
    for (std::size_t done = 0; done < waiting.size(); ++done) {
      const int index = waiting[done].first;
      const tinygltf::Node* node = item(model_.nodes, index);
      if (node == nullptr) return fault("node", index, "it does not exist");
      if (seen[index]) return fault("node", index, "it has two parents, or is its own ancestor");
      if (!has_valid_transform(*node))
        return fault("node", index, "its transform has the wrong number of values");
      if (node->extensions.contains("EXT_mesh_gpu_instancing"))
        return refuse_extension("EXT_mesh_gpu_instancing");
      seen[index] = true;
      const Transform transform = product(waiting[done].second, transform_of(*node));
      if (node->mesh >= 0) THRONG_TRY(add_mesh(node->mesh, transform));
      for (const int child : node->children) waiting.emplace_back(child, transform);
    }
    for (int mesh = 0; model_.nodes.empty() && mesh < std::ssize(model_.meshes); ++mesh) {
      THRONG_TRY(add_mesh(mesh, kIdentity));
    }
    return geometry_.indices.empty() ? Status::error(StatusCode::bad_data, "its scene has no triangles")
                                     : Status{};
  }

 private:
  /// Of the default scene, or else of the first, or else all nodes that have no parent.
  std::vector<int> roots() const {
    if (const tinygltf::Scene* scene = item(model_.scenes, std::max(model_.defaultScene, 0)))
      return scene->nodes;
    std::vector<int> nodes;
    std::vector<int> children;
    for (const tinygltf::Node& node : model_.nodes) {
      nodes.push_back(static_cast<int>(nodes.size()));
      children.insert(children.end(), node.children.begin(), node.children.end());
    }
    std::ranges::sort(children);
    std::erase_if(nodes, [&](int node) { return std::ranges::binary_search(children, node); });
    return nodes;
  }

  Status add_mesh(int index, const Transform& transform) {
    const tinygltf::Mesh* mesh = item(model_.meshes, index);
    if (mesh == nullptr) return fault("mesh", index, "it does not exist");
    for (const tinygltf::Primitive& primitive : mesh->primitives) {
      const auto positions = primitive.attributes.find("POSITION");
      const bool has_faces =
          primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.mode <= TINYGLTF_MODE_TRIANGLE_FAN;
      if (!has_faces || positions == primitive.attributes.end()) continue;
      const std::size_t first = geometry_.vertices.size();
      THRONG_TRY(add_vertices(positions->second, transform));
      THRONG_TRY(add_triangles(primitive, first, mirrors(transform)));
    }
    return {};
  }

  Status add_vertices(int accessor, const Transform& transform) {
    THRONG_TRY(read_accessor(model_, accessor, 3, numbers_));
    if (geometry_.vertices.size() + numbers_.size() / 3 > kMaxElements) return too_many_triangles();
    for (std::size_t at = 0; at < numbers_.size(); at += 3) {
      float placed[3];
      for (int axis = 0; axis < 3; ++axis) {
        const auto& row = transform[axis];
        const double value =
            row[0] * numbers_[at] + row[1] * numbers_[at + 1] + row[2] * numbers_[at + 2] + row[3];
        if (!(std::abs(value) < 1e30))
          return fault("accessor", accessor, "a position is not finite where its node puts it");
        placed[axis] = static_cast<float>(value);
      }
      geometry_.vertices.push_back({placed[0], placed[1], placed[2]});
    }
    return {};
  }

  Status add_triangles(const tinygltf::Primitive& primitive, std::size_t first, bool mirrored) {
    const std::size_t vertex_count = geometry_.vertices.size() - first;
    const bool indexed = primitive.indices >= 0;
    if (indexed) {
      THRONG_TRY(read_accessor(model_, primitive.indices, 1, numbers_));
      const auto in_range = [&](double index) {
        return index >= 0 && index < static_cast<double>(vertex_count);
      };
      if (!std::ranges::all_of(numbers_, in_range))
        return fault("accessor", primitive.indices, "an index is out of range");
    }
    const std::size_t count = indexed ? numbers_.size() : vertex_count;
    for (std::size_t at = 0; at + 2 < count; at += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
      std::size_t corners[3] = {primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : at, at + 1, at + 2};
      if (mirrored != (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && at % 2 == 1))
        std::swap(corners[1], corners[2]);
      for (const std::size_t corner : corners) {
        geometry_.indices.push_back(static_cast<std::uint32_t>(
            first + (indexed ? static_cast<std::size_t>(numbers_[corner]) : corner)));
      }
      if (geometry_.indices.size() > kMaxElements) return too_many_triangles();
    }
    return {};
  }

  const tinygltf::Model& model_;
  Geometry& geometry_;
  std::vector<double> numbers_;
};

}  // namespace

Status read_gltf(std::span<const std::byte> bytes, const std::string& folder, Geometry& geometry) {
  if (bytes.size() > kMaxFileSize) return Status::error(StatusCode::capacity, "the file is over 1 GiB");
  tinygltf::Model model;
  try {
    THRONG_TRY(parse(bytes, folder, model));
  } catch (const std::bad_alloc&) {
    return heap_exhausted();
  } catch (const std::exception& error) {
    return Status::error(StatusCode::bad_data, "not valid glTF: %s", error.what());
  }
  return SceneReader(model, geometry).read();
}

}  // namespace throng
