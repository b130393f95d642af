#pragma once

#include <string>

namespace dtplan::cost {

// For people: two significant digits.
std::string rounded(double value);         // "0.42", "18", "2,300"
std::string rounded_bytes(double bytes);   // "2.2 TB"
std::string rounded_time(double seconds);  // "48 s", "6.4 min", "3.4 h"
std::string rounded_money(double amount);  // "$2,200"; never cents

}  // namespace dtplan::cost
