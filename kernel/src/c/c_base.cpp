// Errors, names, buffers, and the host's allocator and scheduler.
#include <atomic>
#include <cstdio>
#include <exception>
#include <string_view>

#include "base/arena.hpp"
#include "base/heap_guard.hpp"
#include "c_boundary/objects.hpp"

namespace throng::c {

static_assert(same_values({StatusCode::ok, StatusCode::invalid_argument, StatusCode::stale_handle,
                           StatusCode::capacity, StatusCode::out_of_memory, StatusCode::io,
                           StatusCode::bad_data, StatusCode::unsupported, StatusCode::off_ground,
                           StatusCode::mismatch},
                          THRONG_MISMATCH));

constexpr StatusCode kInvalid = StatusCode::invalid_argument;

Status check_pointers(const char* function, const char* names, std::initializer_list<const void*> pointers) {
  const auto* null = std::find(pointers.begin(), pointers.end(), nullptr);
  if (null == pointers.end()) return {};
  std::string_view name = names;
  for (const auto* before = pointers.begin(); before != null; ++before)
    name.remove_prefix(name.find(' ') + 1);
  name = name.substr(0, name.find(','));
  return Status::error(kInvalid, "%s: %.*s is null", function, static_cast<int>(name.size()), name.data());
}

Status check_array(const char* name, const void* data, std::size_t count) {
  return data != nullptr || count == 0 ? Status() : Status::error(kInvalid, "%s is null", name);
}

Status check_choice(const char* name, unsigned value, unsigned last) {
  return value <= last ? Status()
                       : Status::error(kInvalid, "%s is %u; it must be 0 to %u", name, value, last);
}

Status check_size(const char* name, std::uint32_t size, std::size_t known_size, bool splits_a_field) {
  if (size == 0 || size % sizeof size != 0) {
    return Status::error(kInvalid, "%s.size is %u; it must be the struct's sizeof", name, size);
  }
  if (splits_a_field) {
    return Status::error(kInvalid, "%s.size is %u, which ends inside a field; it must be the struct's sizeof",
                         name, size);
  }
  if (size > known_size) {
    return Status::error(
        StatusCode::unsupported,
        "%s.size is %u, and this library knows %u bytes: it is unset, or the header is newer", name, size,
        static_cast<unsigned>(known_size));
  }
  return {};
}

ThrongStatus report(const Status& status, ThrongError* error) {
  const auto code = static_cast<ThrongStatus>(status.code());
  if (!status.ok() && error != nullptr) {
    error->status = code;
    std::snprintf(error->message, sizeof error->message, "%s", status.message());
  }
  return code;
}

#ifdef __cpp_exceptions
ThrongStatus report_exception(ThrongError* error) {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return report(heap_exhausted(), error);
  } catch (const std::exception& thrown) {
    return report(Status::error(StatusCode::unsupported, "an exception was thrown: %s", thrown.what()),
                  error);
  } catch (...) {
    return report(Status::error(StatusCode::unsupported, "an exception was thrown"), error);
  }
}
#endif

Status HostAllocator::adopt(const ThrongAllocator* host) {
  Zeros defaults;
  THRONG_TRY(read_sized("ThrongAllocator", host, defaults, host_));
  if (host != nullptr && (host_.allocate == nullptr || host_.deallocate == nullptr)) {
    return Status::error(kInvalid, "a ThrongAllocator needs both allocate and deallocate");
  }
  return {};
}

void* HostAllocator::allocate(std::size_t size, std::size_t alignment) {
  if (host_.allocate == nullptr) return default_allocator().allocate(size, alignment);
  return host_.allocate(host_.user, size, alignment);
}

void HostAllocator::deallocate(void* block, std::size_t size, std::size_t alignment) {
  if (host_.deallocate == nullptr) return default_allocator().deallocate(block, size, alignment);
  host_.deallocate(host_.user, block, size, alignment);
}

Status HostScheduler::adopt(const ThrongScheduler* host) {
  Zeros defaults;
  THRONG_TRY(read_sized("ThrongScheduler", host, defaults, host_));
  if (host != nullptr && (host_.run == nullptr || host_.worker_count == 0)) {
    return Status::error(kInvalid, "a ThrongScheduler needs run, and a worker_count of at least 1");
  }
  return {};
}

/// What a leaf throws is carried round the host's scheduler, to the calling thread.
void HostScheduler::run(std::uint32_t count, Task task, void* context) {
#ifdef __cpp_exceptions
  struct Batch {
    Task task;
    void* context;
    std::atomic_flag failed;
    std::exception_ptr thrown;
  } batch{task, context, {}, {}};
  const ThrongTask run_one = [](void* opaque, std::uint32_t index) {
    Batch& shared = *static_cast<Batch*>(opaque);
    try {
      shared.task(shared.context, index);
    } catch (...) {
      if (!shared.failed.test_and_set()) shared.thrown = std::current_exception();
    }
  };
  host_.run(host_.user, count, run_one, &batch);
  if (batch.thrown) std::rethrow_exception(batch.thrown);
#else
  host_.run(host_.user, count, task, context);
#endif
}

}  // namespace throng::c

using namespace throng::c;

ThrongName throng_name(const char* text) { return text != nullptr ? throng::Name(text).hash : 0; }
const char* throng_version() { return THRONG_VERSION; }

const void* throng_buffer_data(const ThrongBuffer* buffer) {
  return buffer != nullptr ? buffer->bytes.data() : nullptr;
}
size_t throng_buffer_size(const ThrongBuffer* buffer) { return buffer != nullptr ? buffer->bytes.size() : 0; }
void throng_buffer_destroy(ThrongBuffer* buffer) { delete buffer; }

void throng_allocator_init(ThrongAllocator* allocator, size_t size) { init_sized<Zeros>(allocator, size); }
void throng_scheduler_init(ThrongScheduler* scheduler, size_t size) { init_sized<Zeros>(scheduler, size); }
