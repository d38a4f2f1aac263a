#pragma once

#include "app/page.h"
#include "app/widgets/image_view.h"
#include "app/widgets/plots.h"
#include "app/widgets/text.h"
#include "app/words.h"

namespace lowdim::app {

Page explore_page();
Page learn_page();
Page synthesize_page();
Page edit_page();
Page foveate_page();
Page denoise_page();
Page compress_page();
Page texture_page();

// What several pages share.

// Each labelled by its value and `unit`.
std::vector<Control::Stop> stops(std::initializer_list<double> values, std::string_view unit = "");

// The same, after a first stop that leaves the option out.
std::vector<Control::Stop> optional_stops(std::string_view absent,
                                          std::initializer_list<double> values);

Control switch_control(std::string_view setting, std::string_view label);
Control advanced(Control control);
Control only_if(Condition condition, Control control);

// Whether there is an image to hold the result against, and not only a map.
bool has_original(const Settings& settings);

// The same, and it holds still.
bool has_still_original(const Settings& settings);

Control image_control();
Control window_control();
Control stride_control();
Control bank_control();
Control compare_control();
Control zoom_control();
Control size_control();
Control detail_control();
Control scales_control();
Control colour_control();
Control steps_control();
Control seed_control();
Control slow_motion_control();
std::vector<Control> edit_controls();

// A picture under its title, no wider than its shape allows. Returns the width that it took.
float image_panel(Scene& scene, const std::string& name, std::string_view title,
                  std::string_view value, const ImageView& view, float width);

ImageView ellipse_view(const Scene& scene);

// Of a plot that stands beside images of the usual shape.
float plot_height(float width);

// Of a synthesis.
Panel original_panel();
Panel difference_panel();
Panel matrix_panel();
Panel eigenvalues_panel();
Panel dimensionality_panel();
std::vector<Save> synthesis_saves();
Values camera_defaults();
std::string error_label(const Shown& shown, std::string_view name = "relative_error");

}  // namespace lowdim::app
