#include "desktop/file_dialog.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "app/widgets/buttons.h"
#include "app/widgets/text.h"

namespace lowdim::desktop {
namespace {

constexpr float kGap = 10;
constexpr float kRowHeight = 26;
constexpr float kButtonWidth = 110;
constexpr float kPlacesWidth = 120;

Path home_folder() {
  const char* const home = std::getenv("HOME");
  return home ? home : "/";
}

// Of the stock widgets, which the pages do not use. Returns how many it pushed.
int push_colours(const app::Palette& colours) {
  const std::pair<ImGuiCol, ImU32> parts[] = {
      {ImGuiCol_Text, colours.text},
      {ImGuiCol_InputTextCursor, colours.text},
      {ImGuiCol_PopupBg, colours.card},
      {ImGuiCol_ChildBg, colours.page},
      {ImGuiCol_FrameBg, colours.well},
      {ImGuiCol_ModalWindowDimBg, IM_COL32(0, 0, 0, 110)},
      {ImGuiCol_Header, app::faded(colours.accent, 0.3F)},
      {ImGuiCol_HeaderActive, app::faded(colours.accent, 0.3F)},
      {ImGuiCol_HeaderHovered, app::faded(colours.accent, 0.15F)}};
  for (const auto& [part, colour] : parts) ImGui::PushStyleColor(part, colour);
  return std::size(parts);
}

}  // namespace

FileDialog::FileDialog(FileQuestion question, const Path& folder) : question_(std::move(question)) {
  enter(folder);
  set_name(Path(question_.name_to_save.value_or("")).filename().string());
}

void FileDialog::enter(const Path& folder) {
  const Path real = real_path(folder);
  std::vector<Entry> entries;
  try {
    for (const Path& path : list_folder(real)) {
      std::string name = path.filename().string();
      if (!name.starts_with('.')) entries.push_back({std::move(name), is_folder(path)});
    }
  } catch (const Error& error) {
    remark_ = error.what();
    return;
  }
  std::ranges::stable_partition(entries, &Entry::is_folder);
  entries_ = std::move(entries);
  folder_ = real;
  anchor_ = 0;
  remark_.clear();
}

void FileDialog::set_name(const std::string& name) {
  name_[name.copy(name_.data(), name_.size() - 1)] = 0;
}

void FileDialog::select(int index) {
  const bool range = !question_.name_to_save && ImGui::GetIO().KeyShift;
  const bool adds = !question_.name_to_save && ImGui::GetIO().KeyCtrl;
  if (!range) anchor_ = index;
  for (int other = 0; other < std::ssize(entries_); ++other) {
    Entry& entry = entries_[other];
    const bool meant = other >= std::min(anchor_, index) && other <= std::max(anchor_, index);
    entry.selected = !entry.is_folder && (adds ? entry.selected != meant : meant);
  }
  set_name(range || adds ? "" : entries_[index].name);
}

// A name that is typed goes before the selection. It may be a whole path, or a folder to enter.
void FileDialog::accept() {
  focus_name_ = true;
  const std::string name = name_.data();
  if (name.empty()) {
    std::vector<std::string> paths;
    for (const Entry& entry : entries_) {
      if (entry.selected) paths.push_back((folder_ / entry.name).string());
    }
    if (!paths.empty() && !question_.name_to_save) answer_ = std::move(paths);
    return;
  }
  Path path = name.starts_with("~/") ? home_folder() / name.substr(2) : folder_ / name;
  const Path offered = Path(question_.name_to_save.value_or("")).filename();
  if (is_folder(path)) {
    enter(path);
    return set_name(offered.string());
  }
  if (!path.has_extension()) path += offered.extension();
  if (!is_there(question_.name_to_save ? path.parent_path() : path)) {
    remark_ = formatted("There is no '{}'",
                        (question_.name_to_save ? path.parent_path() : path).string());
  } else if (question_.name_to_save && is_there(path) && std::exchange(to_replace_, path) != path) {
    remark_ = formatted("'{}' exists. Save again to replace it.", path.filename().string());
  } else {
    answer_ = std::vector{path.string()};
  }
}

void FileDialog::draw_places(app::Ui& ui) {
  const float width = ImGui::GetContentRegionAvail().x;
  const app::Chip places[] = {{"dialog-up", "Up"}, {"dialog-home", "Home"}};
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (const std::optional pressed = app::chips(ui, places, kPlacesWidth)) {
    enter(*pressed == 0 ? folder_.parent_path() : home_folder());
  }
  // The end of a long path says the most.
  std::string shown = folder_.string();
  while (app::text_width(ui.fonts.small, shown) > width - kPlacesWidth - kGap &&
         shown.contains('/')) {
    shown.erase(0, shown.find('/') + 1);
  }
  app::put_text(ui.fonts.small, ui.colours.muted, corner + ImVec2(kPlacesWidth + kGap, 16), shown);
}

void FileDialog::draw_entries(app::Ui& ui, float height) {
  // Each folder has its own place of scrolling.
  ImGui::BeginChild(ImHashStr(folder_.string().c_str()), {0, height}, ImGuiChildFlags_NavFlattened);
  std::optional<int> pressed;
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(entries_.size()), kRowHeight);
  while (rows.Step()) {
    for (int index = rows.DisplayStart; index < rows.DisplayEnd; ++index) {
      const Entry& entry = entries_[index];
      ImGui::PushID(index);
      if (ImGui::Selectable(
              "", entry.selected,
              ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups,
              {0, kRowHeight})) {
        pressed = index;
      }
      ImGui::PopID();
      const ImRect area(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
      ui.regions.push_back({"dialog-entry=" + entry.name, area, app::Region::Grab::kNone});
      app::put_text(entry.is_folder ? ui.fonts.strong : ui.fonts.body, ui.colours.text,
                    {area.Min.x + kGap, area.GetCenter().y},
                    entry.name + (entry.is_folder ? "/" : ""));
    }
  }
  ImGui::EndChild();
  if (!pressed) return;
  // One click enters a folder, so the second of a double click would fall on another's entry.
  const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (entries_[*pressed].is_folder) {
    if (!twice) enter(folder_ / entries_[*pressed].name);
  } else if (!twice) {
    select(*pressed);
    focus_name_ = !ImGui::GetIO().NavVisible;
  } else if (entries_[*pressed].selected) {
    accept();
  }
}

void FileDialog::draw_name(app::Ui& ui) {
  if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::InputTextWithHint(
          "##name", "A name or a path", name_.data(), name_.size(),
          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
    accept();
  }
  ui.regions.push_back({"dialog-name",
                        {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()},
                        app::Region::Grab::kNone});
  const ImRect line = app::place(ImGui::GetContentRegionAvail().x, kRowHeight + kGap);
  app::put_text(ui.fonts.small, ui.colours.error, {line.Min.x, line.GetCenter().y},
                app::shortened(ui.fonts.small, remark_, line.GetWidth()));
}

void FileDialog::draw_buttons(app::Ui& ui) {
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                       2 * kButtonWidth - kGap);
  if (app::tab(ui, "dialog-cancel", "Cancel", false, {kButtonWidth, 36}) ||
      ImGui::IsKeyPressed(ImGuiKey_Escape)) {
    answer_.emplace();
  }
  ImGui::SameLine(0, kGap);
  if (app::wide_button(ui, "dialog-accept", question_.name_to_save ? "Save" : "Open", kButtonWidth))
    accept();
}

void FileDialog::draw_content(app::Ui& ui) {
  constexpr float kBelowEntries = 114;
  app::panel_title(ui, question_.title, ImGui::GetContentRegionAvail().x);
  app::gap(kGap);
  draw_places(ui);
  app::gap(kGap);
  draw_entries(ui, ImGui::GetContentRegionAvail().y - kBelowEntries);
  app::gap(kGap);
  draw_name(ui);
  draw_buttons(ui);
}

std::optional<std::vector<std::string>> FileDialog::draw(app::Ui& ui) {
  constexpr char kPopup[] = "files";
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  if (!ImGui::IsPopupOpen(kPopup)) ImGui::OpenPopup(kPopup);
  ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(ImMin(screen - ImVec2(kGap, kGap), {640, 560}));
  const int colours = push_colours(ui.colours);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {16, 16});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 8);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {kGap, 7});
  ImGui::PushFont(ui.fonts.body.face, ui.fonts.body.size);
  if (ImGui::BeginPopupModal(kPopup, nullptr,
                             ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) {
    // In its first frame a popup is hidden, and is not yet in its place.
    if (!ImGui::GetCurrentWindow()->Hidden) draw_content(ui);
    if (answer_) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
  ImGui::PopFont();
  ImGui::PopStyleVar(3);
  ImGui::PopStyleColor(colours);
  // Frames are drawn only after input, and while the page behind it fades.
  ImGui::GetIO().ConfigInputTextCursorBlink = false;
  if (answer_ || GImGui->DimBgRatio < 1) ui.wake_in(0);
  return answer_;
}

}  // namespace lowdim::desktop
