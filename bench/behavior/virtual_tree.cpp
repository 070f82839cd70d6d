#include "bench/behavior/virtual_tree.hpp"

#include <vector>

namespace throng::bench {
namespace {

using Result = VirtualNode::Result;

/// Goes on to the next child on `Next`: success for a sequence, failure for a fallback.
template <Result Next>
class Reactive final : public VirtualNode {
 public:
  template <typename... Children>
  explicit Reactive(Children... children) {
    children_.reserve(sizeof...(children));
    (children_.push_back(std::move(children)), ...);
  }

 private:
  Result run(Soldier& soldier) override {
    for (const auto& child : children_) {
      const Result result = child->tick(soldier);
      if (result == Next) continue;
      if (current_ != child.get()) halt(soldier);
      current_ = result == Result::running ? child.get() : nullptr;
      return result;
    }
    halt(soldier);
    return Next;
  }
  void halt(Soldier& soldier) override {
    if (current_ != nullptr) current_->reset(soldier);
    current_ = nullptr;
  }

  std::vector<std::unique_ptr<VirtualNode>> children_;
  VirtualNode* current_ = nullptr;
};

template <typename Test>
class Condition final : public VirtualNode {
  Result run(Soldier& soldier) override { return Test()(soldier) ? Result::success : Result::failure; }
};

template <Deed What, Vec3 Soldier::*Goal>
class Action final : public VirtualNode {
  Result run(Soldier& soldier) override {
    soldier.intent = {What, soldier.*Goal};
    return Result::running;
  }
  void halt(Soldier& soldier) override {
    if (soldier.intent.deed == What) soldier.intent = {};
  }
};

template <typename... Children>
std::unique_ptr<VirtualNode> sequence(Children... children) {
  return std::make_unique<Reactive<Result::success>>(std::move(children)...);
}
template <typename... Children>
std::unique_ptr<VirtualNode> fallback(Children... children) {
  return std::make_unique<Reactive<Result::failure>>(std::move(children)...);
}
template <typename Test>
std::unique_ptr<VirtualNode> when(Test /*test*/) {
  return std::make_unique<Condition<Test>>();
}
template <Deed What, Vec3 Soldier::*Goal>
std::unique_ptr<VirtualNode> act() {
  return std::make_unique<Action<What, Goal>>();
}

}  // namespace

std::unique_ptr<VirtualNode> make_combat_tree() {
  return fallback(
      sequence(when([](const Soldier& soldier) { return soldier.health < 20; }), act<Deed::retreat, &Soldier::cover>()),
      sequence(when([](const Soldier& soldier) { return soldier.sees; }),
               fallback(sequence(when([](const Soldier& soldier) { return soldier.distance < 2; }),
                                 act<Deed::attack, &Soldier::enemy>()),
                        act<Deed::chase, &Soldier::enemy>())),
      act<Deed::patrol, &Soldier::waypoint>());
}

}  // namespace throng::bench
