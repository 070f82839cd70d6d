#include "scene/text.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <set>
#include <vector>

#include "throng/compile.hpp"
#include "throng/file.hpp"
#include "throng/import.hpp"

namespace throng::samples {
namespace {

constexpr std::size_t kMaxTextSize = std::size_t{64} << 20;

}  // namespace

Result<std::string> read_text(const std::string& path) {
  const auto bytes = read_file(path.c_str(), kMaxTextSize);
  THRONG_TRY(bytes);
  Result<std::string> text = decode_text(*bytes);
  THRONG_TRY(text.status().at(path.c_str()));
  return text;
}

Status write_text(const std::string& path, std::string_view text) {
  return write_file(path.c_str(), std::as_bytes(std::span(text)));
}

Status check_writable(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_other(status)) return {};  // Opening a pipe or a device is not free of effects.
  std::FILE* file = std::fopen(path.c_str(), "ab");
  if (file == nullptr) {
    return Status::error(StatusCode::io, "%s: cannot write: %s", path.c_str(), std::strerror(errno));
  }
  std::fclose(file);
  if (!fs::exists(status)) fs::remove(fs::canonical(path, ignored), ignored);
  return {};
}

Status check_outputs(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs) {
  namespace fs = std::filesystem;
  std::set<fs::path> taken;
  const auto is_new = [&](const std::string& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored) ||
           taken.insert(fs::weakly_canonical(fs::absolute(path, ignored), ignored)).second;
  };
  for (const std::string& input : inputs) is_new(input);
  for (const std::string& path : outputs) {
    if (path.empty()) continue;
    THRONG_TRY(check_writable(path));
    if (!is_new(path)) {
      return Status::error(StatusCode::invalid_argument, "%s: it is also an input or another output",
                           path.c_str());
    }
  }
  return {};
}

std::string formatted(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  va_list again;
  va_copy(again, arguments);
  std::string text(std::max(0, std::vsnprintf(nullptr, 0, format, arguments)), '\0');
  std::vsnprintf(text.data(), text.size() + 1, format, again);
  va_end(again);
  va_end(arguments);
  return text;
}

std::string nearest_word(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t kLettersCompared = 64;
  const auto distance = [&](std::string_view candidate) {
    return edit_distance(word.substr(0, kLettersCompared), candidate.substr(0, kLettersCompared));
  };
  return candidates.empty() ? "" : *std::ranges::min_element(candidates, {}, distance);
}

std::string csv_field(std::string_view text) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  if (!formula && text.find_first_of(",;\"\r\n") == std::string_view::npos) return std::string(text);
  std::string field = formula ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace throng::samples
