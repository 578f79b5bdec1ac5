#include "measures/teaching_sets.hpp"

namespace vcdim {

TeachingRound::TeachingRound(const SetSystem& system, Points members, uint32_t most, Mode mode,
                             uint32_t slices)
    : sets(members.size()),
      needed(members.size()),
      system_(system),
      members_(std::move(members)),
      most_(most),
      slices_(slices),
      mode_(mode),
      is_taught_(members_.size()),
      failed_slices_(members_.size()) {}

TeachingRound::TeachingRound(const Job& job, const DenseTable& table, Points rows, Points members,
                             uint32_t most, Mode mode, uint32_t slices)
    : TeachingRound(table.system, std::move(members), most, mode, slices) {
  dense_ = &table;
  size_t allowance = job.bytes_per_thread;
  whole_.load_whole(job, table.system, std::move(rows), allowance);
}

TeachingRound::TeachingRound(const SetSystem& system, const Points& rows, Points members,
                             uint32_t most, Mode mode, const Points& leaders)
    : TeachingRound(system, std::move(members), most, mode, 1) {
  rows_left_.emplace(system, rows);
  if (leaders.empty()) return;
  orbits_ = Lists::grouped(members_.size(), leaders, rows);
  leader_of_.resize(system.rows());
  for (size_t at = 0; at < rows.size(); at++) leader_of_[rows[at]] = leaders[at];
  is_waiting_.assign(members_.size(), true);
}

void TeachingRound::work(const Job& job) {
  if (dense_) {
    TeachingSearch search(job, dense_->by_row, job.bytes_per_thread, is_over_);
    work_with(search, [&](uint32_t member, uint32_t slice) {
      return search.teach(whole_, member, most_, mode_ == kGreedy, slice, slices_);
    });
  } else {
    SparseTeacher teacher(job, system_, *rows_left_, is_over_);
    work_with(teacher.search, [&](uint32_t member, uint32_t) {
      if (mode_ == kReducing) return teacher.by_reducing(member);
      return mode_ == kGreedy ? teacher.greedily(member, most_) : teacher.exactly(member, most_);
    });
  }
}

template <class Teach>
void TeachingRound::work_with(TeachingSearch& search, Teach teach) {
  while (const std::optional<size_t> item = next_item()) {
    const uint32_t place = *item / slices_;
    try {
      search.is_taught = &is_taught_[place];
      const bool found = teach(members_[place], *item % slices_);
      const std::lock_guard lock(mutex_);
      needed[place] = search.needed;
      if (found) {
        if (is_taught_[place].exchange(true)) continue;
        sets[place] = search.chosen;
        taught.push_back(place);
        if (!leader_of_.empty()) remove_orbit(place);
      } else if (mode_ >= kExact && ++failed_slices_[place] == slices_) {
        refuted = place;
        is_over_ = mode_ == kUntilRefuted;
      }
    } catch (const TeachingSearch::Needless&) {
    }
  }
}

std::optional<size_t> TeachingRound::next_item() {
  const std::lock_guard lock(mutex_);
  size_t item = next_;
  if (is_over_) return {};
  if (item < members_.size() * slices_) {
    next_++;
  } else if (!again_.empty()) {
    item = again_.front();
    again_.pop_front();
  } else {
    return {};
  }
  if (!is_waiting_.empty()) is_waiting_[item] = false;
  return item;
}

// A member that has lost a rival is tried again, unless the point that they shared is still common.
void TeachingRound::remove_orbit(uint32_t place) {
  constexpr uint32_t kCommon = 32;
  for (const uint32_t row : orbits_[place]) {
    rows_left_->remove(system_, row);
    for (const uint32_t point : system_.points_of(row)) {
      if (rows_left_->ones[point] > kCommon) continue;
      for (const uint32_t other : system_.rows_of(point)) {
        const uint32_t leader = leader_of_[other];
        if (!rows_left_->has[other] || is_taught_[leader] || is_waiting_[leader]) continue;
        is_waiting_[leader] = true;
        again_.push_back(leader);
      }
    }
  }
}

}  // namespace vcdim
