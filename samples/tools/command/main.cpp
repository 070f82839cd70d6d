#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <new>

#include "command/command.hpp"

namespace throng::samples {
namespace {

std::vector<Command> all_commands() {
  return {
      run_command(),     bake_command(), path_command(),  wander_command(),
      compile_command(), tick_command(), check_command(), view_command(),
#ifdef THRONG_HAS_EVOLUTION
      evolve_command(),
#endif
  };
}

void add_option(CLI::App& app, const Option& option) {
  const auto take = [&option](const std::string& text) {
    const std::string fault = option.take(text);
    if (!fault.empty()) throw CLI::ValidationError(option.names + " " + fault);
  };
  if (option.value.empty()) {
    app.add_flag_callback(
        option.names, [take] { take(""); }, option.help);
    return;
  }
  const auto take_all = [take](const CLI::results_t& texts) {
    for (const std::string& text : texts) take(text);
    return true;
  };
  app.add_option(option.names, take_all, option.help)
      ->type_name(option.value)
      ->required(option.is_required)
      ->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll
                                           : CLI::MultiOptionPolicy::TakeLast);
}

int refuse(const char* message) {
  std::fprintf(stderr, "throng: %s\n", message);
  return static_cast<int>(Exit::bad_input);
}

int dispatch(int count, char** arguments) {
  CLI::App app("Simulates crowds that see, decide and walk.", "throng");
  app.set_version_flag("--version", "throng " THRONG_VERSION);
  app.require_subcommand(0, 1);
  const std::vector<Command> commands = all_commands();
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.help);
    for (const Option& option : command.options) add_option(*subcommand, option);
  }
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return error.get_exit_code() == 0 ? app.exit(error) : refuse(error.what());
  }
  for (const Command& command : commands) {
    if (!app.got_subcommand(command.name)) continue;
    const Result<Exit> exit = command.run();
    if (!exit) return refuse(exit.status().message());
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      return refuse("cannot write to standard output");
    return static_cast<int>(*exit);
  }
  std::fputs(app.help().c_str(), stderr);
  return static_cast<int>(Exit::bad_input);
}

}  // namespace
}  // namespace throng::samples

int main(int count, char** arguments) {
  try {
    return throng::samples::dispatch(count, arguments);
  } catch (const std::bad_alloc&) {
    return throng::samples::refuse("out of memory");
  }
}
