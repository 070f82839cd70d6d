#include "base/paths.hpp"

#if defined(_WIN32)
#include <windows.h>
#endif

namespace throng {

#if defined(_WIN32)

// Not through std::u8string, whose conversion throws on text that is not UTF-8. Here that names no file.
std::filesystem::path native_path(std::string_view utf8) {
  const int size = static_cast<int>(utf8.size());
  std::wstring wide(utf8.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, wide.data(), size));
  return wide;
}

std::string utf8_of(const std::filesystem::path& path) {
  const int size = static_cast<int>(path.native().size());
  std::string utf8(3 * path.native().size(), '\0');
  utf8.resize(WideCharToMultiByte(CP_UTF8, 0, path.c_str(), size, utf8.data(), 3 * size, nullptr, nullptr));
  return utf8;
}

#else

std::filesystem::path native_path(std::string_view utf8) { return utf8; }
std::string utf8_of(const std::filesystem::path& path) { return path.native(); }

#endif

}  // namespace throng
