#pragma once

#include <optional>

#include "bytecode/program.hpp"
#include "throng/compile.hpp"

namespace throng {

enum class Provider : std::uint8_t {
  btcpp,      ///< Editors know it already.
  throng,     ///< Our own controls, decorators and state machines.
  game_leaf,  ///< A built-in leaf, which the game may hide.
  game,
};

struct NodeType {
  NodeModel model;
  Op op = Op::leaf;
  Provider provider = Provider::game;
  LeafKind leaf_kind = LeafKind::action;
};

struct CatalogAccess {
  static const NodeType* find(const NodeCatalog& catalog, std::string_view id) {
    const auto found = catalog.nodes_.find(id);
    return found != catalog.nodes_.end() ? found->second.get() : nullptr;
  }
  static std::optional<ValueType> declared(const NodeCatalog& catalog, std::string_view entry) {
    const auto found = catalog.entries_.find(entry);
    return found != catalog.entries_.end() ? std::optional(found->second) : std::nullopt;
  }
  static const auto& entries(const NodeCatalog& catalog) { return catalog.entries_; }
  static std::optional<std::int32_t> constant(const NodeCatalog& catalog, std::string_view name) {
    const auto found = catalog.constants_.find(name);
    return found != catalog.constants_.end() ? std::optional(found->second) : std::nullopt;
  }
};

/// Why a BehaviorTree.CPP node is not supported, and what to use instead; null for any other name.
const char* reason_to_refuse(std::string_view id);

}  // namespace throng
