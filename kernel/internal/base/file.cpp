#include "throng/file.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include "base/heap_guard.hpp"

namespace throng {
namespace {

Status failure(const char* path, const char* verb, const std::error_code& error) {
  const StatusCode code = error == std::errc::not_enough_memory ? StatusCode::out_of_memory : StatusCode::io;
  return Status::error(code, "%s: cannot %s: %s", path, verb, error.message().c_str());
}

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

std::error_code write_directly(const char* path, std::span<const std::byte> bytes) {
  std::FILE* file = std::fopen(path, "wb");
  if (file == nullptr) return last_error();
  const bool written = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && written ? std::error_code{} : last_error();
}

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

Result<std::vector<std::byte>> read_whole(const char* path, std::size_t max_size) {
  const Status too_large =
      Status::error(StatusCode::capacity, "%s: the file is over the limit of %zu bytes", path, max_size);
  std::error_code unknown_size;
  const auto size = std::filesystem::file_size(path, unknown_size);
  if (!unknown_size && size > max_size) return too_large;

  const std::unique_ptr<std::FILE, FileCloser> file(std::fopen(path, "rb"));
  if (file == nullptr) return failure(path, "read", last_error());
  // A pipe has no size, so read until the end rather than trust it.
  const std::size_t piece = unknown_size ? 65536 : static_cast<std::size_t>(size) + 1;
  std::vector<std::byte> bytes;
  for (bool more = true; more && bytes.size() <= max_size;) {
    const std::size_t before = bytes.size();
    bytes.resize(before + piece);
    const std::size_t got = std::fread(bytes.data() + before, 1, piece, file.get());
    bytes.resize(before + got);
    more = got == piece;
  }
  if (std::ferror(file.get()) != 0) return failure(path, "read", last_error());
  if (bytes.size() > max_size) return too_large;
  return bytes;
}

Status write_by_rename(const char* path, std::span<const std::byte> bytes) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status existing = fs::status(path, error);
  // Renaming would replace a device, a pipe, or a symbolic link to a file that is not there yet.
  if (fs::exists(fs::symlink_status(path, error)) && !fs::is_regular_file(existing)) {
    error = write_directly(path, bytes);
    return error ? failure(path, "write", error) : Status{};
  }

  fs::path target = fs::canonical(path, error);  // Write through a symbolic link, not over it.
  if (error) target = fs::path(path);
  const std::string temporary = target.string() + ".partial";
  const fs::path written = temporary;  // Made first, so that a failure to make it leaves no file behind.
  error = write_directly(temporary.c_str(), bytes);
  if (!error) fs::rename(written, target, error);
  if (!error) return {};
  std::remove(temporary.c_str());
  return failure(path, "write", error);
}

}  // namespace

Result<std::vector<std::byte>> read_file(const char* path, std::size_t max_size) {
  return guard_heap([&] { return read_whole(path, max_size); });
}

Status write_file(const char* path, std::span<const std::byte> bytes) {
  return guard_heap([&] { return write_by_rename(path, bytes); });
}

}  // namespace throng
