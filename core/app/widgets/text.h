#pragma once

#include "app/widgets/ui.h"

// Widgets stack downwards from ImGui's cursor, each within the width that it is given.
namespace lowdim::app {

float text_width(Font font, std::string_view text);

// One line, which takes no place in the layout. `anchor` is the point of the text that lies at
// `at`.
void put_text(Font font, ImU32 colour, ImVec2 at, std::string_view text, ImVec2 anchor = {0, 0.5F});

// Cut to fit, with an ellipsis.
std::string shortened(Font font, std::string_view text, float width);

float paragraph_height(Font font, std::string_view text, float width);
void put_paragraph(Font font, ImU32 colour, ImVec2 at, std::string_view text, float width);
void paragraph(Font font, ImU32 colour, std::string_view text, float width);

// Above and below a picture or a plot. `value` stands at the right.
void panel_title(const Ui& ui, std::string_view title, float width, std::string_view value = "");
void caption(const Ui& ui, std::string_view text, float width);

void gap(float height);

// Of at most this many columns, the fewest that take no more rows, so that the rows are alike.
int even_columns(int count, int most);

// Takes a place in the layout, and returns it.
ImRect place(float width, float height);

}  // namespace lowdim::app
