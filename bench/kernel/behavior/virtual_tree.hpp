// The baseline: the combat tree as a game would write it by hand, with an object per node and per
// agent. It is lean on purpose: conditions read plain fields, children are held in place, and there
// are no strings, maps or locks.
#pragma once

#include <cstdint>
#include <memory_resource>

#include "throng/vec3.hpp"

namespace throng::bench {

enum class Deed : std::int32_t { none, retreat, attack, chase, patrol };

struct Intent {
  Deed deed = Deed::none;
  Vec3 goal;

  friend bool operator==(const Intent&, const Intent&) = default;
};

struct Soldier {
  float health = 100;
  float distance = 0;
  bool sees = false;
  Vec3 cover, enemy, waypoint;
  Intent intent;
};

class VirtualNode {
 public:
  enum class Result : std::uint8_t { running, success, failure };

  Result tick(Soldier& soldier) {
    const Result result = run(soldier);
    running_ = result == Result::running;
    return result;
  }
  void reset(Soldier& soldier) {
    if (running_) halt(soldier);
    running_ = false;
  }

 protected:
  ~VirtualNode() = default;

 private:
  virtual Result run(Soldier& soldier) = 0;
  virtual void halt(Soldier& /*soldier*/) {}

  bool running_ = false;
};

/// The tree lives as long as `memory`.
VirtualNode* make_combat_tree(std::pmr::memory_resource& memory);

}  // namespace throng::bench
