// A game that keeps its world busy: it moves a player, replaces agents, and casts the rays of sight itself.
#pragma once

#include <string>

#include "scene/rules.hpp"

namespace throng::samples {

struct RespawnsDef {
  std::string profile;  ///< Of those who are replaced.
  float share = 0.01F;  ///< Of them, each second.
};

RespawnsDef read_respawns(const JsonValue& settings);
RulesMaker respawns_rules(const RespawnsDef& def);

}  // namespace throng::samples
