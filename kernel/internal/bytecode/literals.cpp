#include "bytecode/literals.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace throng {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

template <typename T, typename... Base>
std::optional<T> parse_whole(std::string_view text, Base... base) {
  T number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, base...);
  if (error != std::errc() || stop != end) return {};
  return number;
}

std::string_view without_plus(std::string_view text) {
  return text.size() > 1 && text[0] == '+' && text[1] != '-' ? text.substr(1) : text;
}

std::optional<bool> parse_bool(std::string_view text) {
  if (text == "1" || text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "0" || text == "false" || text == "False" || text == "FALSE") return false;
  return {};
}

std::optional<std::int32_t> parse_int(std::string_view text) {
  if (!text.starts_with("0x") && !text.starts_with("0X"))
    return parse_whole<std::int32_t>(without_plus(text));
  const auto bits = parse_whole<std::uint32_t>(text.substr(2), 16);
  if (!bits) return {};
  return static_cast<std::int32_t>(*bits);
}

std::optional<float> parse_float(std::string_view text) {
  const auto number = parse_whole<float>(without_plus(text));
  if (!number || !std::isfinite(*number)) return {};
  return number;
}

/// Three numbers with one of `marks`, or spaces alone, between them.
std::optional<Vec3> parse_vector(std::string_view text, std::string_view marks) {
  float parts[3] = {};
  text = trimmed(text);
  for (float& part : parts) {
    if (&part != parts && !text.empty() && marks.find(text[0]) != std::string_view::npos) {
      text = trimmed(text.substr(1));
    }
    const std::size_t length = std::min({text.find_first_of(marks), text.find_first_of(kSpace), text.size()});
    const auto number = parse_float(text.substr(0, length));
    if (!number) return {};
    part = *number;
    text = trimmed(text.substr(length));
  }
  if (!text.empty()) return {};
  return Vec3{parts[0], parts[1], parts[2]};
}

template <typename T>
std::optional<Value> as_value(std::optional<T> parsed) {
  if (!parsed) return {};
  return Value(*parsed);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::optional<Value> parse_value(std::string_view text, ValueType type) {
  switch (type) {
    case ValueType::boolean:
      return as_value(parse_bool(trimmed(text)));
    case ValueType::integer:
      return as_value(parse_int(trimmed(text)));
    case ValueType::real:
      return as_value(parse_float(trimmed(text)));
    case ValueType::vector:
      return as_value(parse_vector(text, text.find(';') != std::string_view::npos ? ";" : ","));
    case ValueType::agent:
      if (!trimmed(text).empty() && trimmed(text) != "none") return {};
      return Value(AgentId{});
    default:
      return Value(Name(text));
  }
}

bool parse_points(std::string_view text, std::vector<Vec3>& points) {
  if (const auto only = parse_vector(text, ";")) {
    points.push_back(*only);
    return true;
  }
  const std::size_t count_before = points.size();
  while (!trimmed(text).empty()) {
    const std::size_t length = std::min(text.find(';'), text.size());
    const auto point = parse_vector(text.substr(0, length), ",");
    if (!point) {
      points.resize(count_before);
      return false;
    }
    points.push_back(*point);
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return points.size() > count_before;
}

double number_in(const Value& value) {
  if (value.type() == ValueType::boolean) return *static_cast<const bool*>(value.data()) ? 1 : 0;
  if (value.type() == ValueType::integer) return *static_cast<const std::int32_t*>(value.data());
  return value.type() == ValueType::real ? *static_cast<const float*>(value.data()) : 0;
}

Value load_value(const void* data, ValueType type, std::size_t index) {
  switch (type) {
    case ValueType::boolean:
      return static_cast<const bool*>(data)[index];
    case ValueType::integer:
      return static_cast<const std::int32_t*>(data)[index];
    case ValueType::real:
      return static_cast<const float*>(data)[index];
    case ValueType::vector:
      return static_cast<const Vec3*>(data)[index];
    case ValueType::agent:
      return static_cast<const AgentId*>(data)[index];
    case ValueType::name:
      return static_cast<const Name*>(data)[index];
    default:
      return {};
  }
}

void store_value(void* data, ValueType type, std::size_t index, const Value& value) {
  if (type == ValueType::real) {
    static_cast<float*>(data)[index] = without_nan(value.as<float>());
  } else if (type == ValueType::vector) {
    const auto point = value.as<Vec3>();
    static_cast<Vec3*>(data)[index] = {without_nan(point.x), without_nan(point.y), without_nan(point.z)};
  } else {
    std::memcpy(static_cast<std::byte*>(data) + index * size_of(type), value.to(type).data(), size_of(type));
  }
}

const char* name_of(ValueType type) {
  static constexpr const char* kNames[] = {"bool", "int", "float", "vector", "agent", "name", "points"};
  return type <= ValueType::points ? kNames[static_cast<std::size_t>(type)] : "unknown";
}

Result<Value> Value::parse(std::string_view text, ValueType type) {
  if (const auto value = parse_value(text, type)) return *value;
  return Status::error(StatusCode::invalid_argument, "\"%.*s\" is not of type %s",
                       static_cast<int>(std::min<std::size_t>(text.size(), 200)), text.data(), name_of(type));
}

Value Value::to(ValueType type) const {
  if (type == type_) return *this;
  switch (type) {
    case ValueType::boolean:
      return number_in(*this) != 0;
    case ValueType::integer:
      return to_integer(number_in(*this));
    case ValueType::real:
      return number_in(*this);
    case ValueType::vector:
      return Vec3{};
    case ValueType::agent:
      return AgentId{};
    default:
      return Name();
  }
}

bool operator==(const Value& a, const Value& b) {
  if (a.type_ != b.type_) return false;
  if (is_number(a.type_)) return number_in(a) == number_in(b);
  if (a.type_ == ValueType::vector) return a.vector_ == b.vector_;
  return a.type_ == ValueType::agent ? a.agent_ == b.agent_ : a.name_ == b.name_;
}

}  // namespace throng
