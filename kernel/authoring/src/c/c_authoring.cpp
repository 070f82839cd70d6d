// Catalogs and the compiler.
#include "c_boundary/objects.hpp"
#include "throng/authoring.h"
#include "throng/compile.hpp"

struct ThrongCatalog {
  throng::NodeCatalog catalog;
};

using namespace throng;
using namespace throng::c;

namespace {

/// Calls compile(catalog, options) as `given` asks.
template <typename Compile>
Status compile_as(const ThrongCompileDef* given, ThrongBehavior** out, Compile compile) {
  Zeros defaults;
  ThrongCompileDef def;
  THRONG_TRY(read_sized("ThrongCompileDef", given, defaults, def));
  CompileOptions options{.main_tree = def.main_tree != nullptr ? def.main_tree : "",
                         .stub_unknown = def.stub_unknown};
  if (def.warn != nullptr)
    options.warn = [&](const std::string& message) { def.warn(def.user, message.c_str()); };
  if (def.catalog == nullptr) return give_boxed(compile(NodeCatalog(), options), out);
  return give_boxed(compile(def.catalog->catalog, options), out);
}

}  // namespace

ThrongStatus throng_catalog_create(ThrongCatalog** catalog, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(catalog), [&] { return give_boxed(Result(NodeCatalog()), catalog); });
}

void throng_catalog_destroy(ThrongCatalog* catalog) { delete catalog; }

ThrongStatus throng_catalog_add_leaf(ThrongCatalog* catalog, const ThrongLeafDef* def, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(catalog, def), [&] {
    LeafDraft draft;
    THRONG_TRY(draft.read(def));
    return catalog->catalog.add(draft.def);
  });
}

ThrongStatus throng_catalog_declare(ThrongCatalog* catalog, const char* entry, ThrongValueType type,
                                    ThrongError* error) {
  return guarded(error, THRONG_NEEDS(catalog, entry), [&] {
    THRONG_TRY(check_choice("type", type, THRONG_TYPE_NAME));
    return catalog->catalog.declare(entry, ValueType{type});
  });
}

ThrongStatus throng_catalog_define(ThrongCatalog* catalog, const char* constant, int32_t value,
                                   ThrongError* error) {
  return guarded(error, THRONG_NEEDS(catalog, constant),
                 [&] { return catalog->catalog.define(constant, value); });
}

void throng_compile_def_init(ThrongCompileDef* def, size_t size) { init_sized<Zeros>(def, size); }

ThrongStatus throng_behavior_compile(const char* xml, const ThrongCompileDef* def, ThrongBehavior** behavior,
                                     ThrongError* error) {
  const auto from_text = [xml](const NodeCatalog& catalog, const CompileOptions& options) {
    return compile_xml(xml, catalog, options);
  };
  return guarded(error, THRONG_NEEDS(xml, behavior), [&] { return compile_as(def, behavior, from_text); });
}

ThrongStatus throng_behavior_load(const char* path, const ThrongCompileDef* def, ThrongBehavior** behavior,
                                  ThrongError* error) {
  const auto from_file = [path](const NodeCatalog& catalog, const CompileOptions& options) {
    return load_behavior(path, catalog, options);
  };
  return guarded(error, THRONG_NEEDS(path, behavior), [&] { return compile_as(def, behavior, from_file); });
}
