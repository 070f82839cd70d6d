#include "throng/file.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

#include "base/heap_guard.hpp"
#include "base/paths.hpp"

namespace throng {
namespace {

namespace fs = std::filesystem;

Status failure(const char* path, const char* verb, const std::error_code& error) {
  const StatusCode code = error == std::errc::not_enough_memory ? StatusCode::out_of_memory : StatusCode::io;
  return Status::error(code, "%s: cannot %s: %s", path, verb, error.message().c_str());
}

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

std::FILE* open_file(const fs::path& path, bool writes) {
#if defined(_WIN32)
  return _wfopen(path.c_str(), writes ? L"wb" : L"rb");
#else
  return std::fopen(path.c_str(), writes ? "wb" : "rb");
#endif
}

std::error_code write_directly(const fs::path& path, std::span<const std::byte> bytes) {
  std::FILE* file = open_file(path, true);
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
  const fs::path source = native_path(path);
  std::error_code unknown_size;
  const auto size = fs::file_size(source, unknown_size);
  if (!unknown_size && size > max_size) return too_large;

  const std::unique_ptr<std::FILE, FileCloser> file(open_file(source, false));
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
  const fs::path given = native_path(path);
  std::error_code error;
  const fs::file_status existing = fs::status(given, error);
  // Renaming would replace a device, a pipe, or a symbolic link to a file that is not there yet.
  if (fs::exists(fs::symlink_status(given, error)) && !fs::is_regular_file(existing)) {
    error = write_directly(given, bytes);
    return error ? failure(path, "write", error) : Status{};
  }

  fs::path target = fs::canonical(given, error);  // Write through a symbolic link, not over it.
  if (error) target = given;
  const fs::path temporary = target.native() + fs::path(".partial").native();
  error = write_directly(temporary, bytes);
  if (!error) fs::rename(temporary, target, error);
  if (!error) return {};
  std::error_code ignored;
  fs::remove(temporary, ignored);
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
