#pragma once

#include <string>

#include "lowdim/file.h"
#include "protocol/json.h"

namespace lowdim::app {

// What the app needs of the desktop or the browser. Nothing here waits: answers come later, on the
// interface's thread, through the App method that is named.
class Shell {
 public:
  virtual ~Shell() = default;

  // App::receive()
  virtual void ask_engine(Json request) = 0;

  // Drops the engine and the request that it is busy with, where that can be done.
  virtual bool replace_engine() = 0;

  // A built-in photograph, a path or URL from the settings, a file that the user opened before, or
  // the camera's next frame. App::supply() or App::cannot_supply()
  virtual void fetch(const std::string& name) = 0;

  // The app has refused one of the user's files, and will not ask for it again.
  virtual void forget(const std::string& /*name*/) {}

  // App::open_files()
  virtual void choose_files() = 0;

  // An image comes with its `record`, in case the user asks for another format.
  virtual void save_file(const std::string& name, ByteView bytes, const std::string& record) = 0;
  virtual void copy_text(const std::string& text) = 0;

  // Only a page has an address.
  virtual bool has_links() const { return false; }
  virtual void copy_link(bool /*as_embed_code*/) {}
  virtual void save_figure() {}

  virtual bool has_camera() const { return false; }
};

}  // namespace lowdim::app
