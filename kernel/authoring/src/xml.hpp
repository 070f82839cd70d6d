// What reading and writing XML share.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "throng/tree.hpp"

namespace throng {

inline constexpr const char* kPortElements[] = {"input_port", "output_port", "inout_port"};

/// The C++ name that editors show for a port's type.
const char* cpp_name_of(ValueType type);

/// The key in "{key}"; nothing for a literal.
std::optional<std::string_view> key_in(std::string_view value);

/// Gives nodes and ports their version 4 names. `declares_4` is whether the file has BTCPP_format="4";
/// without it, a subtree's bare word is a key unless the trees use something that only version 4 has.
void upgrade(std::span<Tree> trees, bool declares_4);

}  // namespace throng
