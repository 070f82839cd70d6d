#pragma once

#include <optional>

#include "viewer/renderer.hpp"
#include "viewer/session.hpp"
#include "viewer/view.hpp"

namespace throng::samples {

/// The box round a simulation's level and agents.
Bounds extent_of(const Simulation& simulation);

/// The scene in three dimensions. A layer is filled again only when what it shows has changed, so
/// moving the camera costs no more than drawing.
class SceneRenderer {
 public:
  SceneRenderer(const Session& session, View& view);

  /// Also keeps View::coloring up to date.
  void update();
  void draw(const Renderer& renderer) const;

 private:
  void fill_agents();
  void fill_props();
  void fill_marks();
  bool polygons_can_be_told_apart() const;

  const Session& session_;
  View& view_;
  Layer level_, navmesh_, agents_, props_, marks_;
  std::optional<Session::Versions> shown_;
  ColorBy colored_by_ = ColorBy::state;
};

}  // namespace throng::samples
