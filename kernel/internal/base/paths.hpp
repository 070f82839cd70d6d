// Throng's paths are UTF-8 on every system. Windows would read a narrow string in the user's code page.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace throng {

std::filesystem::path native_path(std::string_view utf8);
std::string utf8_of(const std::filesystem::path& path);

}  // namespace throng
