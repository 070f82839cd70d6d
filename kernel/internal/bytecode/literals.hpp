// Text and numbers as values, the same in the compiler, the linker and the machine.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "throng/value.hpp"

namespace throng {

std::string_view trimmed(std::string_view text);

/// Nothing unless the whole of the text is such a value.
std::optional<Value> parse_value(std::string_view text, ValueType type);
/// Appends the points of "x,y,z; x,y,z". False, with nothing appended, if the text is not such a list.
bool parse_points(std::string_view text, std::vector<Vec3>& points);

/// Towards zero and saturating; a NaN gives zero.
inline std::int32_t to_integer(double number) {
  using Limits = std::numeric_limits<std::int32_t>;
  if (number >= Limits::max()) return Limits::max();
  if (number <= Limits::min()) return Limits::min();
  return std::isnan(number) ? 0 : static_cast<std::int32_t>(number);
}

inline bool is_integer(double number) { return to_integer(number) == number; }

/// The bits of a NaN depend on the CPU that made it, so none is ever stored.
inline float without_nan(float number) { return std::isnan(number) ? 0 : number; }

/// Of a bool, an int or a float, exactly; zero for the other types.
double number_in(const Value& value);

/// Bytes that one value of a blackboard type takes.
constexpr std::size_t size_of(ValueType type) {
  if (type == ValueType::boolean) return sizeof(bool);
  if (type == ValueType::vector) return sizeof(Vec3);
  return type == ValueType::agent ? sizeof(AgentId) : 4;
}

/// `data` is an array of `type`.
Value load_value(const void* data, ValueType type, std::size_t index);
void store_value(void* data, ValueType type, std::size_t index, const Value& value);

}  // namespace throng
