#include "cli/commands/knowledge/run_action.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "cli/client.h"
#include "cli/commands/knowledge/push.h"
#include "cli/common_options.h"
#include "cli/output.h"
#include "lib/encoding/decode.h"
#include "lib/encoding/file_name.h"
#include "lib/privacy/team.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/knowledge/documents/input.h"
#include "services/mcp/tools/knowledge/knowledge_tool.h"
#include "services/mcp/tools/run_tool.h"

namespace codelore::cli {
namespace {

namespace fs = std::filesystem;

std::string ArgumentName(std::string_view option) {
  if (option == "chunk-tokens") return "maxTokens";
  std::string name;
  for (size_t i = 0; i < option.size(); ++i) {
    name += option[i] == '-' ? absl::ascii_toupper(option[++i]) : option[i];
  }
  return name;
}

// A value that is not of the parameter's type stays a string, for the tool to complain about.
mcp::Json ValueOf(const mcp::Parameter& parameter, const std::vector<std::string>& values) {
  if (parameter.type == mcp::ParameterType::kStrings) return values;
  if (parameter.type == mcp::ParameterType::kString) return values.back();
  return mcp::ParseJson(values.back()).value_or(values.back());
}

absl::StatusOr<std::string> AsText(std::string bytes) {
  std::optional<std::string> text = DecodeText(std::move(bytes));
  if (!text) return absl::InvalidArgumentError("the input is not text; give a file's path instead");
  return *std::move(text);
}

// Reads stdin for "-", and a conversation from the file that it names. A path starts at `folder`.
absl::Status AddSubject(std::string subject, const std::filesystem::path& folder,
                        mcp::Json& arguments) {
  const std::string action = arguments["action"];
  const bool takes_input = action == "add" || action == "import";
  if (subject == "-" && action != "import") {
    ASSIGN_OR_RETURN(arguments["text"], AsText({std::istreambuf_iterator<char>(std::cin), {}}));
    return absl::OkStatus();
  }
  if (takes_input || action == "ingest_conversation") {
    ASSIGN_OR_RETURN(const knowledge::InputType type,
                     knowledge::ClassifyInput(
                         subject, action == "import" ? "file" : arguments.value("inputType", ""),
                         EscapeFileName(folder.native())));
    if (type == knowledge::InputType::kFile && !subject.starts_with("file:") &&
        !subject.starts_with('~')) {
      subject = EscapeFileName((folder / subject).native());
    }
    if (type == knowledge::InputType::kFile && !takes_input) {
      ASSIGN_OR_RETURN(knowledge::InputFile file,
                       knowledge::ReadAnyFile(subject, EscapeFileName(folder.native())));
      arguments.emplace("source", file.path);
      ASSIGN_OR_RETURN(subject, AsText(std::move(file.bytes)));
    }
  }
  arguments[takes_input                                ? "input"
            : action == "retract" || action == "erase" ? "id"
                                                       : "text"] = subject;
  return absl::OkStatus();
}

// The files that some words name, and the documents in the folders that they name. A name may have
// spaces. Empty unless every word is part of one.
std::vector<fs::path> DocumentsIn(std::string_view words, const fs::path& folder) {
  constexpr auto kEndings = std::to_array<std::string_view>(
      {".md", ".markdown", ".txt", ".rst", ".pdf", ".docx", ".html", ".htm", ".csv", ".tsv"});
  std::vector<fs::path> files;
  std::string name;
  std::error_code error;
  if (fs::is_regular_file(folder / words, error)) return {folder / words};
  for (const std::string_view word : absl::StrSplit(words, ' ')) {
    absl::StrAppend(&name, name.empty() ? "" : " ", word);
    const fs::path path = folder / name;
    if (name.empty() || !fs::exists(path, error)) continue;
    name.clear();
    if (!fs::is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    const size_t first = files.size();
    for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error)) {
      const std::string file = entry->path().filename();
      if (file.starts_with('.') || file == "node_modules" || entry->is_symlink(error)) {
        entry.disable_recursion_pending();
      } else if (std::ranges::count(
                     kEndings, absl::AsciiStrToLower(entry->path().extension().native())) > 0) {
        files.push_back(entry->path());
      }
    }
    std::sort(files.begin() + first, files.end());
  }
  return name.empty() ? files : std::vector<fs::path>();
}

// The tool runs in this process, since no call to the host may do what only a person may.
absl::Status RunAndPrint(Client& client, const mcp::Json& arguments, bool as_json) {
  mcp::ToolResult result;
  RETURN_IF_ERROR(client.Run([&](mcp::ToolCall& call) {
    result = mcp::RunTool(mcp::PersonalKnowledgeTool(), mcp::DumpJson(arguments), call.backends(),
                          call.caller(), call.scope(),
                          as_json ? mcp::Form::kTextAndData : mcp::Form::kText);
    if (result.question.has_value()) return call.AskClone(*result.question);
    return absl::Status(result.code, result.text);
  }));
  return PrintLine(as_json ? result.data : result.text);
}

// A refusal does not stop the others.
absl::Status AddEach(Client& client, const std::vector<fs::path>& files, mcp::Json arguments,
                     bool as_json) {
  size_t refused = 0;
  for (const fs::path& file : files) {
    arguments["input"] = EscapeFileName(file.native());
    const absl::Status added = RunAndPrint(client, arguments, as_json);
    if (added.ok()) continue;
    if (files.size() == 1) return added;
    std::cerr << added.message() << "\n";
    ++refused;
  }
  if (refused == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(refused, " of ", files.size(), " documents were not added"));
}

}  // namespace

absl::Status RunKnowledgeAction(const std::string& action, const std::vector<Option>& options,
                                Invocation invocation) {
  if (invocation.Flag("team")) {
    if (invocation.Has("repo"))
      return absl::InvalidArgumentError("give --team or --repo, not both");
    invocation.values["repo"] = {std::string(privacy::kTeam)};
  }
  if (action == "push") return PushKnowledge(invocation);
  const std::vector<mcp::Parameter> parameters = mcp::AllParameters(mcp::PersonalKnowledgeTool());
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
  if (invocation.Flag("team") && client->server() == nullptr) {
    return absl::InvalidArgumentError("--team needs --server URL, or CODELORE_SERVER");
  }
  mcp::Json arguments = SnapshotArguments(invocation);
  for (const Option& option : options) {
    const auto parameter =
        std::ranges::find(parameters, ArgumentName(option.name), &mcp::Parameter::name);
    if (!invocation.Has(option.name) || parameter == parameters.end()) continue;
    arguments[std::string(parameter->name)] =
        ValueOf(*parameter, invocation.values.at(option.name));
  }
  arguments["action"] = action;
  const std::string_view subject = invocation.Has("subject") ? "subject" : "input";
  if (action == "add" && invocation.Has(subject) && invocation.Value("input-type") != "text") {
    const std::vector<fs::path> files =
        DocumentsIn(invocation.Value(subject), client->working_folder());
    if (!files.empty()) return AddEach(*client, files, arguments, invocation.Flag("json"));
  }
  if (invocation.Has(subject)) {
    RETURN_IF_ERROR(AddSubject(invocation.Value(subject), client->working_folder(), arguments));
  }
  return RunAndPrint(*client, arguments, invocation.Flag("json"));
}

}  // namespace codelore::cli
