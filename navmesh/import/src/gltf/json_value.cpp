#include "gltf/json_value.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace throng::gltf {

JsonValue::operator bool() const { return value_ != nullptr && !value_->is_null(); }

void JsonValue::refuse(const std::string& cause, StatusCode code) const {
  throw Refusal{Status::error(code, "%s: %s", place_.empty() ? "its JSON" : place_.c_str(), cause.c_str())};
}

void JsonValue::require(bool holds, const char* kind) const {
  if (!holds) refuse(*this ? std::string("it must be ") + kind : "it is missing");
}

JsonValue JsonValue::operator[](const std::string& key) const {
  require(!*this || value_->is_object(), "an object");
  return {*this && value_->contains(key) ? &(*value_)[key] : nullptr,
          place_.empty() ? key : place_ + '.' + key};
}

std::size_t JsonValue::size() const {
  require(!*this || value_->is_array(), "an array");
  return *this ? value_->size() : 0;
}

JsonValue JsonValue::at(std::size_t index) const {
  return {index < size() ? &(*value_)[index] : nullptr, place_ + '[' + std::to_string(index) + ']'};
}

std::vector<JsonValue> JsonValue::items() const {
  std::vector<JsonValue> all;
  all.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) all.push_back(at(index));
  return all;
}

double JsonValue::number() const {
  require(*this && value_->is_number(), "a number");
  return value_->get<double>();
}

std::size_t JsonValue::whole() const {
  const double value = number();
  require(value >= 0 && value < 0x1p32 && value == std::floor(value), "a whole number from 0 to 4 billion");
  return static_cast<std::size_t>(value);
}

std::size_t JsonValue::index(const JsonValue& array) const {
  if (whole() >= array.size()) refuse("there is no " + array.at(whole()).place_);
  return whole();
}

std::optional<std::size_t> JsonValue::optional_index(const JsonValue& array) const {
  return *this && number() != -1 ? std::optional(index(array)) : std::nullopt;
}

std::vector<double> JsonValue::numbers_or(std::vector<double> fallback) const {
  if (size() == 0) return fallback;
  if (size() != fallback.size()) refuse("it must have " + std::to_string(fallback.size()) + " numbers");
  for (std::size_t index = 0; index < fallback.size(); ++index) fallback[index] = at(index).number();
  return fallback;
}

bool JsonValue::flag() const {
  require(!*this || value_->is_boolean(), "true or false");
  return *this && value_->get<bool>();
}

const std::string& JsonValue::text() const {
  require(*this && value_->is_string(), "a string");
  return value_->get_ref<const std::string&>();
}

}  // namespace throng::gltf
