#include "viewer/renderer.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace throng::samples {
namespace {

constexpr const char* kVersion = "#version 330 core\n";

constexpr const char* kVertexInputs = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 disc;  // The radius and the heading.
uniform vec3 eye;
uniform mat3 to_view;
uniform vec4 lens;  // The scales of x and y, the nearest depth, and the focal length in pixels.
uniform float lift;
flat out vec4 tint;

// Sliding a point towards the eye changes only what hides it. There is no far plane.
vec4 project(vec3 seen, float nearer) {
  if (nearer > 0.0) seen *= max(0.998 - nearer / length(seen), 0.5);
  return vec4(seen.xy * lens.xy, seen.z - 2.0 * lens.z, seen.z);
}
)";

constexpr const char* kFlatVertex = R"(
void main() {
  tint = color;
  gl_Position = project(to_view * (position - eye), lift);
})";

constexpr const char* kFlatFragment = R"(
flat in vec4 tint;
out vec4 pixel;
void main() { pixel = tint; })";

constexpr const char* kBallVertex = R"(
uniform float opacity;
uniform float least_radius;  // Pixels.
flat out vec4 spot;  // Its direction, and the ball's radius in pixels.
void main() {
  vec3 seen = to_view * (position + vec3(0.0, disc.x, 0.0) - eye);
  float pixels = max(disc.x * lens.w / seen.z, least_radius);
  vec3 heading = vec3(disc.y, 0.0, disc.z);
  if (heading != vec3(0.0)) heading = to_view * normalize(normalize(heading) + vec3(0.0, 0.9, 0.0));
  tint = vec4(color.rgb, color.a * opacity);
  spot = vec4(heading, pixels);
  gl_PointSize = 2.0 * pixels + 1.0;
  gl_Position = project(seen, disc.x + 0.3);
})";

constexpr const char* kBallFragment = R"(
flat in vec4 tint;
flat in vec4 spot;
out vec4 pixel;
void main() {
  vec2 at = (gl_PointCoord * 2.0 - 1.0) * vec2(1.0, -1.0) * (1.0 + 0.5 / spot.w);
  float cover = clamp((1.0 - length(at)) * spot.w + 0.5, 0.0, 1.0);
  if (cover < 0.1) discard;
  vec3 normal = vec3(at, -sqrt(max(1.0 - dot(at, at), 0.0)));
  float detail = smoothstep(1.5, 4.0, spot.w);
  float light = mix(1.0, 0.55 + 0.6 * max(dot(normal, vec3(-0.35, 0.55, -0.75)), 0.0), detail);
  float face = 0.7 * detail * smoothstep(0.88, 0.93, dot(normal, spot.xyz));
  pixel = vec4(mix(tint.rgb * light, vec3(1.0), face), tint.a * cover);
})";

Result<GLuint> link(const char* vertex, const char* fragment) {
  const GLuint program = glCreateProgram();
  const auto attach = [&](GLenum kind, std::array<const char*, 3> sources) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, sources.size(), sources.data(), nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  };
  attach(GL_VERTEX_SHADER, {kVersion, kVertexInputs, vertex});
  attach(GL_FRAGMENT_SHADER, {kVersion, "", fragment});
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 600> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  return Status::error(StatusCode::unsupported, "OpenGL refused the viewer's shaders: %s", log.data());
}

}  // namespace

Layer::Layer() {
  const auto describe = [](GLuint location, GLint size, GLenum type, GLuint offset) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const auto* start = reinterpret_cast<const void*>(std::uintptr_t{offset});
    glVertexAttribPointer(location, size, type, type == GL_UNSIGNED_BYTE, sizeof(Vertex), start);
  };
  for (Buffer* shapes : {&triangles_, &lines_, &discs_}) {
    glGenVertexArrays(1, &shapes->array);
    glGenBuffers(1, &shapes->buffer);
    glBindVertexArray(shapes->array);
    glBindBuffer(GL_ARRAY_BUFFER, shapes->buffer);
    describe(0, 3, GL_FLOAT, offsetof(Vertex, position));
    describe(1, 4, GL_UNSIGNED_BYTE, offsetof(Vertex, color));
    describe(2, 3, GL_FLOAT, offsetof(Vertex, radius));
  }
}

Layer::~Layer() {
  for (Buffer* shapes : {&triangles_, &lines_, &discs_}) {
    glDeleteVertexArrays(1, &shapes->array);
    glDeleteBuffers(1, &shapes->buffer);
  }
}

void Layer::line(Vec3 a, Vec3 b, Color color) {
  if (discs_.waiting.empty() || discs_.waiting.back().position != a) {
    lines_.waiting.insert(lines_.waiting.end(), {{a, color}, {b, color}});
    return;
  }
  discs_.waiting.back().heading_x = b.x - a.x;
  discs_.waiting.back().heading_z = b.z - a.z;
}

void Layer::triangle(Vec3 a, Vec3 b, Vec3 c, Color color) {
  triangles_.waiting.insert(triangles_.waiting.end(), {{a, color}, {b, color}, {c, color}});
}

void Layer::disc(Vec3 center, float radius, Color color) {
  discs_.waiting.push_back({center, color, radius});
}

void Layer::upload() {
  for (Buffer* shapes : {&triangles_, &lines_, &discs_}) {
    shapes->uploaded = static_cast<int>(shapes->waiting.size());
    glBindBuffer(GL_ARRAY_BUFFER, shapes->buffer);
    glBufferData(GL_ARRAY_BUFFER, shapes->waiting.size() * sizeof(Vertex), shapes->waiting.data(),
                 GL_DYNAMIC_DRAW);
    shapes->waiting.clear();
  }
}

void Layer::Buffer::draw(unsigned primitive) const {
  if (uploaded == 0) return;
  glBindVertexArray(array);
  glDrawArrays(primitive, 0, uploaded);
}

Result<Renderer> Renderer::create() {
  const auto flat = link(kFlatVertex, kFlatFragment), ball = link(kBallVertex, kBallFragment);
  THRONG_TRY(flat);
  THRONG_TRY(ball);
  Renderer renderer;
  renderer.flat_ = *flat;
  renderer.ball_ = *ball;
  return renderer;
}

void Renderer::begin(const Camera& camera, float window_height, float density) {
  constexpr float kNearestShare = 0.02F;
  density_ = density;
  const Area& area = camera.area;
  const auto device = [&](float units) { return static_cast<GLint>(units * density); };
  glViewport(device(area.left), device(window_height - area.top - area.height), device(area.width),
             device(area.height));
  glDepthMask(GL_TRUE);
  glClearColor(0.17F, 0.19F, 0.24F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glEnable(GL_LINE_SMOOTH);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);

  const Vec3 eye = camera.eye(), x = camera.right(), y = camera.up(), z = camera.forward();
  const std::array rows{x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z};
  const float focal = camera.focal_length();
  for (const GLuint program : {flat_, ball_}) {
    glUseProgram(program);
    glUniform3f(glGetUniformLocation(program, "eye"), eye.x, eye.y, eye.z);
    glUniformMatrix3fv(glGetUniformLocation(program, "to_view"), 1, GL_TRUE, rows.data());
    glUniform4f(glGetUniformLocation(program, "lens"), 2 * focal / area.width, 2 * focal / area.height,
                camera.distance() * kNearestShare, focal * density);
  }
}

void Renderer::draw(const Layer& layer, Depth depth) const {
  constexpr float kDecalLift = 0.15F;
  glDepthFunc(depth == Depth::on_top ? GL_ALWAYS : depth == Depth::hidden ? GL_GREATER : GL_LEQUAL);
  glDepthMask(depth == Depth::solid);
  glLineWidth(density_ * (depth == Depth::on_top ? 2.0F : 1.0F));
  glUseProgram(flat_);
  glUniform1f(glGetUniformLocation(flat_, "lift"), depth == Depth::decal ? kDecalLift : 0);
  layer.triangles_.draw(GL_TRIANGLES);
  layer.lines_.draw(GL_LINES);
  glUseProgram(ball_);
  // From afar, a few agents are drawn large enough to find, and a multitude small enough to tell apart.
  const float least_radius = 60 / std::sqrt(static_cast<float>(layer.discs_.uploaded + 1));
  glUniform1f(glGetUniformLocation(ball_, "least_radius"), density_ * std::clamp(least_radius, 0.8F, 3.5F));
  glUniform1f(glGetUniformLocation(ball_, "opacity"), depth == Depth::hidden ? 0.3F : 1.0F);
  layer.discs_.draw(GL_POINTS);
}

}  // namespace throng::samples
