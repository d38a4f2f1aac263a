#pragma once

#include <string>
#include <vector>

#include "lowdim/job.h"

namespace lowdim::app {

// A short test of the reader's own eyes, as Freeman and Simoncelli (2011) ran it. Each trial
// flashes the original and a metamer in either order, and then one of them again. She says which
// that was.
class Trials {
 public:
  // Four trials at each of protocol::kTestScalings, shuffled.
  void begin();

  // Moves on by at most one flash, so that none is skipped however slow the frames are. Returns the
  // seconds until the next is due.
  double update();

  void answer(bool first);

  bool begun() const { return !trials_.empty(); }
  bool finished() const { return begun() && answered_ == trials_.size(); }
  bool asking() const;

  // The picture to show now, or nothing between the flashes.
  std::string picture() const;

  // What to do now, or her score.
  std::string words() const;

 private:
  struct Trial {
    int scaling;
    bool original_first;
    bool first_again;
    bool right = false;
  };

  std::vector<Trial> trials_;
  std::size_t answered_ = 0;
  std::size_t phase_ = 0;
  Stopwatch in_phase_;
};

}  // namespace lowdim::app
