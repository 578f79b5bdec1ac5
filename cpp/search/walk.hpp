// A stretch of a search tree, and the way through it.
//
// Every search names its branches by numbers and takes them in ascending order, so a *path* of
// such numbers is a position in the search, and the paths in [start, end) are a unit of work.
// A walk pauses when its budget is spent, and a later one goes on from there. The budget counts
// words of memory visited, not time, so a walk pauses at the same place on any machine.
#pragma once

#include <algorithm>
#include <cassert>
#include <chrono>
#include <utility>

#include "search/job.hpp"

namespace vcdim {

struct Unit {
  Points start;
  Points end;  // empty for the end of the search
  uint64_t budget;
};

struct Outcome {
  bool found = false;
  Points points;
  uint64_t labelings = 0;
  uint64_t nodes = 0;
  uint64_t work = 0;
  uint64_t entry_work = 0;  // spent on the way back to the start
  double entry_seconds = 0;
  Points resume;  // empty unless the walk paused
  Points fork;    // the shortest prefix of `resume` with branches left in the unit,
  Points ahead;   // and those branches
};

class Walk {
 public:
  enum Step { kSkip, kEnter, kLeave };

  explicit Walk(const Unit& unit) : unit_(unit) {}

  // What to do with the current node's next branch. kEnter must be followed by back().
  Step step(uint32_t branch) {
    const size_t depth = path_.size();
    assert(like_start_ <= depth && like_end_ <= depth);
    if (paused() || past_end(branch)) return kLeave;
    const bool resuming = like_start_ == depth && depth < unit_.start.size();
    if (resuming && branch < unit_.start[depth]) return kSkip;
    if (resuming && branch == unit_.start[depth]) {
      if (++like_start_ == unit_.start.size()) begin();
    } else if (!begun_) {
      begin();
    } else if (outcome.work >= unit_.budget) {
      outcome.resume = path_;
      outcome.resume.push_back(branch);
      return kLeave;
    }
    like_end_ += like_end_ == depth && depth < unit_.end.size() && branch == unit_.end[depth];
    path_.push_back(branch);
    return kEnter;
  }

  void back() {
    assert(!path_.empty());
    path_.pop_back();
    like_start_ = std::min(like_start_, path_.size());
    like_end_ = std::min(like_end_, path_.size());
  }

  // Nodes on the way back to the start were counted by the walk that paused there.
  void count_node() {
    outcome.nodes += like_start_ < path_.size() || like_start_ == unit_.start.size();
    charge(64);
  }
  void charge(uint64_t work) { outcome.work += work; }

  bool paused() const { return !outcome.resume.empty(); }

  // After a pause, each node on the way out reports its branches after the one it was at.
  void report_ahead(Points branches) {
    assert(path_.size() < outcome.resume.size());
    assert(std::is_sorted(branches.begin(), branches.end()));
    const uint32_t current = outcome.resume[path_.size()];
    std::erase_if(branches, [&](uint32_t branch) { return branch <= current || past_end(branch); });
    if (branches.empty()) return;
    outcome.fork = path_;
    outcome.ahead = std::move(branches);
  }

  // Takes the branches first, ..., last - 1 until `visit` returns true.
  template <class Visit>
  bool over_range(uint32_t first, uint32_t last, Visit visit) {
    if (path_.empty() && !unit_.start.empty()) first = std::max(first, unit_.start[0]);
    for (uint32_t branch = first; branch < last; branch++) {
      const Step next = step(branch);
      if (next == kLeave) break;
      if (next == kSkip) continue;
      if (visit(branch)) return true;
      back();
    }
    if (paused()) {
      Points branches;
      for (uint32_t branch = first; branch < last && !past_end(branch); branch++)
        branches.push_back(branch);
      report_ahead(std::move(branches));
    }
    return false;
  }

  Outcome outcome;

 private:
  using Clock = std::chrono::steady_clock;

  // The way back to the start is free of charge, so that every walk gets somewhere.
  void begin() {
    begun_ = true;
    if (unit_.start.empty()) return;
    outcome.entry_work = std::exchange(outcome.work, 0);
    outcome.entry_seconds = std::chrono::duration<double>(Clock::now() - started_).count();
  }

  bool past_end(uint32_t branch) const {
    const size_t depth = path_.size();
    if (like_end_ != depth || unit_.end.empty()) return false;
    return branch > unit_.end[depth] ||
           (branch == unit_.end[depth] && depth + 1 == unit_.end.size());
  }

  const Unit& unit_;
  const Clock::time_point started_ = Clock::now();
  Points path_;
  size_t like_start_ = 0, like_end_ = 0;  // how much of the path is a prefix of each
  bool begun_ = false;
};

}  // namespace vcdim
