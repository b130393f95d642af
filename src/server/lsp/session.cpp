#include "server/lsp/session.h"

#include <algorithm>

#include "base/text.h"
#include "server/lsp/scheduler.h"
#include "server/lsp/uri.h"
#include "server/rpc/framing.h"
#include "server/rpc/outbox.h"

namespace dtplan::server::lsp {
namespace {

constexpr std::string_view watched_files = "**/*.{sql,toml,yml,yaml,json,tf,tfvars,ipynb,csv,conf,py}";

std::optional<std::string> path_in(const Json& holder) { return path_of_uri(holder.at("uri").get<std::string>()); }

std::vector<std::string> roots_in(const Json& params) {
  std::vector<std::string> roots;
  for (const Json& folder : member(params, {"workspaceFolders"})) {
    if (const auto path = path_in(folder)) roots.push_back(*path);
  }
  if (!roots.empty()) return roots;
  const Json& uri = member(params, {"rootUri"});
  const Json& path = member(params, {"rootPath"});
  const auto root = path_of_uri(uri.is_string()    ? uri.get<std::string>()
                                : path.is_string() ? uri_of_path(path.get<std::string>())
                                                   : "");
  return root ? std::vector{*root} : roots;
}

Json server_capabilities() {
  constexpr int incremental_changes = 2;
  Json capabilities = {{"positionEncoding", "utf-16"},
                       {"textDocumentSync", {{"openClose", true}, {"change", incremental_changes}, {"save", true}}},
                       {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
  for (const Feature& feature : features()) {
    if (!feature.capability.empty()) capabilities[feature.capability] = feature.options;
  }
  return capabilities;
}

class Session {
 public:
  Session(analysis::Request request, Outbox& outbox)
      : request_(std::move(request)),
        client_([&outbox](const std::string& message) { outbox.post(with_headers(message)); }) {}

  bool run(std::istream& input) {
    while (const auto frame = read_after_headers(input)) {
      auto message =
          *frame ? parse_message(**frame) : std::unexpected(error_response({}, Fault::parse, frame->error()));
      if (!message) {
        client_.send(message.error());
      } else if (message->method == "exit") {
        return is_shut_down_;
      } else if (!message->method.empty()) {
        message->id ? take_request(std::move(*message)) : take_notification(*message);
      }
    }
    return is_shut_down_ || !scheduler_;
  }

 private:
  void take_request(Message request) {
    const auto refuse = [&](Fault fault, std::string_view why) {
      client_.send(error_response(*request.id, fault, why));
    };
    if (request.method == "initialize") {
      if (scheduler_) return refuse(Fault::invalid_request, "the server has been initialized already");
      std::vector<std::string> roots;
      const Json answer = response(*request.id, [&] { return initialize(request.params, roots); });
      client_.send(answer);
      if (answer.contains("result")) scheduler_.emplace(request_, client_, roots);
      return;
    }
    if (!scheduler_) return refuse(Fault::not_initialized, "`initialize` must come first");
    if (is_shut_down_) return refuse(Fault::invalid_request, "the server has been shut down");
    is_shut_down_ = request.method == "shutdown";
    const auto feature = std::ranges::find(features(), request.method, &Feature::method);
    if (!is_shut_down_ && feature == features().end())
      return refuse(Fault::unknown_method, fmt("there is no method `{}`", request.method));
    scheduler_->ask(std::move(*request.id), is_shut_down_ ? nullptr : &*feature, std::move(request.params));
  }

  Json initialize(const Json& params, std::vector<std::string>& roots) {
    roots = roots_in(params);
    client_.capabilities = member(params, {"capabilities"});
    // The working directory is about to change.
    if (!request_.config.empty()) request_.config = std::filesystem::absolute(request_.config);
    for (std::string& path : request_.input.columns) path = std::filesystem::absolute(path);
    return {{"capabilities", server_capabilities()}, {"serverInfo", {{"name", "dtplan"}, {"version", DTPLAN_VERSION}}}};
  }

  void take_notification(const Message& message) {
    if (!scheduler_ || is_shut_down_) return;
    const Json outcome = response({}, [&] {
      dispatch(message.method, message.params);
      return Json();
    });
    if (const Json& why = member(outcome, {"error", "message"}); why.is_string())
      client_.show(Client::Urgency::error, fmt("`{}` was ignored: {}", message.method, why.get<std::string>()));
  }

  void dispatch(std::string_view method, const Json& params) {
    if (method == "initialized") return ask_to_be_told_of_files();
    if (method == "$/cancelRequest") return scheduler_->cancel(params.at("id"));
    if (method == "workspace/didChangeWatchedFiles" || method == "textDocument/didSave")
      return scheduler_->look_at_disk();
    if (method == "workspace/didChangeWorkspaceFolders") return change_folders(params.at("event"));
    if (method != "textDocument/didOpen" && method != "textDocument/didChange" && method != "textDocument/didClose")
      return;

    const Json& document = params.at("textDocument");
    const auto path = path_in(document);
    if (!path) return;
    if (method == "textDocument/didClose") return scheduler_->close(*path);
    const Json& version = member(document, {"version"});
    const std::int64_t number = version.is_number_integer() ? version.get<std::int64_t>() : 0;
    if (method == "textDocument/didChange") return scheduler_->edit(*path, number, params.at("contentChanges"));
    scheduler_->open(*path, {document.at("uri").get<std::string>(), number,
                             std::make_shared<const SourceFile>(*path, document.at("text").get<std::string>())});
  }

  void change_folders(const Json& event) {
    for (const bool added : {false, true}) {
      for (const Json& folder : member(event, {added ? "added" : "removed"})) {
        if (const auto root = path_in(folder)) scheduler_->set_root(*root, added);
      }
    }
  }

  // File notifications only make updates quicker: the server polls the disk anyway.
  void ask_to_be_told_of_files() const {
    if (!client_.can({"workspace", "didChangeWatchedFiles", "dynamicRegistration"})) return;
    const Json watcher = {{"globPattern", watched_files}};
    const Json registration = {{"id", "files"},
                               {"method", "workspace/didChangeWatchedFiles"},
                               {"registerOptions", {{"watchers", Json::array({watcher})}}}};
    client_.ask("client/registerCapability", {{"registrations", Json::array({registration})}});
  }

  analysis::Request request_;
  Client client_;
  std::optional<Scheduler> scheduler_;
  bool is_shut_down_ = false;
};

}  // namespace

bool serve(const analysis::Request& request, std::istream& input, const Send& write) {
  input.tie(nullptr);  // or each read would flush the output, and wait for it
  Outbox outbox(write);
  const bool was_shut_down = Session(request, outbox).run(input);
  outbox.close();
  return was_shut_down;
}

}  // namespace dtplan::server::lsp
