// Short ways to write a behavior and to watch it run.
#pragma once

#include <sstream>
#include <string>

#include "tests/support/checks.hpp"
#include "throng/rehearsal.hpp"

namespace throng::test {

/// A file whose main tree is `body`, starting on line 1.
inline std::string tree_file(const std::string& body, const std::string& more = "") {
  return R"(<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">)" + body +
         "</BehaviorTree>" + more + "</root>";
}

inline std::string subtree(const std::string& id, const std::string& body) {
  return "<BehaviorTree ID=\"" + id + "\">" + body + "</BehaviorTree>";
}

inline Result<Behavior> compile_tree(const std::string& body, const NodeCatalog& catalog = {}) {
  return compile_xml(tree_file(body), catalog);
}

/// `leaves` is such as "A=RS B=F".
inline Rehearsal rehearse_file(const std::string& xml, const std::string& leaves = "",
                               const NodeCatalog& catalog = {}) {
  RehearsalDef def;
  std::istringstream words(leaves);
  for (std::string word; words >> word;) {
    def.scripted.push_back({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
  }
  return must(Rehearsal::create(must(parse_trees(xml)), catalog, def));
}

inline Rehearsal rehearse(const std::string& body, const std::string& leaves = "",
                          const NodeCatalog& catalog = {}) {
  return rehearse_file(tree_file(body), leaves, catalog);
}

/// Such as "Ar R|Ah Bs S": for each tick its scripted leaves' outcomes (h is halted), then the root's.
inline std::string play(Rehearsal& rehearsal, int ticks) {
  std::string story;
  for (int tick = 0; tick < ticks; ++tick) {
    const std::vector<RehearsalRow> rows = rehearsal.tick();
    if (tick != 0) story += '|';
    for (const RehearsalRow& row : rows) {
      if (row.scripted && row.outcome != Outcome::skipped)
        story += std::string(row.name) + "rsfkh"[int(row.outcome)] + ' ';
    }
    story += "RSFK"[int(rows.back().outcome)];
  }
  return story;
}

inline Value entry(Rehearsal& rehearsal, Name name) {
  return must(rehearsal.minds().get(rehearsal.agent(), name));
}
inline float number(Rehearsal& rehearsal, Name name) { return entry(rehearsal, name).as<float>(); }
inline void put(Rehearsal& rehearsal, Name name, const Value& value) {
  ASSERT_OK(rehearsal.minds().set(rehearsal.agent(), name, value));
}

/// The last step's behavior events, such as "action_halted Walk, action_started Run".
inline std::string events_of(const World& world) {
  std::string story;
  for (const Event& event : world.events()) {
    if (event.kind < EventKind::state_entered) continue;
    story += (story.empty() ? "" : ", ") +
             (name_of(event.kind) + (' ' + std::string(world.minds().text_of(event.name))));
  }
  return story;
}

}  // namespace throng::test
