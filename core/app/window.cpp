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

// The heights between which an embedded figure's pictures are made to fit.
constexpr float kTallestInFigure = 440;
constexpr float kShortestInFigure = 90;

constexpr char kPageWindow[] = "page";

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
  ImGui::GetIO().ConfigNavEscapeClearFocusItem = false;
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
  } else if (event.type != SDL_KEYDOWN || !take_page_key(event.key.keysym)) {
    ImGui_ImplSDL2_ProcessEvent(&event);
  }
}

// ImGui would move the focus with the keys that scroll every other page.
bool Window::take_page_key(const SDL_Keysym& key) {
  const ImGuiWindow* page = ImGui::FindWindowByName(kPageWindow);
  if (!page || (GImGui->NavWindow && GImGui->NavWindow->RootWindow != page)) return false;
  const bool backwards = (key.mod & KMOD_SHIFT) != 0;
  if (key.sym == SDLK_TAB) return move_focus(backwards) || move_focus(backwards);
  const float screenful = 0.875F * page->Size.y;
  const float points = key.sym == SDLK_PAGEDOWN ? screenful
                       : key.sym == SDLK_PAGEUP ? -screenful
                       : key.sym == SDLK_END    ? page->ScrollMax.y
                       : key.sym == SDLK_HOME   ? -page->ScrollMax.y
                                                : 0;
  scroll(points);
  return points != 0;
}

bool Window::move_focus(bool backwards) {
  const auto count = std::ssize(ui_.regions);
  const auto now = std::ranges::find(ui_.regions, ui_.focused, &Region::name) - ui_.regions.begin();
  const auto next = backwards ? now - 1 : (now == count ? 0 : now + 1);
  drop_focus();
  if (next < 0 || next >= count) return false;
  ui_.focused = ui_.wanted_focus = ui_.regions[next].name;
  return true;
}

void Window::drop_focus() {
  frames_owed_ = 3;
  GImGui->NavId = 0;
  ui_.focused.clear();
  ui_.wanted_focus.clear();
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

Scene Window::scene_in(Ui& ui, float tallest, float pinch) {
  ui.tallest_plot = tallest + 2;
  return {app_, ui, *renderer_, app_.session().shown(), app_.settings(), tallest, pinch};
}

// It is laid out in a window that nobody sees.
float Window::figure_height(float tallest) {
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin("measure", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  GImGui->CurrentWindow->Hidden = true;
  Ui ui = ui_;
  ui.wanted_focus.clear();
  Scene scene = scene_in(ui, tallest, 1);
  const float top = ImGui::GetCursorPosY();
  draw_app(scene, advanced_);
  const float height = ImGui::GetCursorPosY() - top;
  ImGui::End();
  return height;
}

// Returns how tall the pictures may be.
float Window::fit_figure() {
  const float room = ImGui::GetIO().DisplaySize.y;
  const float wanted = figure_height(kTallestInFigure);
  if (std::exchange(content_height_, wanted) != wanted) frames_owed_ = 2;
  least_height_ = wanted <= room ? 0 : std::min(figure_height(kShortestInFigure), wanted);
  float fitting = wanted <= room ? kTallestInFigure : kShortestInFigure;
  for (float too_tall = kTallestInFigure; too_tall - fitting > 4;) {
    const float middle = std::floor((fitting + too_tall) / 2);
    (figure_height(middle) <= room ? fitting : too_tall) = middle;
  }
  return fitting;
}

double Window::frame(const std::function<void(Ui&)>& overlay) {
  begin_frame();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const bool embedded = app_.surroundings.embedded;
  const float tallest = embedded ? fit_figure() : std::max(260.0F, screen.y * 0.52F);
  const bool turned = std::exchange(page_, &app_.page()) != &app_.page();
  if (embedded || turned) ImGui::SetNextWindowScroll({0, 0});
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(screen);
  ImGui::Begin(kPageWindow, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   (embedded ? ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse
                             : ImGuiWindowFlags_AlwaysVerticalScrollbar |
                                   ImGuiWindowFlags_NoFocusOnAppearing));
  if (scroll_ != 0) {
    ImGui::SetScrollY(ImGui::GetScrollY() + std::exchange(scroll_, 0.0F));
    frames_owed_ = 2;
  }
  Scene scene = scene_in(ui_, tallest, take_pinch());
  draw_app(scene, advanced_);
  ui_.wanted_focus.clear();
  // ImGui learns how far a window scrolls a frame late.
  const ImGuiWindow& page = *GImGui->CurrentWindow;
  if (std::abs(page.DC.CursorMaxPos.y - page.DC.CursorStartPos.y - page.ContentSize.y) >= 1)
    frames_owed_ = 2;
  ImGui::End();
  if (overlay) overlay(ui_);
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
  const bool input_goes_on = has_input() || GImGui->NavMoveSubmitted;
  if (input_goes_on || !scene.action.empty()) frames_owed_ = 3;
  frames_owed_ = std::max(frames_owed_ - 1, 0);
  return frames_owed_ > 0 ? 0 : ui_.next_frame;
}

}  // namespace lowdim::app
