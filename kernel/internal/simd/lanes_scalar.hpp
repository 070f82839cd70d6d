// One lane: the reference that the wide versions match bit for bit. Include simd/lanes.hpp instead.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace throng::scalar {

inline constexpr std::uint32_t kLanes = 1;

struct Mask {
  bool raw;
};
struct Floats {
  float raw;
  Floats() = default;
  Floats(float value) : raw(value) {}
};
struct Ints {
  std::int32_t raw;
  Ints() = default;
  Ints(std::int32_t value) : raw(value) {}
};

inline Mask operator&(Mask a, Mask b) { return {a.raw && b.raw}; }
inline Mask operator|(Mask a, Mask b) { return {a.raw || b.raw}; }
inline Mask operator!(Mask a) { return {!a.raw}; }
/// Bit i is lane i.
inline std::uint32_t bits(Mask mask) { return mask.raw ? 1 : 0; }

inline Floats operator+(Floats a, Floats b) { return a.raw + b.raw; }
inline Floats operator-(Floats a, Floats b) { return a.raw - b.raw; }
inline Floats operator*(Floats a, Floats b) { return a.raw * b.raw; }
inline Floats operator/(Floats a, Floats b) { return a.raw / b.raw; }
inline Floats operator-(Floats a) { return -a.raw; }
inline Mask operator<(Floats a, Floats b) { return {a.raw < b.raw}; }
inline Mask operator<=(Floats a, Floats b) { return {a.raw <= b.raw}; }
inline Mask operator>(Floats a, Floats b) { return {a.raw > b.raw}; }
inline Mask operator>=(Floats a, Floats b) { return {a.raw >= b.raw}; }
inline Mask operator==(Floats a, Floats b) { return {a.raw == b.raw}; }
inline Floats select(Mask mask, Floats yes, Floats no) { return mask.raw ? yes : no; }
/// Zero where the mask is clear.
inline Floats keep(Mask mask, Floats value) { return mask.raw ? value : Floats(0.0F); }
/// Both give b when the two are equal or either is NaN.
inline Floats min(Floats a, Floats b) { return a.raw < b.raw ? a : b; }
inline Floats max(Floats a, Floats b) { return a.raw > b.raw ? a : b; }
inline Floats abs(Floats a) { return std::abs(a.raw); }
inline Floats sqrt(Floats a) { return std::sqrt(a.raw); }

/// Integer arithmetic wraps.
inline std::uint32_t wrapping(Ints a) { return static_cast<std::uint32_t>(a.raw); }
inline Ints operator+(Ints a, Ints b) { return static_cast<std::int32_t>(wrapping(a) + wrapping(b)); }
inline Ints operator-(Ints a, Ints b) { return static_cast<std::int32_t>(wrapping(a) - wrapping(b)); }
inline Ints operator*(Ints a, Ints b) { return static_cast<std::int32_t>(wrapping(a) * wrapping(b)); }
inline Ints operator&(Ints a, Ints b) { return a.raw & b.raw; }
inline Ints operator|(Ints a, Ints b) { return a.raw | b.raw; }
inline Ints operator^(Ints a, Ints b) { return a.raw ^ b.raw; }
inline Ints operator<<(Ints a, int count) { return static_cast<std::int32_t>(wrapping(a) << count); }
/// Keeps the sign.
inline Ints operator>>(Ints a, int count) { return a.raw >> count; }
inline Mask operator<(Ints a, Ints b) { return {a.raw < b.raw}; }
inline Mask operator>(Ints a, Ints b) { return {a.raw > b.raw}; }
inline Mask operator==(Ints a, Ints b) { return {a.raw == b.raw}; }
inline Ints select(Mask mask, Ints yes, Ints no) { return mask.raw ? yes : no; }
inline Ints min(Ints a, Ints b) { return a.raw < b.raw ? a : b; }
inline Ints max(Ints a, Ints b) { return a.raw > b.raw ? a : b; }

/// Of two points with 16 bits for each axis. Differences wrap.
inline Ints distance_squared(Ints a, Ints b) {
  const Ints low = (a - b) << 16 >> 16, high = ((a >> 16) - (b >> 16)) << 16 >> 16;
  return low * low + high * high;
}
/// Each value moves up a lane, and the last of `before` comes in.
inline Ints shifted_up(Ints before, Ints /*values*/) { return before; }

/// Rounds towards zero. The value must fit: platforms disagree about those that do not.
inline Ints to_ints(Floats a) { return static_cast<std::int32_t>(a.raw); }
inline Floats to_floats(Ints a) { return static_cast<float>(a.raw); }
inline Ints as_ints(Floats a) { return std::bit_cast<std::int32_t>(a.raw); }
inline Floats as_floats(Ints a) { return std::bit_cast<float>(a.raw); }

/// Loads and stores need no alignment.
inline Floats load(const float* from) { return *from; }
/// As with vectors, the memory may be of any type.
inline Ints load(const std::int32_t* from) {
  std::int32_t value = 0;
  std::memcpy(&value, from, sizeof value);
  return value;
}
inline Ints load(const std::uint32_t* from) { return static_cast<std::int32_t>(*from); }
/// Widens one byte a lane; for columns of bytes and of byte-sized enums.
inline Ints load_bytes(const void* from) { return *static_cast<const std::uint8_t*>(from); }
inline void store(float* to, Floats value) { *to = value.raw; }
inline void store(std::int32_t* to, Ints value) { std::memcpy(to, &value.raw, sizeof value.raw); }
inline void store(std::uint32_t* to, Ints value) { *to = wrapping(value); }

/// Four floats a lane, to and from 16-byte records.
struct Quad {
  Floats a, b, c, d;
};

/// `record(lane)` gives the address of that lane's record.
template <typename Locate>
inline Quad load_quads(Locate record) {
  float values[4];
  std::memcpy(values, record(0U), sizeof values);
  return {values[0], values[1], values[2], values[3]};
}

template <typename Locate>
inline void store_quads(Locate record, const Quad& quad) {
  const float values[4] = {quad.a.raw, quad.b.raw, quad.c.raw, quad.d.raw};
  std::memcpy(static_cast<void*>(record(0U)), values, sizeof values);
}

}  // namespace throng::scalar
