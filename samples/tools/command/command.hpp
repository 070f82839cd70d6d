// How a subcommand describes itself. Only main.cpp includes CLI11, which is slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "throng/status.hpp"
#include "throng/vec3.hpp"

namespace throng::samples {

enum class Exit : std::uint8_t { done, check_failed, bad_input };

struct Option {
  std::string names;  ///< "--seed", "-o,--output", or a positional's "SCENE".
  std::string value;  ///< What the help calls its value; empty for a flag.
  std::string help;
  /// Is given each value, and returns what is wrong with it or nothing.
  std::function<std::string(const std::string&)> take;
  bool is_required = false;
  bool repeats = false;

  Option required() && {
    is_required = true;
    return std::move(*this);
  }
};

/// `run` is called once the options have been taken. A failure is bad input: main prints its message.
struct Command {
  std::string name, help;
  std::vector<Option> options;
  std::function<Result<Exit>()> run;
};

Option flag_option(std::string names, bool& out, std::string help);
Option text_option(std::string names, std::string value, std::string& out, std::string help);
/// May be given many times.
Option list_option(std::string names, std::string value, std::vector<std::string>& out, std::string help);
Option real_option(std::string names, double low, double high, std::function<void(double)> set,
                   std::string help);
Option whole_option(std::string names, std::uint64_t low, std::uint64_t high,
                    std::function<void(std::uint64_t)> set, std::string help);
/// `set` gets the index of the choice.
Option choice_option(std::string names, std::vector<std::string> choices,
                     std::function<void(std::size_t)> set, std::string help);
/// X,Y,Z.
Option point_option(std::string names, std::function<void(Vec3)> set, std::string help);

/// A `set` that assigns to a number, an enumeration or an optional of either.
template <typename T>
auto into(T& out) {
  return [&out](auto value) {
    if constexpr (requires { out.has_value(); }) {
      out = static_cast<typename T::value_type>(value);
    } else {
      out = static_cast<T>(value);
    }
  };
}

Command run_command();
Command bake_command();
Command path_command();
Command wander_command();
Command compile_command();
Command tick_command();
Command check_command();
Command view_command();
Command evolve_command();

}  // namespace throng::samples
