#include <meshoptimizer.h>

#include "gltf/compression.hpp"

namespace throng::gltf {

// meshoptimizer asserts what the extension says of counts and strides, so those are checked first.
std::vector<std::byte> decode_meshopt(const JsonValue& extension, Bytes compressed, Buffers& buffers) {
  const std::size_t count = extension["count"].whole(), stride = extension["byteStride"].whole();
  const std::string& mode = extension["mode"].text();
  const std::string filter = extension["filter"] ? extension["filter"].text() : "NONE";
  const bool has_indices = (mode == "TRIANGLES" && count % 3 == 0) || mode == "INDICES";
  const bool fits =
      has_indices ? filter == "NONE" && (stride == 2 || stride == 4)
                  : mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256 &&
                        (filter == "NONE" || filter == "EXPONENTIAL" ||
                         (filter == "QUATERNION" && stride == 8) || (filter == "OCTAHEDRAL" && stride <= 8));
  if (!fits || count == 0) extension.refuse("its mode, filter, count and byteStride do not go together");
  if (std::uint64_t{count} * stride > kMaxFileSize)
    extension.refuse("it expands to over 1 GiB", StatusCode::capacity);
  buffers.spend(count * stride, extension);

  std::vector<std::byte> bytes(count * stride);
  auto* decode = &meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = &meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = &meshopt_decodeIndexSequence;
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(compressed.data()),
             compressed.size()) != 0)
    extension.refuse("its compressed data is damaged");
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  return bytes;
}

}  // namespace throng::gltf
