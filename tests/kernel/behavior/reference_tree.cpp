#include "tests/kernel/behavior/reference_tree.hpp"

#include <algorithm>
#include <utility>

#include "base/random.hpp"

namespace throng::test {
namespace {

using Answer = ReferenceNode::Result;

bool ended(Answer result) { return result == Answer::success || result == Answer::failure; }
Answer opposite(Answer result) {
  return !ended(result) ? result : result == Answer::success ? Answer::failure : Answer::success;
}

}  // namespace

Outcome Actor::act(std::int32_t leaf, bool starting, bool can_run) {
  log += (starting ? 's' : 't') + std::to_string(leaf);
  const std::uint32_t draw = Random(number).fork(++calls).below(10);
  return draw < 4 && can_run ? Outcome::running : draw < 7 ? Outcome::success : Outcome::failure;
}

ReferenceNode::ReferenceNode(const TreeNode& source, ReferenceAgent& agent) : source_(source), agent_(agent) {
  for (const TreeNode& child : source.children) children_.emplace_back(child, agent);
}

void ReferenceNode::list_running(std::vector<bool>& out) const {
  out.push_back(status_ == running);
  for (const ReferenceNode& child : children_) child.list_running(out);
}

bool ReferenceNode::holds(const char* attribute) const {
  const std::string* code = source_.find(attribute);
  return code != nullptr && agent_.entries[(*code)[0] - 'a'] < (*code)[4] - '0';
}

void ReferenceNode::perform(const char* attribute) {
  const std::string* code = source_.find(attribute);
  if (code == nullptr) return;
  agent_.entries[(*code)[0] - 'a'] = (agent_.entries[(*code)[6] - 'a'] * 7 + (*code)[14] - '0') & 3;
}

std::int32_t ReferenceNode::port(const char* name, std::int32_t fallback) const {
  const std::string* text = source_.find(name);
  if (text == nullptr) return fallback;
  return (*text)[0] == '{' ? agent_.entries[(*text)[1] - 'a'] : std::stoi(*text);
}

void ReferenceNode::reset_children() {
  for (ReferenceNode& child : children_) child.reset();
}

void ReferenceNode::reset() {
  if (status_ == running) {
    reset_children();
    if (source_.type == "Act") agent_.halt(port("id"));
    if (source_.type != "SequenceWithMemory") {
      index_ = 0;
      progressed_ = false;
    }
    count_ = 0;
    timing_ = false;
    perform("_onHalted");
  }
  status_ = idle;
}

Answer ReferenceNode::tick() {
  const bool stopped = source_.find("_while") != nullptr && !holds("_while");
  Answer result = idle;
  if (status_ == idle) {
    result = holds("_failureIf")           ? failure
             : holds("_successIf")         ? success
             : holds("_skipIf") || stopped ? skipped
                                           : idle;
  } else if (status_ == running && stopped) {
    reset();
    result = skipped;
  }
  if (result == idle) result = run();
  if (ended(result)) {
    perform(result == success ? "_onSuccess" : "_onFailure");
    perform("_post");
  }
  status_ = result == skipped ? idle : result;
  return result;
}

Answer ReferenceNode::finish(Answer result) {
  if (result != running) reset_children();
  return result;
}

Answer ReferenceNode::tick_child() { return finish(children_[0].tick()); }

Answer ReferenceNode::run() {
  const std::string& type = source_.type;
  if (children_.empty()) return leaf();
  if (type == "Sequence" || type == "AsyncSequence") return sequence(success, type[0] == 'A', false);
  if (type == "Fallback" || type == "AsyncFallback") return sequence(failure, type[0] == 'A', false);
  if (type == "SequenceWithMemory") return sequence(success, true, true);
  if (type == "ReactiveSequence") return reactive(success);
  if (type == "ReactiveFallback") return reactive(failure);
  if (type == "Parallel") return parallel();
  if (type == "ParallelAll") return parallel_all();
  if (type == "IfThenElse" || type == "WhileDoElse") return branch(type[0] == 'I');
  if (type == "Switch2") return switch_case();
  if (type == "Repeat") return loop(success, "num_cycles");
  if (type == "RetryUntilSuccessful") return loop(failure, "num_attempts");
  if (type == "Timeout" || type == "Delay" || type == "Cooldown") return timed();
  if (type == "Inverter") return opposite(tick_child());
  if (type == "KeepRunningUntilFailure") return tick_child() == failure ? failure : running;
  if (type == "RunOnce") {
    if (ended(kept_)) return port("then_skip") != 0 ? skipped : kept_;
    return kept_ = tick_child();
  }
  if (type == "Precondition") {
    if (children_[0].status_ == running || holds("if")) return tick_child();
    const std::string& otherwise = *source_.find("else");
    return otherwise == "SUCCESS"   ? success
           : otherwise == "FAILURE" ? failure
           : otherwise == "RUNNING" ? running
                                    : skipped;
  }
  const Answer result = tick_child();
  return !ended(result) ? result : type == "ForceSuccess" ? success : failure;
}

Answer ReferenceNode::sequence(Answer next, bool yields, bool remembers) {
  while (index_ < children_.size()) {
    const bool was_idle = children_[index_].status_ == idle;
    const Answer result = children_[index_].tick();
    if (result == running) return running;
    if (result == opposite(next)) {
      if (!remembers) {
        index_ = 0;
        progressed_ = false;
      }
      for (std::size_t child = index_; child < children_.size(); ++child) children_[child].reset();
      return result;
    }
    progressed_ |= result == next;
    if (++index_ < children_.size() && yields && was_idle && result == next) return running;
  }
  index_ = 0;
  return finish(std::exchange(progressed_, false) ? next : skipped);
}

Answer ReferenceNode::reactive(Answer next) {
  bool all_skipped = true;
  for (ReferenceNode& child : children_) {
    const Answer result = child.tick();
    all_skipped &= result == skipped;
    if (result == opposite(next)) return finish(result);
    if (result != running) continue;
    for (ReferenceNode& other : children_) {
      if (&other != &child) other.reset();
    }
    return running;
  }
  return finish(all_skipped ? skipped : next);
}

Answer ReferenceNode::parallel() {
  const auto size = static_cast<std::int32_t>(children_.size());
  const auto threshold = [&](std::int32_t given) {
    return given < 0 ? std::max(size + given + 1, 0) : given;
  };
  const auto count = [&](Answer result) {
    return std::count_if(children_.begin(), children_.end(),
                         [&](const auto& child) { return child.status_ == result; });
  };
  const std::int32_t given = port("success_count", -1);
  std::int32_t skips = 0;
  for (ReferenceNode& child : children_) {
    if (!ended(child.status_) && child.tick() == skipped) ++skips;
    if (count(success) + (given < 0 ? skips : 0) >= threshold(given)) return finish(success);
    if (count(failure) == threshold(port("failure_count", 1)) || size - count(failure) < threshold(given)) {
      return finish(failure);
    }
  }
  return skips == size ? skipped : running;
}

Answer ReferenceNode::parallel_all() {
  const auto size = static_cast<std::int32_t>(children_.size());
  std::int32_t seen[5] = {};
  for (ReferenceNode& child : children_) ++seen[ended(child.status_) ? child.status_ : child.tick()];
  if (seen[skipped] == size) return skipped;
  if (seen[running] != 0) return running;
  const std::int32_t given = port("max_failures", 1);
  return finish(seen[failure] >= (given < 0 ? std::max(size + given + 1, 0) : given) ? failure : success);
}

Answer ReferenceNode::branch(bool latches) {
  if (!latches || index_ == 0) {
    const Answer answer = children_[0].tick();
    if (answer == running) return running;
    if (answer == skipped || (answer == failure && children_.size() == 2)) {
      if (answer == failure) children_[1].reset();
      return finish(failure);
    }
    index_ = answer == success ? 1 : 2;
    if (children_.size() == 3) children_[3 - index_].reset();
  }
  const Answer result = children_[index_].tick();
  if (result != running) index_ = 0;
  return finish(result);
}

Answer ReferenceNode::switch_case() {
  const std::size_t chosen = port("variable") == port("case_1")   ? 0
                             : port("variable") == port("case_2") ? 1
                                                                  : 2;
  for (std::size_t other = 0; other < children_.size(); ++other) {
    if (other != chosen) children_[other].reset();
  }
  return finish(children_[chosen].tick());
}

Answer ReferenceNode::loop(Answer again, const char* limit_port) {
  std::int32_t limit = port(limit_port);
  while (count_ < limit || limit == -1) {
    const bool was_idle = children_[0].status_ == idle;
    const Answer result = tick_child();
    if (result == opposite(again) || result == skipped) count_ = 0;
    if (result != again) return result;
    ++count_;
    if (again == failure) limit = port(limit_port);
    if (was_idle && (count_ < limit || limit == -1)) return running;
  }
  count_ = 0;
  return finish(again);
}

Answer ReferenceNode::timed() {
  const bool is_due = agent_.milliseconds >= due_;
  const bool child_runs = children_[0].status_ == running;
  const std::int32_t wait = port(source_.type == "Delay" ? "delay_msec" : "msec");
  if (source_.type == "Cooldown") {
    const Answer result = is_due || child_runs ? tick_child() : failure;
    if (result == success) due_ = agent_.milliseconds + wait;
    return result;
  }
  if (source_.type == "Delay") {
    if (!std::exchange(timing_, true)) {
      due_ = agent_.milliseconds + wait;
      return running;
    }
    if (!is_due) return running;
  } else if (timing_ && is_due && child_runs) {
    timing_ = false;
    return finish(failure);
  } else if (!std::exchange(timing_, true) || is_due) {
    due_ = wait == 0 ? INT64_MAX : agent_.milliseconds + wait;
  }
  const Answer result = tick_child();
  if (ended(result)) timing_ = false;
  return result;
}

Answer ReferenceNode::leaf() {
  const std::string& type = source_.type;
  if (type == "Act" || type == "Sleep") {
    if (ended(status_)) return status_;
    if (status_ == idle) due_ = agent_.milliseconds + port("msec");
    if (type == "Sleep") return agent_.milliseconds >= due_ ? success : running;
  }
  if (type == "Act" || type == "Ask") {
    const Outcome outcome = agent_.act(port("id"), status_ != running, type == "Act");
    return outcome == Outcome::running ? running : outcome == Outcome::success ? success : failure;
  }
  if (type == "Script") perform("code");
  return type == "AlwaysFailure" || (type == "ScriptCondition" && !holds("code")) ? failure : success;
}

}  // namespace throng::test
