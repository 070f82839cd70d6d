#include "rules/asteroids.hpp"
#include "rules/firefight.hpp"
#include "rules/open_world.hpp"
#include "rules/respawns.hpp"
#include "rules/sentries.hpp"
#include "rules/stealth.hpp"
#include "rules/timed_events.hpp"
#include "scene/json.hpp"
#include "survival/survival.hpp"

namespace throng::samples {

RulesMaker read_rules(const JsonValue& settings) {
  enum class Game {
    unknown = -1,
    sentries,
    firefight,
    asteroids,
    survival,
    timed_events,
    stealth,
    open_world,
    respawns
  };
  Game game = Game::unknown;
  settings["name"].required().read_choice(game, {"sentries", "firefight", "asteroids", "survival",
                                                 "happenings", "stealth", "open_world", "respawns"});
  switch (game) {
    case Game::sentries:
      return sentries_rules(read_sentries(settings));
    case Game::firefight:
      return firefight_rules(read_firefight(settings));
    case Game::asteroids:
      return asteroids_rules(read_asteroids(settings));
    case Game::survival:
      return survival_rules(read_survival(settings));
    case Game::timed_events:
      return timed_event_rules(read_timed_events(settings));
    case Game::stealth:
      return stealth_rules(read_stealth(settings));
    case Game::open_world:
      return open_world_rules(read_open_world(settings));
    case Game::respawns:
      return respawns_rules(read_respawns(settings));
    default:
      settings.members();  // So that the fault reported is the name, and not the keys that go with it.
      return {};
  }
}

}  // namespace throng::samples
