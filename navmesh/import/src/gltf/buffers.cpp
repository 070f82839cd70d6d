#include "gltf/buffers.hpp"

#include <tiny_gltf.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <limits>

#include "base/heap_guard.hpp"
#include "gltf/compression.hpp"

namespace throng::gltf {
namespace {

std::string file_name_of(std::string_view uri) {
  std::string name;
  for (; !uri.empty(); uri.remove_prefix(1)) {
    const std::string_view code = uri.substr(1, 2);
    auto letter = static_cast<unsigned char>(uri[0]);
    if (letter == '%' &&
        std::from_chars(code.data(), code.data() + code.size(), letter, 16).ptr - code.data() == 2) {
      uri.remove_prefix(2);
    } else {
      letter = static_cast<unsigned char>(uri[0]);
    }
    name += static_cast<char>(letter);
  }
  return name;
}

/// Calls `use` with a value of the type that a componentType stands for.
template <typename Use>
void with_component_type(const JsonValue& code, const Use& use) {
  switch (code.whole()) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return use(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return use(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return use(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return use(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_INT:
      return use(std::int32_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return use(std::uint32_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return use(float{});
    case TINYGLTF_COMPONENT_TYPE_DOUBLE:
      return use(double{});
    default:
      code.refuse("glTF has no such type");
  }
}

/// A number that does not fit becomes the largest that does, which is neither a good index nor a good
/// position.
template <typename Number>
Number narrowed(double value) {
  using Limits = std::numeric_limits<Number>;
  return value >= Limits::lowest() && value <= Limits::max() ? static_cast<Number>(value) : Limits::max();
}

}  // namespace

void Buffers::spend(std::uint64_t bytes, const JsonValue& place) {
  spent_ += bytes;
  if (spent_ > kMaxExpandedSize)
    place.refuse("the level expands to over 4 GiB, which is the limit", StatusCode::capacity);
}

std::vector<std::byte> Buffers::fetch(const JsonValue& uri) const {
  if (uri.text().starts_with("data:")) {
    std::vector<unsigned char> data;
    std::string type;
    if (!tinygltf::DecodeDataURI(&data, type, uri.text(), 0, false))
      uri.refuse("it is not binary data in base64");
    const Bytes bytes = std::as_bytes(std::span(data));
    return {bytes.begin(), bytes.end()};
  }
  Result<std::vector<std::byte>> bytes = read_file((folder_ + file_name_of(uri.text())).c_str());
  if (bytes.status().code() == StatusCode::out_of_memory) raise_heap_failure();
  if (!bytes) uri.refuse(bytes.status().message());
  return *std::move(bytes);
}

Bytes Buffers::buffer(std::size_t index) {
  const JsonValue buffer = root_["buffers"].at(index);
  const JsonValue uri = buffer["uri"];
  if (!uri && (index > 0 || chunk_.empty())) uri.refuse("it is missing");
  if (uri && !buffers_.contains(index)) spend((buffers_[index] = fetch(uri)).size(), buffer);
  const Bytes bytes = uri ? buffers_[index] : chunk_;
  const std::size_t size = buffer["byteLength"].whole();
  if (size > bytes.size())
    buffer.refuse("it has " + std::to_string(bytes.size()) + " of its " + std::to_string(size) + " bytes");
  return bytes.first(size);
}

Bytes Buffers::slice(const JsonValue& owner) {
  const Bytes whole = buffer(owner["buffer"].index(root_["buffers"]));
  const std::size_t offset = owner["byteOffset"].whole_or(0), size = owner["byteLength"].whole();
  if (offset > whole.size() || size > whole.size() - offset) owner.refuse("it lies outside its buffer");
  return whole.subspan(offset, size);
}

Bytes Buffers::view(const JsonValue& reference) {
  const std::size_t index = reference.index(root_["bufferViews"]);
  const JsonValue view = root_["bufferViews"].at(index);
  const JsonValue meshopt = view.extension(kMeshopt);
  if constexpr (kReadsMeshopt) {
    if (meshopt && !decompressed_views_.contains(index))
      decompressed_views_[index] = decode_meshopt(meshopt, slice(meshopt), *this);
    if (meshopt) return decompressed_views_[index];
  }
  return slice(view);
}

template <typename Number>
std::vector<Number> Buffers::unpack(const JsonValue& owner, const JsonValue& type, std::size_t count,
                                    std::size_t width) {
  const Bytes bytes = view(owner["bufferView"]);
  const std::uint64_t offset = owner["byteOffset"].whole_or(0);
  const std::uint64_t given_stride =
      root_["bufferViews"].at(owner["bufferView"].whole())["byteStride"].whole_or(0);
  const bool normalized = type["normalized"].flag();
  std::vector<Number> numbers;
  with_component_type(type["componentType"], [&]<typename Stored>(Stored stored) {
    const std::uint64_t size = width * sizeof stored, stride = std::max(given_stride, size);
    if (count > 0 && offset + (count - 1) * stride + size > bytes.size())
      owner.refuse("its data lies outside its buffer view");
    numbers.resize(count * width);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      std::memcpy(&stored, &bytes[offset + index / width * stride + index % width * sizeof stored],
                  sizeof stored);
      const bool scaled = normalized && std::is_integral_v<Stored>;
      numbers[index] = narrowed<Number>(
          scaled ? std::max(1.0 * stored / std::numeric_limits<Stored>::max(), -1.0) : stored);
    }
  });
  return numbers;
}

template <typename Number>
std::vector<Number> Buffers::read(const JsonValue& reference, std::size_t width) {
  const JsonValue accessor = root_["accessors"].at(reference.index(root_["accessors"]));
  const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
  if (accessor["type"].text() != type) reference.refuse("its accessor must be a " + type);
  const std::size_t count = accessor["count"].whole();
  if (count > kMaxVertices)
    accessor["count"].refuse("it is over " + std::to_string(kMaxVertices), StatusCode::capacity);
  spend(std::uint64_t{count} * width * sizeof(Number), accessor);
  std::vector<Number> numbers = accessor["bufferView"].optional_index(root_["bufferViews"])
                                    ? unpack<Number>(accessor, accessor, count, width)
                                    : std::vector<Number>(count * width);
  const JsonValue sparse = accessor["sparse"];
  if (!sparse) return numbers;
  const std::size_t changed = sparse["count"].whole();
  if (changed > count) sparse.refuse("it has more elements than its accessor");
  const auto places = unpack<std::uint32_t>(sparse["indices"], sparse["indices"], changed, 1);
  const auto values = unpack<Number>(sparse["values"], accessor, changed, width);
  for (std::size_t index = 0; index < changed; ++index) {
    if (places[index] >= count) sparse.refuse("an index is out of range");
    std::copy_n(&values[index * width], width, &numbers[places[index] * width]);
  }
  return numbers;
}

template std::vector<float> Buffers::read(const JsonValue&, std::size_t);
template std::vector<std::uint32_t> Buffers::read(const JsonValue&, std::size_t);

}  // namespace throng::gltf
