// The C API of throng::import. See throng/import.hpp.
#pragma once

#include "throng/navmesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Bakes an .obj, .gltf, .glb or .map file, or loads a .navmesh or .bin file. `def` may be null.
ThrongStatus throng_navmesh_import(const char* path, const ThrongBakeDef* def, ThrongNavMesh** mesh,
                                   ThrongError* error);

#ifdef __cplusplus
}
#endif
