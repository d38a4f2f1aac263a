#pragma once

#include <optional>
#include <span>

#include "app/widgets/ui.h"

namespace lowdim::app {

// An area that takes the pointer and the keyboard, and shows where the keyboard is.
struct Target {
  ImRect area;
  bool pressed;
  bool hovered;
  bool held;  // by the pointer
  bool focused;

  // Of two opposite keys, while it is focused: −1, 0 or 1.
  int key_step(ImGuiKey less, ImGuiKey more) const;
};
Target target(Ui& ui, const std::string& name, ImVec2 size, Region::Grab grab = Region::Grab::kNone,
              float rounding = 7);

enum class Icon { kPlay, kPause, kAgain, kStep, kDice, kTheme, kClose };

bool icon_button(Ui& ui, const std::string& name, Icon icon, std::string_view help,
                 bool primary = false);
bool wide_button(Ui& ui, const std::string& name, std::string_view label, float width);
bool tab(Ui& ui, const std::string& name, std::string_view label, bool selected, ImVec2 size);
bool disclosure(Ui& ui, const std::string& name, std::string_view label, bool open, float width);

struct Chip {
  std::string name;
  std::string label;
  bool selected = false;
};

// In as many rows as it takes. Returns the one that was pressed.
std::optional<std::size_t> chips(Ui& ui, std::span<const Chip> items, float width);

// Returns whether it was flipped.
bool toggle(Ui& ui, const std::string& name, std::string_view label, bool on, float width);

// Returns the stop that it was moved to.
std::optional<int> slider(Ui& ui, const std::string& name, int stop, int stops, float width);

// For the last target, once the pointer or the keyboard has rested on it.
void tooltip(Ui& ui, std::string_view text);

}  // namespace lowdim::app
