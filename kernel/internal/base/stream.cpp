#include "base/stream.hpp"

#include <algorithm>
#include <cstring>

#include "base/heap_guard.hpp"
#include "base/random.hpp"

namespace throng {
namespace {

constexpr std::size_t kMagicSize = 8;
constexpr std::size_t kHeaderSize = kMagicSize + 4;
constexpr std::size_t kTagSize = 4;
constexpr std::size_t kSectionHeaderSize = kTagSize + 4;
constexpr std::size_t kChecksumSize = 8;

std::span<const std::byte> bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

bool starts_with(std::span<const std::byte> bytes, std::string_view text) {
  return bytes.size() >= text.size() && std::memcmp(bytes.data(), text.data(), text.size()) == 0;
}

std::size_t section_size(std::span<const std::byte> section) {
  return Reader(section.subspan(kTagSize)).get<std::uint32_t>();
}

}  // namespace

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
  std::uint64_t hash = mix(seed + bytes.size() + 1);
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min<std::size_t>(8, bytes.size() - at));
    hash = mix(hash + 0x9E3779B97F4A7C15ULL) ^ word;
  }
  return mix(hash);
}

Writer::Writer(std::string_view magic, std::uint32_t version)
    : bytes_(bytes_of(magic).begin(), bytes_of(magic).end()) {
  put(version);
}

void Writer::section(std::string_view tag) {
  close_section();
  put_bytes(bytes_of(tag));
  put<std::uint32_t>(0);
  section_start_ = bytes_.size();
}

void Writer::close_section() {
  if (section_start_ == 0 || out_of_memory_) return;
  const auto size = static_cast<std::uint32_t>(bytes_.size() - section_start_);
  std::memcpy(bytes_.data() + section_start_ - sizeof size, &size, sizeof size);
}

void Writer::put_text(std::string_view text) {
  put(static_cast<std::uint32_t>(text.size()));
  put_bytes(bytes_of(text));
}

void Writer::put_bytes(std::span<const std::byte> bytes) {
  if (bytes_.empty()) {
    hash_ = hash_bytes(bytes, hash_);
  } else if (!out_of_memory_) {
    out_of_memory_ = !heap_suffices([&] { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); });
  }
}

std::vector<std::byte> Writer::finish() {
  close_section();
  put(hash_bytes(bytes_));
  if (out_of_memory_) raise_heap_failure();
  return std::move(bytes_);
}

bool Reader::require(bool holds, const char* what) {
  if (!holds && fault_ == nullptr) fault_ = what;
  return ok();
}

void Reader::get_bytes(std::span<std::byte> out) {
  if (require(out.size() <= rest_.size(), "a section ends too early")) {
    std::copy_n(rest_.begin(), out.size(), out.begin());
    rest_ = rest_.subspan(out.size());
  } else {
    std::fill(out.begin(), out.end(), std::byte{0});
  }
}

std::uint32_t Reader::get_count(std::size_t least_bytes_each) {
  const auto count = get<std::uint32_t>();
  return require(count * least_bytes_each <= rest_.size(), "a count is larger than its section") ? count : 0;
}

std::string_view Reader::get_text() {
  const std::uint32_t size = get_count(1);
  const std::string_view text(reinterpret_cast<const char*>(rest_.data()), size);
  rest_ = rest_.subspan(size);
  return text;
}

Status Reader::status() const {
  return ok() ? Status{} : Status::error(StatusCode::bad_data, "damaged data: %s", fault_);
}

Result<Container> Container::open(std::span<const std::byte> bytes, std::string_view magic,
                                  std::uint32_t newest_version, const char* kind) {
  if (bytes.empty()) return Status::error(StatusCode::bad_data, "the %s file is empty", kind);
  if (!starts_with(bytes, magic)) return Status::error(StatusCode::bad_data, "not a Throng %s file", kind);
  const Status damaged =
      Status::error(StatusCode::bad_data, "the %s file is truncated or altered: its checksum is wrong", kind);
  if (bytes.size() < kHeaderSize + kChecksumSize) return damaged;
  const auto body = bytes.first(bytes.size() - kChecksumSize);
  if (Reader(bytes.last(kChecksumSize)).get<std::uint64_t>() != hash_bytes(body)) return damaged;

  Container container;
  container.version_ = Reader(bytes.subspan(kMagicSize)).get<std::uint32_t>();
  if (container.version_ == 0 || container.version_ > newest_version) {
    return Status::error(StatusCode::unsupported, "the %s file has version %u; this build reads up to %u",
                         kind, container.version_, newest_version);
  }
  container.sections_ = body.subspan(kHeaderSize);
  for (auto rest = container.sections_; !rest.empty();
       rest = rest.subspan(kSectionHeaderSize + section_size(rest))) {
    if (rest.size() < kSectionHeaderSize || section_size(rest) > rest.size() - kSectionHeaderSize) {
      return Status::error(StatusCode::bad_data, "a section of the %s file runs past its end", kind);
    }
  }
  return container;
}

Reader Container::section(std::string_view tag) const {
  for (auto rest = sections_; !rest.empty(); rest = rest.subspan(kSectionHeaderSize + section_size(rest))) {
    if (starts_with(rest, tag)) return Reader(rest.subspan(kSectionHeaderSize, section_size(rest)));
  }
  Reader missing({});
  missing.require(false, "a section is missing");
  return missing;
}

}  // namespace throng
