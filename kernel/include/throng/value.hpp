// The values of blackboard entries and ports.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "throng/handle.hpp"
#include "throng/name.hpp"
#include "throng/status.hpp"
#include "throng/vec3.hpp"

namespace throng {

enum class ValueType : std::uint8_t {
  boolean,  ///< bool
  integer,  ///< std::int32_t
  real,     ///< float
  vector,   ///< Vec3
  agent,    ///< AgentId
  name,     ///< Name
  points,   ///< Only for input ports: a list written in place, or the Name of one (Minds::set_points).
};

/// As files spell it: "bool", "int", "float", "vector", "agent", "name" or "points".
const char* name_of(ValueType type);

constexpr bool is_number(ValueType type) { return type <= ValueType::real; }

template <typename T>
constexpr ValueType type_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return ValueType::boolean;
  } else if constexpr (std::is_same_v<T, std::int32_t>) {
    return ValueType::integer;
  } else if constexpr (std::is_same_v<T, float>) {
    return ValueType::real;
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return ValueType::vector;
  } else if constexpr (std::is_same_v<T, AgentId>) {
    return ValueType::agent;
  } else {
    static_assert(std::is_same_v<T, Name>, "use bool, std::int32_t, float, Vec3, AgentId or Name");
    return ValueType::name;
  }
}

/// One value of any type that a blackboard holds.
class Value {
 public:
  constexpr Value() : Value(false) {}
  constexpr Value(bool value) : boolean_(value), type_(ValueType::boolean) {}
  constexpr Value(std::int32_t value) : integer_(value), type_(ValueType::integer) {}
  constexpr Value(float value) : real_(value), type_(ValueType::real) {}
  constexpr Value(double value) : Value(static_cast<float>(value)) {}
  constexpr Value(Vec3 value) : vector_(value), type_(ValueType::vector) {}
  constexpr Value(AgentId value) : agent_(value), type_(ValueType::agent) {}
  constexpr Value(Name value) : name_(value), type_(ValueType::name) {}
  constexpr Value(const char* text) : Value(Name(text)) {}

  /// Reads text as a port's literal is read, in any locale: "true", "0x1F", "1.5", "1;0;2".
  static Result<Value> parse(std::string_view text, ValueType type);

  constexpr ValueType type() const { return type_; }

  /// Numbers convert to each other, reals to integers towards zero. Any other mismatch gives zero.
  Value to(ValueType type) const;
  template <typename T>
  T as() const {
    const Value same = type_ == type_of<T>() ? *this : to(type_of<T>());
    return *static_cast<const T*>(same.data());
  }

  /// The bool, std::int32_t, float, Vec3, AgentId or Name itself.
  const void* data() const { return &vector_; }

  friend bool operator==(const Value& a, const Value& b);

 private:
  union {
    bool boolean_;
    std::int32_t integer_;
    float real_;
    Vec3 vector_;
    AgentId agent_;
    Name name_;
  };
  ValueType type_;
};

}  // namespace throng
