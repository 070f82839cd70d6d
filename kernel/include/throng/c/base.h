// What the whole C API shares. It is C99, and mirrors the C++ API, whose headers give each field's range.
//
// A call that can fail returns a ThrongStatus and takes a ThrongError, which may be null. It checks its
// pointers, and on failure leaves its object and its outputs as they were (but see throng_world_step). A call
// that cannot fail answers a null object with zero.
//
// A struct that starts with `size` can grow. Fill one that you pass in with its _init function, and give
// that its sizeof; in one that a call fills, set `size` yourself. Fields beyond `size` are neither read
// nor written, and take their defaults. Other structs never change.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "throng/version.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint8_t ThrongStatus;
enum {
  THRONG_OK,
  THRONG_INVALID_ARGUMENT,  ///< A pointer is null, or a value is out of range.
  THRONG_STALE_HANDLE,      ///< The handle is null, or what it named has been removed.
  THRONG_CAPACITY,          ///< A capacity or limit was hit; the message names it.
  THRONG_OUT_OF_MEMORY,
  THRONG_IO,
  THRONG_BAD_DATA,     ///< A file's content is malformed.
  THRONG_UNSUPPORTED,  ///< Well formed, but not something that this build or machine can do.
  THRONG_OFF_GROUND,   ///< No walkable ground lies near the position.
  THRONG_MISMATCH      ///< The data belongs to another mesh, behavior or world.
};

/// Why a call failed. A call that succeeds does not touch it.
typedef struct ThrongError {
  ThrongStatus status;
  char message[767];
} ThrongError;

/// Metres. Y is up.
typedef struct ThrongVec3 {
  float x, y, z;
} ThrongVec3;

/// All zero is null, and a removed agent's handle goes stale. `index` is its place in every column.
typedef struct ThrongAgent {
  uint32_t index, generation;
} ThrongAgent;

/// Interned text: a hash that is the same in every process and file. Null or empty text gives 0.
typedef uint32_t ThrongName;
ThrongName throng_name(const char* text);

/// Such as "1.2.3".
const char* throng_version(void);

typedef struct ThrongWorld ThrongWorld;

/// Bytes that the library made: a save file, a navmesh or bytecode.
typedef struct ThrongBuffer ThrongBuffer;
const void* throng_buffer_data(const ThrongBuffer* buffer);
size_t throng_buffer_size(const ThrongBuffer* buffer);
void throng_buffer_destroy(ThrongBuffer* buffer);

/// Called only from the thread that calls the world, never from a task.
typedef struct ThrongAllocator {
  uint32_t size;
  void* user;
  /// Returns null on failure. `alignment` is a power of two.
  void* (*allocate)(void* user, size_t bytes, size_t alignment);
  void (*deallocate)(void* user, void* block, size_t bytes, size_t alignment);
} ThrongAllocator;
void throng_allocator_init(ThrongAllocator* allocator, size_t size);

typedef void (*ThrongTask)(void* context, uint32_t index);

typedef struct ThrongScheduler {
  uint32_t size;
  uint32_t worker_count;  ///< How many tasks can run at once; at least 1. Over 64 go unused.
  void* user;
  /// Calls task(context, i) once for each i below count, and returns when all have returned. Any order
  /// and any threads will do: tasks never wait for each other, and never call run.
  void (*run)(void* user, uint32_t count, ThrongTask task, void* context);
} ThrongScheduler;
void throng_scheduler_init(ThrongScheduler* scheduler, size_t size);

#ifdef __cplusplus
}
#endif
