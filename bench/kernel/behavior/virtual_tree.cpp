#include "bench/kernel/behavior/virtual_tree.hpp"

#include <array>

namespace throng::bench {
namespace {

using Answer = VirtualNode::Result;

/// Goes on to the next child on `Next`: success for a sequence, failure for a fallback.
template <Answer Next, std::size_t Count>
class Reactive final : public VirtualNode {
 public:
  explicit Reactive(const std::array<VirtualNode*, Count>& children) : children_(children) {}

 private:
  Answer run(Soldier& soldier) override {
    for (VirtualNode* child : children_) {
      const Answer result = child->tick(soldier);
      if (result == Next) continue;
      if (current_ != child) halt(soldier);
      current_ = result == Answer::running ? child : nullptr;
      return result;
    }
    halt(soldier);
    return Next;
  }
  void halt(Soldier& soldier) override {
    if (current_ != nullptr) current_->reset(soldier);
    current_ = nullptr;
  }

  std::array<VirtualNode*, Count> children_;
  VirtualNode* current_ = nullptr;
};

template <typename Test>
class Condition final : public VirtualNode {
  Answer run(Soldier& soldier) override { return Test()(soldier) ? Answer::success : Answer::failure; }
};

template <Deed What, Vec3 Soldier::*Goal>
class Action final : public VirtualNode {
  Answer run(Soldier& soldier) override {
    soldier.intent = {What, soldier.*Goal};
    return Answer::running;
  }
  void halt(Soldier& soldier) override {
    if (soldier.intent.deed == What) soldier.intent = {};
  }
};

class Builder {
 public:
  explicit Builder(std::pmr::memory_resource& memory) : allocator_(&memory) {}

  VirtualNode* combat_tree() {
    VirtualNode* retreat = sequence(when([](const Soldier& soldier) { return soldier.health < 20; }),
                                    act<Deed::retreat, &Soldier::cover>());
    VirtualNode* attack = sequence(when([](const Soldier& soldier) { return soldier.distance < 2; }),
                                   act<Deed::attack, &Soldier::enemy>());
    VirtualNode* fight = sequence(when([](const Soldier& soldier) { return soldier.sees; }),
                                  fallback(attack, act<Deed::chase, &Soldier::enemy>()));
    return fallback(retreat, fight, act<Deed::patrol, &Soldier::waypoint>());
  }

 private:
  template <typename... Children>
  VirtualNode* sequence(Children... children) {
    return allocator_.new_object<Reactive<Answer::success, sizeof...(children)>>(std::array{children...});
  }
  template <typename... Children>
  VirtualNode* fallback(Children... children) {
    return allocator_.new_object<Reactive<Answer::failure, sizeof...(children)>>(std::array{children...});
  }
  template <typename Test>
  VirtualNode* when(Test /*test*/) {
    return allocator_.new_object<Condition<Test>>();
  }
  template <Deed What, Vec3 Soldier::*Goal>
  VirtualNode* act() {
    return allocator_.new_object<Action<What, Goal>>();
  }

  std::pmr::polymorphic_allocator<> allocator_;
};

}  // namespace

VirtualNode* make_combat_tree(std::pmr::memory_resource& memory) { return Builder(memory).combat_tree(); }

}  // namespace throng::bench
