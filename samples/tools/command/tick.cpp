#include <algorithm>
#include <charconv>
#include <cstdio>
#include <memory>

#include "command/tree_input.hpp"
#include "scene/text.hpp"
#include "throng/rehearsal.hpp"

namespace throng::samples {
namespace {

constexpr std::uint64_t kMostTicks = 100000000;

struct TickArguments {
  TreeInput tree;
  std::uint64_t ticks = 1;
  std::uint64_t seed = 1;
  std::vector<std::string> leaves, sets, posts;
  bool all = false;
};

/// Something that the game does just before a tick.
struct TimedInput {
  std::uint64_t tick = 1;
  std::string what;
};

/// "7:alarm" is for tick 7, and "alarm" for tick 1.
TimedInput timed_input_of(const std::string& text) {
  TimedInput input;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), input.tick);
  if (error != std::errc() || *end != ':' || input.tick == 0) return {1, text};
  input.what = end + 1;
  return input;
}

struct Write {
  std::uint64_t tick;
  Name entry;
  Value value;
};

Result<Write> read_write(Rehearsal& rehearsal, const std::string& text) {
  const TimedInput input = timed_input_of(text);
  const Result<Assignment> assignment = split_assignment(input.what, "--set [TICK:]KEY=VALUE");
  THRONG_TRY(assignment);
  const Name entry(assignment->key);
  const Result<Value> old = rehearsal.minds().get(rehearsal.agent(), entry);
  if (!old) {
    return Status::error(StatusCode::invalid_argument, "--set %s: the tree has no entry \"%s\"", text.c_str(),
                         assignment->key.c_str());
  }
  const Result<Value> value = Value::parse(assignment->value, old->type());
  THRONG_TRY(value.status().at(("--set " + text).c_str()));
  return Write{input.tick, entry, *value};
}

Result<Rehearsal> start(const TickArguments& given) {
  RehearsalDef def{.options = given.tree.compile, .seed = given.seed};
  def.options.warn = [&](const std::string& message) {
    const auto writes_it = [&](const std::string& text) {
      const Result<Assignment> set = split_assignment(timed_input_of(text).what, "");
      return set && message.find("entry \"" + set->key + '"') != std::string::npos;
    };
    if (std::ranges::none_of(given.sets, writes_it)) print_warning(message);
  };
  for (const std::string& text : given.leaves) {
    const Result<Assignment> leaf = split_assignment(text, "--leaf NAME=LETTERS");
    THRONG_TRY(leaf);
    def.scripted.push_back({leaf->key, leaf->value});
  }
  Result<NodeCatalog> catalog = given.tree.catalog();
  THRONG_TRY(catalog);
  Result<TreeDocument> document = load_trees(given.tree.path);
  THRONG_TRY(document);
  if (document->trees.empty()) {
    return Status::error(StatusCode::bad_data, "%s: it has no <BehaviorTree>", given.tree.path.c_str());
  }
  return Rehearsal::create(*std::move(document), *std::move(catalog), def);
}

void print_row(std::uint64_t tick, std::string_view node, Outcome outcome) {
  std::printf("%llu,%s,%s\n", static_cast<unsigned long long>(tick), csv_field(node).c_str(),
              name_of(outcome));
}

void print_rows(std::uint64_t tick, const std::vector<RehearsalRow>& rows, bool all) {
  for (const RehearsalRow& row : rows) {
    if (row.scripted ? all || row.outcome != Outcome::skipped : all && row.node != 0)
      print_row(tick, row.name, row.outcome);
  }
  if (!rows.empty()) print_row(tick, "root", rows.back().outcome);
}

Result<Exit> tick_tree(const TickArguments& given) {
  Result<Rehearsal> rehearsal = start(given);
  THRONG_TRY(rehearsal);
  std::vector<Write> writes;
  for (const std::string& text : given.sets) {
    const Result<Write> write = read_write(*rehearsal, text);
    THRONG_TRY(write);
    writes.push_back(*write);
  }
  for (const std::string& text : given.leaves) {
    const std::string name = text.substr(0, text.find('='));
    if (!rehearsal->uses(name)) std::fprintf(stderr, "throng: note: the tree has no leaf %s\n", name.c_str());
  }

  Minds& minds = rehearsal->minds();
  std::puts("tick,node,what");
  for (std::uint64_t tick = 1; tick <= given.ticks && std::ferror(stdout) == 0; ++tick) {
    for (const Write& write : writes) {
      if (write.tick == tick) THRONG_TRY(minds.set(rehearsal->agent(), write.entry, write.value));
    }
    for (const std::string& text : given.posts) {
      if (const TimedInput input = timed_input_of(text); input.tick == tick)
        THRONG_TRY(minds.post(rehearsal->agent(), Name(input.what)));
    }
    print_rows(tick, rehearsal->tick(), given.all);
    if (rehearsal->world().stats()[Counter::node_errors] != 0) {
      std::fprintf(stderr, "throng: note: in tick %llu a node failed on a bad value or a skipped condition\n",
                   static_cast<unsigned long long>(tick));
    }
  }
  return Exit::done;
}

}  // namespace

void add_tick(CommandLine& line) {
  const auto given = std::make_shared<TickArguments>();
  line.command("tick", "Run a behavior tree for one agent with scripted leaves, and print CSV",
               [given] { return tick_tree(*given); });
  given->tree.add_options(line, "BehaviorTree.CPP XML of version 3 or 4");
  line.whole("--ticks", 0, kMostTicks, into(given->ticks), "How many ticks, at 30 Hz (1)");
  line.list("--leaf", "NAME=RRS", given->leaves,
            "A leaf's results in turn: Running, Success or Failure; the last repeats");
  line.list("--set", "[TICK:]KEY=VALUE", given->sets, "Write an entry before that tick (1)");
  line.list("--post", "[TICK:]EVENT", given->posts,
            "Post an event to the state machine before that tick (1)");
  line.flag("--all", given->all, "Print every node, and not only the scripted leaves");
  line.whole("--seed", 0, UINT64_MAX, into(given->seed), "The random seed (1)");
}

}  // namespace throng::samples
