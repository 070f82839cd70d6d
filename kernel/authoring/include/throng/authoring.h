// The C API of throng::authoring: from XML to bytecode. See throng/compile.hpp.
#pragma once

#include "throng/kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The nodes, entries and constants that trees may use. It starts with the built-in nodes.
typedef struct ThrongCatalog ThrongCatalog;

ThrongStatus throng_catalog_create(ThrongCatalog** catalog, ThrongError* error);
void throng_catalog_destroy(ThrongCatalog* catalog);
ThrongStatus throng_catalog_add_leaf(ThrongCatalog* catalog, const ThrongLeafDef* def, ThrongError* error);
/// Fixes the type of an entry, which is otherwise inferred from how trees use it.
ThrongStatus throng_catalog_declare(ThrongCatalog* catalog, const char* entry, ThrongValueType type,
                                    ThrongError* error);
/// Names an integer for scripts and ports.
ThrongStatus throng_catalog_define(ThrongCatalog* catalog, const char* constant, int32_t value,
                                   ThrongError* error);

typedef struct ThrongCompileDef {
  uint32_t size;
  bool stub_unknown;             ///< Accepts unknown nodes; one with no child is a host action.
  const ThrongCatalog* catalog;  ///< Null: only the built-in nodes.
  const char* main_tree;         ///< Null takes the document's choice.
  /// Null, or told of each entry that is read but that nothing writes or declares.
  void (*warn)(void* user, const char* message);
  void* user;
} ThrongCompileDef;
void throng_compile_def_init(ThrongCompileDef* def, size_t size);

/// Compiles BehaviorTree.CPP XML that ends with a zero byte. `def` may be null.
ThrongStatus throng_behavior_compile(const char* xml, const ThrongCompileDef* def, ThrongBehavior** behavior,
                                     ThrongError* error);
/// Compiles an XML file, or loads a file of bytecode. `def` may be null.
ThrongStatus throng_behavior_load(const char* path, const ThrongCompileDef* def, ThrongBehavior** behavior,
                                  ThrongError* error);

#ifdef __cplusplus
}
#endif
