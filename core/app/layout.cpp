// The page as a whole: its header, its words, its rows of panels and its notices.
#include <algorithm>
#include <cmath>

#include "app/scene.h"
#include "app/widgets/buttons.h"
#include "app/widgets/text.h"

namespace lowdim::app {
namespace {

constexpr float kWidest = 1560;
constexpr float kLeastForTwoColumns = 820;
constexpr float kControlsWidth = 308;
constexpr float kGutter = 20;

void draw_row(Scene& scene, const Row& row, float width) {
  const bool embedded = scene.app.surroundings.embedded;
  const std::vector<Panel>& panels = row.panels;
  if (panels.empty()) return;
  const int count = static_cast<int>(panels.size());
  const float gutter = width < 500 ? 12 : kGutter;
  const int places = embedded ? count : std::max(count, row.places);
  const int most =
      std::clamp(static_cast<int>((width + gutter) / (row.least_width + gutter)), 1, places);
  const int columns = even_columns(places, most);
  const float each = std::floor((width + gutter) / static_cast<float>(columns) - gutter);
  for (int i = 0; i < count; ++i) {
    if (i % columns != 0) ImGui::SameLine(0, gutter);
    ImGui::BeginGroup();
    ImGui::PushID(panels[i].name.data(), panels[i].name.data() + panels[i].name.size());
    place(each, 0);
    panels[i].draw(scene, each);
    ImGui::PopID();
    gap(embedded ? 12 : kGutter);
    ImGui::EndGroup();
  }
}

void draw_logo(const Ui& ui, ImVec2 at) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddEllipseFilled(at + ImVec2(12, 0), {14, 5}, ui.colours.accent, -0.7F, 40);
  put_text(ui.fonts.strong, ui.colours.text, at + ImVec2(30, 0), "lowdim");
}

void draw_header(Scene& scene, float width, bool wide) {
  Ui& ui = scene.ui;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  constexpr float kHeight = 54;
  draw_logo(ui, corner + ImVec2(0, kHeight / 2));
  const int count = static_cast<int>(pages().size());
  const int columns = wide ? count : even_columns(count, std::max(1, static_cast<int>(width / 80)));
  ImGui::SetCursorScreenPos(corner + (wide ? ImVec2(120, 0) : ImVec2(0, kHeight - 8)));
  ImGui::BeginGroup();
  for (int i = 0; i < count; ++i) {
    const Page& page = pages()[i];
    if (i % columns != 0) ImGui::SameLine();
    const ImVec2 size =
        wide ? ImVec2(std::ceil(text_width(ui.fonts.strong, page.label)) + 28, kHeight)
             : ImVec2(std::floor(width / static_cast<float>(columns)), 40);
    if (tab(ui, "page=" + std::string(page.name), page.label, &page == &scene.settings.page(),
            size)) {
      scene.action = "page-" + std::string(page.name);
    }
  }
  ImGui::EndGroup();
  const float bottom = ImGui::GetItemRectMax().y;
  ImGui::SetCursorScreenPos({corner.x + width - 38, corner.y + 8});
  if (icon_button(ui, "theme", Icon::kTheme, "Light or dark"))
    scene.app.set("theme", scene.app.dark() ? "light" : "dark");
  ImGui::GetWindowDrawList()->AddRectFilled({0, bottom}, {ImGui::GetWindowWidth(), bottom + 1},
                                            ui.colours.line);
  ImGui::SetCursorScreenPos({corner.x, bottom});
}

void draw_transport(Scene& scene, float width) {
  App& app = scene.app;
  Ui& ui = scene.ui;
  const Progress& progress = app.session().progress();
  const bool running = app.session().running();
  const float left = ImGui::GetCursorScreenPos().x;
  if (icon_button(ui, "run",
                  running         ? Icon::kPause
                  : progress.done ? Icon::kAgain
                                  : Icon::kPlay,
                  running         ? "Pause"
                  : progress.done ? "Run again"
                                  : "Run",
                  true)) {
    app.act(running ? "pause" : "run");
  }
  ImGui::SameLine(0, 6);
  if (icon_button(ui, "step", Icon::kStep, "One step")) app.act("step");
  if (scene.settings.uses("seed")) ImGui::SameLine(0, 6);
  if (scene.settings.uses("seed") && icon_button(ui, "seed", Icon::kDice, "Start from other noise"))
    app.act("seed");
  ImGui::SameLine(0, 14);

  const float rest = width - (ImGui::GetCursorScreenPos().x - left);
  const std::string status = app.status();
  const float height = paragraph_height(ui.fonts.small, status, rest);
  const ImRect area = place(rest, std::max(height + 8, width < 560 ? 46.0F : 38.0F));
  const float bar = area.Min.y + std::max(height + 3, 27.0F);
  put_paragraph(ui.fonts.small,
                app.session().failure().empty() ? ui.colours.text : ui.colours.error,
                {area.Min.x, bar - 3 - height}, status, rest);
  // On a logarithmic scale, like the plots: most of what happens does so early.
  const auto share = static_cast<float>(
      progress.done ? 1 : std::log1p(progress.steps) / std::log(progress.most_steps + 2));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({area.Min.x, bar}, {area.Max.x, bar + 4}, ui.colours.well, 2);
  list.AddRectFilled({area.Min.x, bar}, {area.Min.x + share * rest, bar + 4},
                     faded(ui.colours.accent, progress.done ? 0.35F : 1), 2);
  gap(12);
}

void draw_remarks(Scene& scene, float width) {
  for (const std::string& text : scene.app.remarks()) {
    const ImRect area = place(width, paragraph_height(scene.ui.fonts.small, text, width - 28) + 18);
    ImGui::GetWindowDrawList()->AddRectFilled(area.Min, area.Max,
                                              faded(scene.ui.colours.accent, 0.1F), 8);
    put_paragraph(scene.ui.fonts.small, scene.ui.colours.text, area.Min + ImVec2(14, 9), text,
                  width - 28);
    gap(16);
  }
}

// Over the foot of the screen, wherever the page is scrolled to.
void draw_notices(Scene& scene) {
  const std::vector<Notice> notices = scene.app.notices();
  if (notices.empty()) return;
  Ui& ui = scene.ui;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = std::min(screen.x - 32, 560.0F);
  const auto height_of = [&](const Notice& notice) {
    return std::max(paragraph_height(ui.fonts.body, notice.text, width - 72) + 24, 54.0F);
  };
  float total = 0;
  for (const Notice& notice : notices) total += height_of(notice) + 8;
  ImGui::SetCursorScreenPos(ImFloor({(screen.x - width) / 2, screen.y - total - 8}));
  const ImVec2 extent = GImGui->CurrentWindow->DC.CursorMaxPos;
  ImGui::BeginChild("notices", {width, total}, ImGuiChildFlags_NavFlattened,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoBackground);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  for (const Notice& notice : notices) {
    const ImRect area = place(width, height_of(notice));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(area.Min, area.Max, ui.colours.card, 10);
    list.AddRect(area.Min, area.Max, notice.error ? ui.colours.error : ui.colours.accent, 10, 0,
                 1.5F);
    const float text_height = paragraph_height(ui.fonts.body, notice.text, width - 72);
    put_paragraph(ui.fonts.body, notice.error ? ui.colours.error : ui.colours.text,
                  {area.Min.x + 16, area.GetCenter().y - text_height / 2}, notice.text, width - 72);
    gap(8);
    if (!notice.error) ui.wake_in(1);
  }
  ImGui::SetCursorScreenPos(corner + ImVec2(width - 46, 8));
  if (icon_button(ui, "dismiss", Icon::kClose, "Dismiss") || ImGui::IsKeyPressed(ImGuiKey_Escape))
    scene.app.act("dismiss");
  ImGui::EndChild();
  GImGui->CurrentWindow->DC.CursorMaxPos = extent;  // the notices are no part of what scrolls
}

}  // namespace

void draw_app(Scene& scene, bool& advanced) {
  const Page& page = scene.settings.page();
  const float available = ImGui::GetContentRegionAvail().x;
  const std::vector<Row> rows = shown_rows(scene.app);
  if (scene.app.surroundings.embedded) {
    for (const Row& row : rows) draw_row(scene, row, available);
    return;
  }
  const bool wide = available >= kLeastForTwoColumns;
  const float width = std::min(available - (wide ? 56 : 28), kWidest);
  ImGui::Indent(std::floor((available - width) / 2));
  draw_header(scene, width, wide);
  gap(wide ? 22 : 14);

  const float figure_width = wide ? width - kControlsWidth - 28 : width;
  ImGui::BeginGroup();
  paragraph(scene.ui.fonts.title, scene.ui.colours.text, page.question, figure_width);
  gap(6);
  paragraph(wide ? scene.ui.fonts.body : scene.ui.fonts.small, scene.ui.colours.muted,
            page.introduction, std::min(figure_width, 900.0F));
  gap(14);
  if (page.has_steps || !scene.app.session().failure().empty()) draw_transport(scene, figure_width);
  for (const Row& row : rows) {
    draw_row(scene, row, figure_width);
    if (&row != &rows[page.main_rows - 1]) continue;
    draw_remarks(scene, figure_width);
    // On a narrow screen the controls stay near the figure that they change.
    if (wide) continue;
    draw_controls(scene, width, advanced);
    gap(kGutter);
  }
  ImGui::EndGroup();
  if (wide) {
    ImGui::SameLine(0, 28);
    draw_controls(scene, kControlsWidth, advanced);
  }
  gap(8);
  caption(
      scene.ui,
      "After Hénaff, Ballé, Rabinowitz and Simoncelli, \"The local low-dimensionality of natural "
      "images\" (2015). Drop your own images or banks here. Nothing leaves this machine.",
      width);
  gap(24);
  draw_notices(scene);
}

}  // namespace lowdim::app
