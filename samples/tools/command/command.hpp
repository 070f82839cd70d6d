// The command line, over CLI11. Only command_line.cpp includes that, since it is slow to compile.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "throng/status.hpp"
#include "throng/vec3.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace throng::samples {

enum class Exit : std::uint8_t { done, check_failed, bad_input };

class CommandLine {
 public:
  /// A whole main(): calls `declare` to add the subcommands, parses the arguments, and runs the one named.
  static int main(int count, char** arguments, void (*declare)(CommandLine& line));

  /// Starts a subcommand, to which the options that follow belong. If `run` fails, main prints the message.
  CommandLine& command(const char* name, const char* help, std::function<Result<Exit>()> run);

  // `names` is "--seed", "-o,--output", or a positional's "SCENE". `value` is what the help calls its value.
  CommandLine& flag(const char* names, bool& out, const char* help);
  CommandLine& text(const char* names, const char* value, std::string& out, const char* help);
  /// May be given many times.
  CommandLine& list(const char* names, const char* value, std::vector<std::string>& out, const char* help);
  template <typename T>
  using Setter = const std::function<void(T)>&;
  CommandLine& real(const char* names, double low, double high, Setter<double> set, const char* help);
  CommandLine& whole(const char* names, std::uint64_t low, std::uint64_t high, Setter<std::uint64_t> set,
                     const char* help);
  /// `set` gets the index of the choice.
  CommandLine& choice(const char* names, const std::vector<std::string>& choices, Setter<std::size_t> set,
                      const char* help);
  /// X,Y,Z.
  CommandLine& point(const char* names, Setter<Vec3> set, const char* help);
  /// Of the last option.
  CommandLine& required();

  char** arguments = nullptr;  ///< As main() got them.

 private:
  /// `take` returns whether it could use the text. If not, the message says that it must be `wanted`.
  CommandLine& option(const char* names, const std::string& value, const char* help,
                      const std::string& wanted, const std::function<bool(const std::string&)>& take);

  CLI::App *program_ = nullptr, *command_ = nullptr;
  CLI::Option* option_ = nullptr;
  std::function<Result<Exit>()> run_;
};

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

inline void print_warning(const std::string& message) { std::fprintf(stderr, "%s\n", message.c_str()); }

void add_run(CommandLine& line);
void add_bake(CommandLine& line);
void add_path(CommandLine& line);
void add_wander(CommandLine& line);
void add_compile(CommandLine& line);
void add_tick(CommandLine& line);
void add_check(CommandLine& line);
void add_evolve(CommandLine& line);

}  // namespace throng::samples
