#include "cli/commands/ui/ui_command.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/commands/ui/local_gateway.h"
#include "cli/common_options.h"
#include "cli/host/platform.h"
#include "cli/output.h"
#include "cli/remote/server.h"
#include "lib/encoding/file_name.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/ingest.pb.h"
#include "services/mcp/gateway/admin_token.h"
#include "services/mcp/http/server.h"
#include "services/mcp/site/site.h"

namespace codelore::cli {
namespace {

constexpr absl::Duration kTicketLifetime = absl::Minutes(1);

// Without a display, xdg-open would start a text browser in the terminal.
bool ShouldOpen(const Invocation& invocation) {
  if (invocation.Has("open")) return invocation.Flag("open");
  return !invocation.Flag("json") && isatty(STDOUT_FILENO) == 1 &&
         (std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr ||
          std::getenv("BROWSER") != nullptr);
}

// The address is printed too, so a failure needs no word.
void OpenInBrowser(std::string url) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
  }
  // The browser must outlive a Ctrl-C here, and not inherit the signals that are blocked.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  std::string program = "xdg-open";
  const std::array<char*, 3> words = {program.data(), url.data(), nullptr};
  pid_t child = 0;
  if (posix_spawnp(&child, words[0], &files, &attributes, words.data(), environ) == 0) {
    std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
}

// Other users can read a browser's command line. So it gets a path that leads to the token once.
web::Handler WithTicket(web::Handler site, std::string path, std::string target) {
  return [site = std::move(site), path = std::move(path), target = std::move(target),
          expiry = absl::Now() + kTicketLifetime,
          used = std::make_shared<std::atomic<bool>>()](const web::Request& request) {
    if (request.path != path) return site(request);
    const bool is_valid = absl::Now() < expiry && !used->exchange(true);
    return web::Response{.status = 303, .headers = {{"Location", is_valid ? target : "/"}}};
  };
}

// JSON goes on one line, for a program that reads it while the command runs on.
absl::Status Announce(const Invocation& invocation, const mcp::Json& address) {
  return PrintLine(invocation.Flag("json") ? mcp::DumpJson(address)
                                           : address["url"].get<std::string>());
}

absl::StatusOr<web::Handler> LocalSite(const Invocation& invocation, LocalGateway& gateway) {
  auto worktree = std::make_shared<v1::Worktree>();
  ASSIGN_OR_RETURN(const std::filesystem::path folder, WorkingFolder(invocation));
  worktree->set_path(EscapeFileName(folder.native()));
  ASSIGN_OR_RETURN(*worktree->mutable_settings(), CallerSettings(invocation));
  const auto health = [&gateway]() -> std::map<std::string, absl::Status> {
    const absl::Status host = gateway.Check();
    return {{"graph", host}, {"ingest", host}, {"knowledge", host}, {"mcp", host}};
  };
  return web::MakeSite(
      {.with_gateway = [&gateway](web::ChannelWork work) { return gateway.Run(work); },
       .authenticate = [&gateway](std::string_view header) { return gateway.Authenticate(header); },
       .health = health,
       .worktree = std::move(worktree),
       .dashboard_folder = invocation.Value("assets")});
}

absl::Status ServeLocally(const Invocation& invocation) {
  if (invocation.Has("repo")) {
    return absl::InvalidArgumentError("name the project with -C DIR, not with --repo");
  }
  uint32_t port = 0;
  if (invocation.Has("port") &&
      (!absl::SimpleAtoi(invocation.Value("port"), &port) || port > UINT16_MAX)) {
    return absl::InvalidArgumentError("--port must be a number from 0 to 65535, not " +
                                      mcp::Quoted(invocation.Value("port")));
  }
  const Descriptor termination = CatchTermination();
  const std::string token = mcp::NewSecret();
  ASSIGN_OR_RETURN(std::filesystem::path data_folder, DataFolder(invocation));
  LocalGateway gateway(std::move(data_folder),
                       invocation.Flag("no-daemon") ? Hosting::kHere : Hosting::kBackground, token);
  ASSIGN_OR_RETURN(web::Handler site, LocalSite(invocation, gateway));
  RETURN_IF_ERROR(gateway.Check());

  const std::string page = "/#token=" + token;
  const std::string ticket = "/open/" + mcp::NewSecret();
  ASSIGN_OR_RETURN(const auto server,
                   web::Server::Start({.handler = WithTicket(std::move(site), ticket, page),
                                       .port = static_cast<int>(port)}));
  const std::string origin = absl::StrCat("http://127.0.0.1:", server->port());
  RETURN_IF_ERROR(Announce(invocation, {{"url", origin + page}, {"token", token}}));
  if (ShouldOpen(invocation)) OpenInBrowser(origin + ticket);
  if (!invocation.Flag("json")) std::cerr << "The dashboard runs until you press Ctrl-C.\n";
  for (pollfd ended = {termination.get(), POLLIN}; poll(&ended, 1, /*timeout=*/-1) <= 0;) continue;
  return absl::OkStatus();
}

absl::Status RunUi(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const std::optional<Server> server, ServerOf(invocation));
  if (!server.has_value()) return ServeLocally(invocation);
  if (!server->url.starts_with("http")) {
    return absl::InvalidArgumentError(
        "the dashboard needs the server's http:// or https:// address");
  }
  // A server's token lasts for months, so it stays out of terminals and browsers' histories.
  RETURN_IF_ERROR(Announce(invocation, {{"url", server->url + "/"}}));
  if (ShouldOpen(invocation)) OpenInBrowser(server->url + "/");
  return absl::OkStatus();
}

}  // namespace

Command UiCommand() {
  using Kind = Option::Kind;
  return {
      .name = "ui",
      .summary = "Serve the dashboard on this machine, and print its address",
      .examples = {"ui", "ui --port 7000 --no-open", "ui --server https://codelore.example.com"},
      .options = {{"port", Kind::kValue, "PORT", "On the loopback interface (any free one)"},
                  {"open", Kind::kFlag, "",
                   "Open it in a browser (on a terminal); --no-open does not"},
                  {"assets", Kind::kValue, "DIR", "Serve the dashboard's files from a folder"}},
      .run = RunUi};
}

}  // namespace codelore::cli
