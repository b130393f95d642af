#pragma once

#include <span>
#include <string>

#include "knowledge/rule_pages.h"
#include "render/terminal.h"

namespace dtplan::render {

std::string rule_list_text(std::span<const knowledge::RulePage> pages, const Style& style);
std::string rule_page_text(const knowledge::RulePage& page, const Style& style);
std::string rule_pages_json(std::span<const knowledge::RulePage> pages);

}  // namespace dtplan::render
