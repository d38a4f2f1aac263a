#pragma once

namespace lowdim::web {

// Has the browser draw the letters that our own fonts lack, so that a file's name can be read in
// any script. Letters are drawn one by one, and so are not joined or reordered.
void add_browser_font();

}  // namespace lowdim::web
