#include "app/window.h"

#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>

#include <algorithm>
#include <utility>

#include "app/gl.h"
#include "lowdim/error.h"

namespace lowdim::app {
namespace {

#ifdef __EMSCRIPTEN__
constexpr char kGlslVersion[] = "#version 300 es";
constexpr int kProfile = SDL_GL_CONTEXT_PROFILE_ES;
constexpr int kMinorVersion = 0;
#else
constexpr char kGlslVersion[] = "#version 330 core";
constexpr int kProfile = SDL_GL_CONTEXT_PROFILE_CORE;
constexpr int kMinorVersion = 3;
#endif

// A pinch of this factor is one step of zoom.
constexpr float kPinchStep = 1.3F;

}  // namespace

Window::Window(App& app, int width, int height, float scale, Uint32 flags)
    : app_(app), scale_(scale) {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, kProfile);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, kMinorVersion);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  window_ = SDL_CreateWindow("lowdim", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                             static_cast<int>(width * scale), static_cast<int>(height * scale),
                             SDL_WINDOW_OPENGL | SDL_WINDOW_ALLOW_HIGHDPI | flags);
  if (window_) context_ = SDL_GL_CreateContext(window_);
  if (!context_) throw Error("no window with OpenGL 3 could be opened: {}", SDL_GetError());

  ImGui::CreateContext();
  ui_.fonts = load_fonts();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
  GImGui->ConfigNavWindowingKeyNext = GImGui->ConfigNavWindowingKeyPrev = 0;
  ImGui_ImplSDL2_InitForOpenGL(window_, context_);
  ImGui_ImplOpenGL3_Init(kGlslVersion);
  renderer_ = std::make_unique<Renderer>(kGlslVersion);
}

Window::~Window() {
  renderer_.reset();
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
  SDL_GL_DeleteContext(context_);
  SDL_DestroyWindow(window_);
}

void Window::renew_graphics() {
  renderer_.reset();
  ImGui_ImplOpenGL3_DestroyDeviceObjects();
  renderer_ = std::make_unique<Renderer>(kGlslVersion);
}

void Window::take(const SDL_Event& event) {
  frames_owed_ = 2;
  if (event.type == SDL_MOUSEWHEEL && (SDL_GetModState() & KMOD_CTRL) != 0) {
    pinch(std::pow(kPinchStep + 0.01F, event.wheel.preciseY));
  } else {
    ImGui_ImplSDL2_ProcessEvent(&event);
  }
}

void Window::touch(float x, float y, bool down) {
  frames_owed_ = 2;
  ImGuiIO& io = ImGui::GetIO();
  io.AddMouseSourceEvent(ImGuiMouseSource_TouchScreen);
  io.AddMousePosEvent(x, y);
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, down);
}

Region::Grab Window::grab_at(float x, float y) const {
  for (const Region& region : ui_.regions) {
    if (region.area.Contains(ImVec2(x, y))) return region.grab;
  }
  return Region::Grab::kNone;
}

float Window::take_pinch() {
  return std::max(pinch_, 1 / pinch_) >= kPinchStep ? std::exchange(pinch_, 1.0F) : 1;
}

// ImGui's backend works in SDL's units, which on X11 and Windows are pixels and not points.
void Window::begin_frame() {
  ImVector<ImGuiInputEvent>& events = GImGui->InputEventsQueue;
  const int from_sdl = events.Size;
  ImGui_ImplSDL2_NewFrame();
  // It adds SDL's global position, which on X11 is stale after the pointer is moved by a program.
  const auto is_global = [](const ImGuiInputEvent& event) {
    return event.Type == ImGuiInputEventType_MousePos && event.MousePos.PosX != -FLT_MAX;
  };
  events.shrink(static_cast<int>(
      std::remove_if(events.begin() + from_sdl, events.end(), is_global) - events.begin()));
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize /= scale_;
  io.DisplayFramebufferScale *= scale_;
  for (ImGuiInputEvent& event : events) {
    if (event.Type != ImGuiInputEventType_MousePos || event.EventId < scaled_events_) continue;
    event.MousePos.PosX /= scale_;
    event.MousePos.PosY /= scale_;
  }
  scaled_events_ = GImGui->InputEventsNextEventId;

  set_density(ui_, std::max(1.0F, io.DisplayFramebufferScale.x));
  set_theme(ui_, app_.dark());
  ui_.regions.clear();
  ui_.focused.clear();
  ui_.next_frame = HUGE_VAL;
  renderer_->begin_frame();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

double Window::frame() {
  begin_frame();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const bool embedded = app_.surroundings.embedded;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(screen);
  ImGui::Begin("page", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   (embedded ? ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse
                             : ImGuiWindowFlags_AlwaysVerticalScrollbar));
  if (embedded || scroll_ != 0) {
    ImGui::SetScrollY(embedded ? 0 : ImGui::GetScrollY() + std::exchange(scroll_, 0.0F));
    if (!embedded) frames_owed_ = 2;
  }
  // An embedded figure's height follows from its pictures, so theirs cannot follow from it.
  Scene scene{app_,
              ui_,
              *renderer_,
              app_.session().shown(),
              app_.settings(),
              embedded ? 440 : std::max(260.0F, screen.y * 0.52F),
              take_pinch()};
  draw_app(scene, advanced_);
  const float height =
      GImGui->CurrentWindow->DC.CursorMaxPos.y - GImGui->CurrentWindow->DC.CursorStartPos.y;
  if (std::exchange(content_height_, height) != height) frames_owed_ = 2;
  ImGui::End();
  ImGui::Render();
  const ImVec4 paper = ImColor(ui_.colours.page);
  glClearColor(paper.x, paper.y, paper.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  SDL_GL_SwapWindow(window_);
  ++frames_;

  app_.point_at(scene.pointed);
  if (!scene.action.empty()) app_.act(scene.action);
  app_.update();
  if (app_.session().waits_for_time()) ui_.wake_in(0.03);
  const bool input_goes_on = !GImGui->InputEventsQueue.empty() || GImGui->NavMoveSubmitted;
  if (input_goes_on || !scene.action.empty()) frames_owed_ = 3;
  frames_owed_ = std::max(frames_owed_ - 1, 0);
  return frames_owed_ > 0 ? 0 : ui_.next_frame;
}

}  // namespace lowdim::app
