#pragma once

#include <string>
#include <vector>

// File dialogs, by zenity. Each waits for the user, and returns nothing if they cancel.
namespace lowdim::desktop {

std::vector<std::string> ask_what_to_open();
std::vector<std::string> ask_where_to_save(const std::string& suggestion);

}  // namespace lowdim::desktop
