#include "world/subsystem.hpp"

namespace throng {
namespace {

class MindSystem final : public Subsystem, public Minds {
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

Result<Subsystem*> make_minds(Core& core, const MindsDef& /*def*/) { return core.arena.make<MindSystem>(); }

Minds& World::minds() { return *static_cast<MindSystem*>(WorldAccess::core(*this).minds); }
const Minds& World::minds() const { return *static_cast<const MindSystem*>(WorldAccess::core(*this).minds); }

}  // namespace throng
