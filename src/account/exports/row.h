#pragma once

#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "account/exports/metadata.h"
#include "calendar/timestamp.h"

namespace dtplan::account {

// Thrown for a required cell that cannot be read. The message gives the column, the value and the cause.
class BadCell : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct CellFault {
  std::string column;
  std::string message;
};

// One row's cells as values. A missing column reads as NULL. So does an unreadable cell, which is also added to
// faults(). Only the readers marked below throw BadCell.
class Row {
 public:
  Row(const Layout& layout, tabular::Cells cells, const calendar::Conventions& conventions)
      : layout_(layout), cells_(cells), conventions_(conventions) {}

  bool has(std::string_view column) const { return layout_.has(column); }
  std::string_view cell(std::string_view column) const;  // with no space around it
  std::string text(std::string_view column) const { return std::string(cell(column)); }
  std::string word(std::string_view column) const;  // in upper case
  std::string choice(std::string_view column, std::initializer_list<std::string_view> words) const;
  std::optional<double> number(std::string_view column) const;
  std::optional<double> count(std::string_view column) const;  // of rows, bytes or seconds, which have no fraction
  std::optional<bool> flag(std::string_view column) const;
  std::optional<Time> time(std::string_view column) const;

  // These throw.
  Time required_time(std::string_view column) const;
  bool has_ended(std::string_view column) const;  // whether it holds a time, such as that of a deletion
  Name name() const;
  [[noreturn]] void refuse(std::string_view column, std::string_view cause) const;

  std::nullopt_t unreadable(std::string_view column, std::string_view cause) const;
  const std::vector<CellFault>& faults() const { return faults_; }
  bool is_unreadable(std::string_view column) const;
  bool assumed_a_zone() const { return assumed_a_zone_; }

 private:
  std::string describe(std::string_view column, std::string_view cause) const;

  const Layout& layout_;
  tabular::Cells cells_;
  const calendar::Conventions& conventions_;
  mutable std::vector<CellFault> faults_;
  mutable bool assumed_a_zone_ = false;
};

}  // namespace dtplan::account
