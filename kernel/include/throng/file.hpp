#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "throng/status.hpp"

namespace throng {

inline constexpr std::size_t kMaxFileSize = std::size_t{1} << 30;

/// Reads a whole file of at most `max_size` bytes. Errors name the path. Paths are UTF-8, on Windows too.
Result<std::vector<std::byte>> read_file(const char* path, std::size_t max_size = kMaxFileSize);

/// Writes beside `path` and then renames, so that a failed write leaves the old file.
Status write_file(const char* path, std::span<const std::byte> bytes);

}  // namespace throng
