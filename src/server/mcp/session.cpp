#include "server/mcp/session.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "server/mcp/tools.h"
#include "server/rpc/framing.h"

namespace dtplan::server::mcp {
namespace {

constexpr std::string_view version_with_batches = "2025-03-26";
constexpr std::string_view version_without_null_ids = "2025-11-25";
constexpr std::array<std::string_view, 4> protocol_versions = {version_without_null_ids, "2025-06-18",
                                                               version_with_batches, "2024-11-05"};

constexpr std::string_view agent_instructions =
    "dtplan predicts from this project's SQL, with no account, whether each Snowflake dynamic table will deploy, "
    "refresh incrementally or in FULL, how fresh it will be and what it will cost. Call check_sql before you save a "
    "change. No tool writes anything, and each sees the files as they are on disk now. Where an answer speaks of "
    "--verbose or --set, use the argument of that name.";

class Conversation {
 public:
  explicit Conversation(const analysis::Request& request) : sandbox_(request) {}

  // Null when nothing is to be sent.
  Json answer(const Frame& frame) {
    if (!frame) return as_negotiated(error_response({}, Fault::parse, frame.error()));
    const auto message = parse_message(*frame);
    const bool is_batch = !message && version_ == version_with_batches && trim(*frame).starts_with('[') &&
                          member(message.error(), {"error", "code"}) != static_cast<int>(Fault::parse);
    const Json batch = is_batch ? Json::parse(*frame) : Json();
    if (batch.empty()) return answer_one(message);
    Json answers;
    for (const Json& part : batch) {
      if (Json one = answer_one(parse_message(serialized(part))); !one.is_null()) answers.push_back(std::move(one));
    }
    return answers;
  }

 private:
  Json answer_one(const std::expected<Message, Json>& message) {
    if (!message) return as_negotiated(message.error());
    const std::optional<Json>& id = message->id;
    if (!id || message->method.empty()) return {};
    return response(*id, [&] { return result_of(message->method, message->params); });
  }

  Json as_negotiated(Json error) const {
    if (version_ >= version_without_null_ids && member(error, {"id"}).is_null()) error.erase("id");
    return error;
  }

  Json result_of(const std::string& method, const Json& params) {
    if (method == "initialize") return initialize(params);
    if (method == "ping") return Json::object();
    if (method == "tools/list") return {{"tools", tool_descriptions()}};
    if (method == "tools/call") return call_tool(sandbox_, params);
    throw Refusal(Fault::unknown_method, fmt("there is no method `{}`; this server offers only tools", method));
  }

  Json initialize(const Json& params) {
    const Json& wanted = member(params, {"protocolVersion"});
    if (!wanted.is_string()) throw Refusal(Fault::invalid_params, "`protocolVersion` must be a string");
    version_ = wanted.get<std::string>();
    if (!std::ranges::contains(protocol_versions, version_)) version_ = protocol_versions.front();
    return {
        {"protocolVersion", version_},
        {"capabilities", {{"tools", Json::object()}}},
        {"serverInfo", {{"name", "dtplan"}, {"version", DTPLAN_VERSION}}},
        {"instructions", fmt("{} Paths are from the project's folder, {}.", agent_instructions, sandbox_.folder())}};
  }

  Sandbox sandbox_;
  std::string version_;
};

}  // namespace

void serve(const analysis::Request& request, std::istream& input, const Send& send) {
  Conversation conversation(request);
  while (const auto frame = read_line(input)) {
    if (const Json answer = conversation.answer(*frame); !answer.is_null()) send(serialized(answer) + '\n');
  }
}

}  // namespace dtplan::server::mcp
