#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <new>

#include "command/command.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

using CLI::detail::lexical_cast;

int refuse(const char* message) {
  std::fprintf(stderr, "throng: %s\n", message);
  return static_cast<int>(Exit::bad_input);
}

}  // namespace

int CommandLine::main(int count, char** arguments, void (*declare)(CommandLine& line)) try {
  CLI::App program("Simulates crowds that see, decide and walk.", "throng");
  program.set_version_flag("--version", "throng " THRONG_VERSION);
  program.require_subcommand(0, 1);
  CommandLine line;
  line.arguments = arguments;
  line.program_ = &program;
  declare(line);
  try {
    program.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return error.get_exit_code() == 0 ? program.exit(error) : refuse(error.what());
  }
  if (!line.run_) {
    std::fputs(program.help().c_str(), stderr);
    return static_cast<int>(Exit::bad_input);
  }
  const Result<Exit> exit = line.run_();
  if (!exit) return refuse(exit.status().message());
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) return refuse("cannot write to standard output");
  return static_cast<int>(*exit);
} catch (const std::bad_alloc&) {
  return refuse("out of memory");
}

CommandLine& CommandLine::command(const char* name, const char* help, std::function<Result<Exit>()> run) {
  command_ = program_->add_subcommand(name, help)->callback([this, run = std::move(run)] { run_ = run; });
  return *this;
}

CommandLine& CommandLine::option(const char* names, const std::string& value, const char* help,
                                 const std::string& wanted,
                                 const std::function<bool(const std::string&)>& take) {
  const auto take_all = [=, rule = names + (" must be " + wanted)](const CLI::results_t& texts) {
    const auto refused = std::ranges::find_if_not(texts, take);
    if (refused != texts.end()) throw CLI::ValidationError(rule + ", not \"" + *refused + '"');
    return true;
  };
  option_ = command_->add_option(names, take_all, help)->type_name(value)->take_last();
  return *this;
}

CommandLine& CommandLine::required() {
  option_->required();
  return *this;
}

CommandLine& CommandLine::flag(const char* names, bool& out, const char* help) {
  option_ = command_->add_flag(names, out, help);
  return *this;
}

CommandLine& CommandLine::text(const char* names, const char* value, std::string& out, const char* help) {
  return option(names, value, help, "a name",
                [&out](const std::string& text) { return !(out = text).empty(); });
}

CommandLine& CommandLine::list(const char* names, const char* value, std::vector<std::string>& out,
                               const char* help) {
  const auto take = [&out](const std::string& text) { return !out.emplace_back(text).empty(); };
  option(names, value, help, "some text", take).option_->take_all();
  return *this;
}

// CLI::Range lets NaN through.
CommandLine& CommandLine::real(const char* names, double low, double high, Setter<double> set,
                               const char* help) {
  return option(names, "NUMBER", help, formatted("a number from %g to %g", low, high),
                [=](const std::string& text) {
                  double value = 0;
                  const bool fits = lexical_cast(text, value) && value >= low && value <= high;
                  if (fits) set(value);
                  return fits;
                });
}

// CLI11 would read 010 as 8, and -1 as the largest seed.
CommandLine& CommandLine::whole(const char* names, std::uint64_t low, std::uint64_t high,
                                Setter<std::uint64_t> set, const char* help) {
  const std::string wanted = "a whole number from " + std::to_string(low) + " to " + std::to_string(high);
  return option(names, "N", help, wanted, [=](const std::string& text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool fits = error == std::errc{} && *end == '\0' && value >= low && value <= high;
    if (fits) set(value);
    return fits;
  });
}

CommandLine& CommandLine::choice(const char* names, const std::vector<std::string>& choices,
                                 Setter<std::size_t> set, const char* help) {
  const std::string all = CLI::detail::join(choices, "|");
  return option(names, all, help, "one of " + all, [=](const std::string& text) {
    const std::ptrdiff_t index = CLI::detail::find_member(text, choices);
    if (index >= 0) set(index);
    return index >= 0;
  });
}

CommandLine& CommandLine::point(const char* names, Setter<Vec3> set, const char* help) {
  const std::string wanted = formatted("X,Y,Z, each within %g m of the origin", kMaxCoordinate);
  return option(names, "X,Y,Z", help, wanted, [=](const std::string& text) {
    std::vector<float> parts;
    for (const std::string& part : CLI::detail::split(text, ',')) {
      if (!lexical_cast(part, parts.emplace_back()) || !(std::abs(parts.back()) <= kMaxCoordinate))
        return false;
    }
    if (parts.size() == 3) set({parts[0], parts[1], parts[2]});
    return parts.size() == 3;
  });
}

}  // namespace throng::samples
