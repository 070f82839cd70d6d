#pragma once

#include <cstdint>
#include <string_view>

namespace throng {

/// Interned text: a hash that is the same in every process and file. Empty text is the null name.
struct Name {
  std::uint32_t hash = 0;

  constexpr Name() = default;
  constexpr Name(const char* text) : Name(text != nullptr ? std::string_view(text) : std::string_view()) {}
  constexpr Name(std::string_view text) {
    if (text.empty()) return;
    hash = 2166136261U;  // FNV-1a
    for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
    if (hash == 0) hash = 1;
  }
  static constexpr Name from_hash(std::uint32_t value) {
    Name name;
    name.hash = value;
    return name;
  }

  constexpr explicit operator bool() const { return hash != 0; }
  friend constexpr bool operator==(Name, Name) = default;
};

}  // namespace throng
