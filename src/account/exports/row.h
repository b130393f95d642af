#pragma once

#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "account/exports/metadata.h"
#include "calendar/timestamp.h"

namespace dtplan::account {

// A cell that cannot be read. The message names its column, its value and the cause.
class BadCell : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One row's cells as values. A column that the result lacks is NULL. The readers throw BadCell.
class Row {
 public:
  Row(const Layout& layout, tabular::Cells cells, const calendar::Conventions& conventions)
      : layout_(layout), cells_(cells), conventions_(conventions) {}

  bool has(std::string_view column) const { return layout_.has(column); }
  std::string_view cell(std::string_view column) const;  // with no space around it
  std::string text(std::string_view column) const { return std::string(cell(column)); }
  std::string word(std::string_view column) const;  // in upper case
  std::optional<double> number(std::string_view column) const;
  std::optional<double> count(std::string_view column) const;  // of rows, bytes or seconds, which have no fraction
  std::optional<bool> flag(std::string_view column) const;
  std::optional<Time> time(std::string_view column) const;
  Time required_time(std::string_view column) const;
  Name name() const;

  bool assumed_a_zone() const { return assumed_a_zone_; }

  [[noreturn]] void refuse(std::string_view column, std::string_view cause) const;

 private:
  const Layout& layout_;
  tabular::Cells cells_;
  const calendar::Conventions& conventions_;
  mutable bool assumed_a_zone_ = false;
};

}  // namespace dtplan::account
