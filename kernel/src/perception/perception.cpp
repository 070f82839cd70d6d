#include "world/subsystem.hpp"

namespace throng {
namespace {

class Perception final : public Subsystem, public Senses {
 public:
  Status check(const AgentDef& /*def*/) const override { return {}; }
  void add(Slot /*slot*/, const AgentDef& /*def*/) override {}
  void remove(Slot /*slot*/) override {}
  void step() override {}
  void save(Writer& /*writer*/) const override {}
  Status load(const Container& /*file*/, LoadReport& /*report*/) override { return {}; }
  std::uint64_t fingerprint() const override { return 0; }
};

}  // namespace

Result<Subsystem*> make_perception(Core& core, const SensesDef& /*def*/) {
  return core.arena.make<Perception>();
}

Senses& World::senses() { return *static_cast<Perception*>(WorldAccess::core(*this).perception); }
const Senses& World::senses() const {
  return *static_cast<const Perception*>(WorldAccess::core(*this).perception);
}

}  // namespace throng
