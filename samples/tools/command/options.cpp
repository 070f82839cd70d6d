#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <sstream>

#include "command/command.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

std::optional<double> parse_real(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return end != text.c_str() && *end == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string refusal(const std::string& wanted, const std::string& text) {
  return "must be " + wanted + ", not \"" + text + "\"";
}

/// `parse` returns whether it could use the text.
Option checked_option(std::string names, std::string value, std::string help, const std::string& wanted,
                      const std::function<bool(const std::string&)>& parse) {
  return {std::move(names), std::move(value), std::move(help),
          [=](const std::string& text) { return parse(text) ? "" : refusal(wanted, text); }};
}

}  // namespace

Option flag_option(std::string names, bool& out, std::string help) {
  return checked_option(std::move(names), "", std::move(help), "",
                        [&out](const std::string&) { return out = true; });
}

Option text_option(std::string names, std::string value, std::string& out, std::string help) {
  return checked_option(std::move(names), std::move(value), std::move(help), "a name",
                        [&out](const std::string& text) { return !(out = text).empty(); });
}

Option list_option(std::string names, std::string value, std::vector<std::string>& out, std::string help) {
  Option option = checked_option(std::move(names), std::move(value), std::move(help), "some text",
                                 [&out](const std::string& text) { return !out.emplace_back(text).empty(); });
  option.repeats = true;
  return option;
}

Option real_option(std::string names, double low, double high, std::function<void(double)> set,
                   std::string help) {
  return checked_option(std::move(names), "NUMBER", std::move(help),
                        formatted("a number from %g to %g", low, high),
                        [low, high, set = std::move(set)](const std::string& text) {
                          const std::optional<double> value = parse_real(text);
                          if (!value || *value < low || *value > high) return false;
                          set(*value);
                          return true;
                        });
}

Option whole_option(std::string names, std::uint64_t low, std::uint64_t high,
                    std::function<void(std::uint64_t)> set, std::string help) {
  const std::string wanted = "a whole number from " + std::to_string(low) + " to " + std::to_string(high);
  return checked_option(std::move(names), "N", std::move(help), wanted,
                        [low, high, set = std::move(set)](const std::string& text) {
                          std::uint64_t value = 0;
                          const auto [end, error] =
                              std::from_chars(text.data(), text.data() + text.size(), value);
                          if (error != std::errc{} || *end != '\0' || value < low || value > high)
                            return false;
                          set(value);
                          return true;
                        });
}

Option choice_option(std::string names, std::vector<std::string> choices,
                     std::function<void(std::size_t)> set, std::string help) {
  std::string all;
  for (const std::string& choice : choices) all.append(all.empty() ? "" : "|").append(choice);
  return checked_option(std::move(names), all, std::move(help), "one of " + all,
                        [choices = std::move(choices), set = std::move(set)](const std::string& text) {
                          const auto found = std::ranges::find(choices, text);
                          if (found != choices.end()) set(found - choices.begin());
                          return found != choices.end();
                        });
}

Option point_option(std::string names, std::function<void(Vec3)> set, std::string help) {
  const std::string wanted = formatted("X,Y,Z, each within %g m of the origin", kMaxCoordinate);
  return checked_option(std::move(names), "X,Y,Z", std::move(help), wanted,
                        [set = std::move(set)](const std::string& text) {
                          std::istringstream stream(text);
                          std::vector<float> parts;
                          for (std::string part; std::getline(stream, part, ',');) {
                            const std::optional<double> value = parse_real(part);
                            if (!value || std::abs(*value) > kMaxCoordinate) return false;
                            parts.push_back(static_cast<float>(*value));
                          }
                          if (parts.size() == 3) set({parts[0], parts[1], parts[2]});
                          return parts.size() == 3;
                        });
}

}  // namespace throng::samples
