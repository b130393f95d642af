#pragma once

#include <string>

#include "account/alerts/notify.h"
#include "account/health/report.h"
#include "render/page.h"

namespace dtplan::render {

std::string health_page(const account::Report& report, Page::Markup markup, const Style& style);
std::string health_json(const account::Report& report);

// The bodies of alerts.
std::string slack_card(const account::Notice& notice);
std::string webhook_json(const account::Notice& notice);
std::string pagerduty_event(const account::Notice& notice, const std::string& routing_key);

// Words that the formats share.
std::string window_text(const account::Report& report);      // "the 24 hours to 2026-12-25 09:00 UTC"
std::string downstream_text(const account::Advice& advice);  // "A, B and more"
std::string unchecked_text(const account::Report& report);   // "missed runs, dynamic tables (in part)"
std::string recovery_text(const account::Recovery& recovery);

// At most `most` characters of `text`, with an ellipsis if it was longer.
std::string shortened(std::string_view text, std::size_t most);

}  // namespace dtplan::render
