// A plain recursive interpreter, an object per node and per agent, that shares no code with the machine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "throng/tree.hpp"

namespace throng::test {

/// What the interpreter and the machine each keep for one agent. Results depend on `calls`, so any
/// difference in the order of ticks soon shows.
struct Actor {
  std::uint32_t number = 0;
  std::uint32_t calls = 0;
  std::string log;

  Outcome act(std::int32_t leaf, bool starting, bool can_run);
  void halt(std::int32_t leaf) { log += 'h' + std::to_string(leaf); }
};

/// Its scripts have two forms: "a < 3" and "a := (b * 7 + 5) & 3", over entries a, b and c.
struct ReferenceAgent : Actor {
  std::int32_t entries[3] = {};
  std::int64_t milliseconds = 0;
};

class ReferenceNode {
 public:
  ReferenceNode(const TreeNode& source, ReferenceAgent& agent);

  enum Result { idle, running, success, failure, skipped };
  Result tick();
  void reset();
  /// Appends whether each node is running, parents first.
  void list_running(std::vector<bool>& out) const;

 private:
  bool holds(const char* attribute) const;
  void perform(const char* attribute);
  std::int32_t port(const char* name, std::int32_t fallback = 0) const;
  void reset_children();
  Result finish(Result result);
  Result tick_child();

  Result run();
  Result sequence(Result next, bool yields, bool remembers);
  Result reactive(Result next);
  Result parallel();
  Result parallel_all();
  Result branch(bool latches);
  Result switch_case();
  Result loop(Result again, const char* limit_port);
  Result timed();
  Result leaf();

  const TreeNode& source_;
  ReferenceAgent& agent_;
  std::vector<ReferenceNode> children_;
  Result status_ = idle;
  Result kept_ = idle;
  std::size_t index_ = 0;
  std::int32_t count_ = 0;
  bool progressed_ = false;
  bool timing_ = false;
  std::int64_t due_ = 0;
};

}  // namespace throng::test
