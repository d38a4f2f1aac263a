#include "app/renderer.h"

#include <cmath>
#include <utility>

#include "app/gl.h"
#include "io/embedded.h"
#include "lowdim/format.h"
#include "views/colours.h"

namespace lowdim {

std::span<const EmbeddedFile> embedded_shaders();

namespace app {
namespace {

constexpr int kRampSize = 256;
constexpr float kEllipseSpacing = 13;  // in points

unsigned link_program(std::string_view version, std::string_view fragment_file) {
  const unsigned program = glCreateProgram();
  for (const auto& [stage, file] :
       {std::pair<GLenum, std::string_view>(GL_VERTEX_SHADER, "quad.vert"),
        {GL_FRAGMENT_SHADER, fragment_file}}) {
    const std::string source = formatted("{}\nprecision highp float;\n{}", version,
                                         as_text(find_embedded(embedded_shaders(), file)));
    const char* text = source.c_str();
    const unsigned shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  int linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == 0) {
    char log[512] = "";
    glGetProgramInfoLog(program, sizeof log, nullptr, log);
    throw Error("the graphics driver refused '{}': {}", fragment_file, log);
  }
  return program;
}

unsigned upload(const Image& image) {
  unsigned texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_R32F, image.width, image.height, image.channels, 0,
               GL_RED, GL_FLOAT, image.values.data());
  return texture;
}

// From −1 to 1.
Image slope() {
  Image image(kRampSize, 1);
  for (int i = 0; i < kRampSize; ++i) image.values[i] = 2.0F * i / (kRampSize - 1) - 1;
  return image;
}

}  // namespace

Renderer::Renderer(std::string_view glsl_version)
    : picture_program_(link_program(glsl_version, "picture.frag")),
      ellipse_program_(link_program(glsl_version, "ellipses.frag")),
      signed_ramp_(upload(signed_colours(slope(), 1))),
      heat_ramp_(upload(heat_colours(slope(), -1, 1))) {
  glGenVertexArrays(1, &vertex_array_);
}

Renderer::~Renderer() {
  for (const auto& [id, texture] : textures_) glDeleteTextures(1, &texture.name);
  for (const unsigned ramp : {signed_ramp_, heat_ramp_}) glDeleteTextures(1, &ramp);
  for (const unsigned program : {picture_program_, ellipse_program_}) glDeleteProgram(program);
  glDeleteVertexArrays(1, &vertex_array_);
}

void Renderer::begin_frame() {
  quads_.clear();
  for (auto entry = textures_.begin(); entry != textures_.end();) {
    if (std::exchange(entry->second.used, false)) {
      ++entry;
    } else {
      glDeleteTextures(1, &entry->second.name);
      entry = textures_.erase(entry);
    }
  }
}

void Renderer::draw(const Picture& picture, const Paint& paint, const ImRect& area,
                    const ImRect& texels) {
  if (!ImGui::IsRectVisible(area.Min, area.Max)) return;
  Texture& texture = textures_[picture.id];
  if (texture.name == 0) texture.name = upload(picture.image);
  texture.used = true;
  add({this, texture.name, paint, area, texels});
}

void Renderer::draw(const Picture& picture, const Paint& paint, const ImRect& area) {
  draw(picture, paint, area, ImRect(0, 0, picture.image.width, picture.image.height));
}

void Renderer::draw_ramp(Paint::Kind kind, const ImRect& area) {
  add({this,
       kind == Paint::Kind::kSigned ? signed_ramp_ : heat_ramp_,
       {},
       area,
       ImRect(0, 0, kRampSize, 1)});
}

void Renderer::add(const Quad& quad) {
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddCallback(
      [](const ImDrawList* /*list*/, const ImDrawCmd* command) {
        const auto* added = static_cast<const Quad*>(command->UserCallbackData);
        added->renderer->render(*added, command->ClipRect);
      },
      &quads_.emplace_back(quad));
  list->AddCallback(ImDrawCallback_ResetRenderState, nullptr);  // NOLINT(performance-no-int-to-ptr)
}

void Renderer::render(const Quad& quad, const ImVec4& clip) const {
  using enum Paint::Kind;
  const ImVec2 density = ImGui::GetDrawData()->FramebufferScale;
  const ImVec2 screen = ImGui::GetDrawData()->DisplaySize;
  const auto pixels = [](float value) { return static_cast<int>(std::lround(value)); };
  glScissor(pixels(clip.x * density.x), pixels((screen.y - clip.w) * density.y),
            std::max(0, pixels((clip.z - clip.x) * density.x)),
            std::max(0, pixels((clip.w - clip.y) * density.y)));

  const Paint& paint = quad.paint;
  const unsigned program = paint.kind == kEllipses ? ellipse_program_ : picture_program_;
  const auto uniform = [&](const char* name) { return glGetUniformLocation(program, name); };
  glUseProgram(program);
  const ImVec2 first = quad.area.Min / screen * 2;
  const ImVec2 last = quad.area.Max / screen * 2;
  glUniform4f(uniform("corners"), first.x - 1, 1 - first.y, last.x - 1, 1 - last.y);
  glUniform4f(uniform("source"), quad.texels.Min.x, quad.texels.Min.y, quad.texels.Max.x,
              quad.texels.Max.y);
  glUniform2f(uniform("range"), paint.low, paint.high);
  glUniform1f(uniform("footprint"), quad.texels.GetWidth() / (quad.area.GetWidth() * density.x));
  glUniform1f(uniform("spacing"), kEllipseSpacing * density.x);
  glUniform1i(uniform("use_ramp"), paint.kind != kPlain);
  glUniform1i(uniform("logarithmic"), paint.kind == kLogHeat);
  glUniform1i(uniform("ramp"), 1);

  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D_ARRAY, paint.kind == kSigned ? signed_ramp_ : heat_ramp_);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D_ARRAY, quad.texture);
  glBindVertexArray(vertex_array_);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace app
}  // namespace lowdim
