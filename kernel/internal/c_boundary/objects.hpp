// The opaque types of the kernel's C API, and the conversions that the other libraries' C APIs share.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "c_boundary/sized.hpp"
#include "throng/kernel.h"
#include "throng/world.hpp"

namespace throng::c {

class HostAllocator final : public Allocator {
 public:
  /// Null takes the default allocator.
  Status adopt(const ThrongAllocator* host);
  void* allocate(std::size_t size, std::size_t alignment) override;
  void deallocate(void* block, std::size_t size, std::size_t alignment) override;

 private:
  ThrongAllocator host_{};
};

class HostScheduler final : public Scheduler {
 public:
  Status adopt(const ThrongScheduler* host);
  /// Null if the host gave none.
  Scheduler* get() { return host_.run != nullptr ? this : nullptr; }
  std::uint32_t worker_count() const override { return host_.worker_count; }
  void run(std::uint32_t count, Task task, void* context) override;

 private:
  ThrongScheduler host_{};
};

class HostSight final : public SightTester {
 public:
  void test(std::span<const SightRay> rays, std::span<std::uint8_t> clear) override;

  ThrongSightTest function = nullptr;
  void* user = nullptr;
};

/// What a C leaf's calls need. It is the context of its LeafDef.
struct HostLeaf {
  ThrongLeafFunction tick = nullptr;
  ThrongLeafFunction halt = nullptr;
  void* user = nullptr;
  std::uint32_t state_size = 0;
  std::uint32_t port_count = 0;
  std::array<ValueType, kMaxPorts> port_types{};
  HostLeaf* next = nullptr;
};

void pair_fields(Copier& copy, ThrongBody& fields, Body& body);

}  // namespace throng::c

/// It lives in the host's allocator, as do its leaves.
struct ThrongWorld {
  throng::c::HostAllocator allocator;
  throng::c::HostScheduler scheduler;
  throng::c::HostSight sight;
  throng::c::HostLeaf* leaves = nullptr;
  std::optional<throng::World> made;  ///< Last, because it points to the others.
};

struct ThrongBehavior {
  throng::Behavior behavior;
};

struct ThrongBuffer {
  std::vector<std::byte> bytes;
};

namespace throng::c {

// NOLINTBEGIN(bugprone-unchecked-optional-access): callers never get a ThrongWorld without its world.
inline World& native(ThrongWorld* world) { return *world->made; }
inline const World& native(const ThrongWorld* world) { return *world->made; }
// NOLINTEND(bugprone-unchecked-optional-access)

using MakeWorld = Result<World> (*)(const WorldDef& def, const void* context);
Status create_world(const ThrongWorldDef* given, MakeWorld make, const void* context, ThrongWorld** out);

void pair_fields(Copier& copy, ThrongMoveOptions& fields, MoveOptions& options);
void pair_fields(Copier& copy, ThrongAgentQuery& fields, AgentQuery& query);

/// Copies the values of `count` slots, which must exist.
Status read_column(const AgentColumns& columns, ThrongColumn column, std::uint32_t first, std::uint32_t count,
                   void* out, std::size_t stride);

Result<Value> from_c(const ThrongValue& value);
ThrongValue to_c(const Value& value);

/// A ThrongLeafDef in C++, without its functions. `def` points into `ports`.
struct LeafDraft {
  Status read(const ThrongLeafDef* given);

  ThrongLeafDef fields{};
  std::array<PortDef, kMaxPorts> ports;
  LeafDef def;
};

}  // namespace throng::c
