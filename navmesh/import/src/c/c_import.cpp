#include "api/nav_objects.hpp"
#include "throng/import.h"
#include "throng/import.hpp"

using namespace throng::c;

ThrongStatus throng_navmesh_import(const char* path, const ThrongBakeDef* def, ThrongNavMesh** mesh,
                                   ThrongError* error) {
  return guarded(error, THRONG_NEEDS(path, mesh), [&] {
    BakeDraft draft;
    THRONG_TRY(draft.read(def));
    return give_boxed(throng::load_level(path, draft.def), mesh);
  });
}
