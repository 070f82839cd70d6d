#pragma once

#include <cstdint>
#include <span>

#include "agents/event_queue.hpp"
#include "agents/phase_views.hpp"
#include "agents/tier_table.hpp"
#include "base/arena.hpp"
#include "base/random.hpp"
#include "congestion/congestion_map.hpp"
#include "core/clock.hpp"
#include "jobs/jobs.hpp"
#include "throng/world.hpp"

namespace throng {

class Navigator;
class Subsystem;

/// Keeps the random streams of different uses apart.
enum class Stream : std::uint8_t { crowd, navigation, senses, behavior };

/// What every phase of one world shares.
struct Core {
  Core(Arena& memory, const WorldDef& def, const AgentTable& table);

  Arena& arena;
  Jobs jobs;
  const AgentTable& agents;  ///< A phase writes them through its view.
  TierTable tiers;
  EventQueue events;
  CongestionMap congestion;  ///< The crowd writes it, in the avoid phase.
  Isa isa;

  Navigator* navigator = nullptr;
  Subsystem* perception = nullptr;
  Subsystem* minds = nullptr;
  /// What the step will return: a phase that had to put off some of its work says why.
  Status step_status;

  Clock& clock() { return clock_[0]; }
  const Clock& clock() const { return clock_[0]; }

  /// The same numbers for the agent's whole life: for traits.
  Random lifelong_random(Slot slot, Stream stream) const {
    return Random(clock().seed)
        .fork(std::uint64_t{agents.id[slot].generation} << 32 | slot << 4 |
              static_cast<std::uint32_t>(stream));
  }
  /// New numbers on each tick. Fork it to draw more than once in a tick.
  Random random(Slot slot, Stream stream) const { return lifelong_random(slot, stream).fork(clock().tick); }

  /// Adds to a counter of this step. Serial code passes worker 0.
  void count(Counter counter, std::uint32_t amount, std::uint32_t worker) {
    assert(worker < counters_.size());
    counters_[worker].values[static_cast<std::size_t>(counter)] += amount;
  }
  /// Sums the workers' counters and clears them.
  std::array<std::uint32_t, kCounterCount> take_counters();

  /// Calls body(SlotRange, worker) for each block of agents, in parallel.
  template <typename Body>
  void for_each_block(const char* name, const Body& body) {
    jobs.for_each(name, agents.block_count(),
                  [&](std::uint32_t block, std::uint32_t worker) { body(agents.block(block), worker); });
  }

 private:
  struct alignas(64) Counters {
    std::array<std::uint32_t, kCounterCount> values;
  };
  std::span<Clock> clock_;
  std::span<Counters> counters_;
};

/// Makes a world's navigator with Core::arena, or says why it cannot.
class NavigatorFactory {
 public:
  virtual Result<Navigator*> make(Core& core, NavigatorView writes) const = 0;

 protected:
  ~NavigatorFactory() = default;
};

struct NeighborList;

/// The way into a World for the library's own code.
struct WorldAccess {
  static Result<World> create(const WorldDef& def, const NavigatorFactory& factory);
  static Result<Container> open_save(std::span<const std::byte> bytes);
  static Core& core(World& world);
  static const Core& core(const World& world);
  /// Right after a step: fills `out` for one chunk of the agents in cell order, and returns how many it has.
  /// `labels` has an entry for each slot of the table's capacity.
  static std::uint32_t list_neighbors(const World& world, const std::int32_t* labels, std::uint32_t chunk,
                                      std::span<NeighborList, kBlockSize> out);
};

}  // namespace throng
