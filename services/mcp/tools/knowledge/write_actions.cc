#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/encoding/decode.h"
#include "lib/privacy/team.h"
#include "lib/rpc/limits.h"
#include "lib/status/macros.h"
#include "services/knowledge/documents/input.h"
#include "services/mcp/render/knowledge/answers.h"
#include "services/mcp/tools/knowledge/actions.h"
#include "services/mcp/tools/knowledge/knowledge_tool.h"
#include "services/mcp/tools/notes/notes_client.h"
#include "services/mcp/tools/projects.h"

namespace codelore::mcp {
namespace {

constexpr int kImportBatch = 2000;

absl::StatusOr<v1::WriteOptions> OptionsIn(const Arguments& arguments) {
  v1::WriteOptions options;
  options.mutable_provenance()->set_source(arguments.String("source"));
  options.mutable_provenance()->set_author(arguments.String("author"));
  ASSIGN_OR_RETURN(const auto from, TimeArgument(arguments, "validFrom"));
  ASSIGN_OR_RETURN(const auto to, TimeArgument(arguments, "validTo"));
  if (from) options.set_valid_from(*from);
  if (to) options.set_valid_to(*to);
  for (const std::string& name : arguments.Strings("supersedes")) options.add_supersedes(name);
  for (const std::string& name : arguments.Strings("about")) options.add_about(name);
  options.set_model(arguments.String("model"));
  return options;
}

// Fills in the request's context and options. A write does not depend on the index: if that is not
// ready, or cannot be built, the write only lacks its snapshot.
template <typename Request>
absl::StatusOr<Snapshot> Prepare(ToolCall& call, Request& request) {
  ASSIGN_OR_RETURN(Snapshot project, call.Identify());
  *request.mutable_context() = project.context;
  ASSIGN_OR_RETURN(*request.mutable_options(), OptionsIn(call.arguments()));
  v1::Provenance& provenance = *request.mutable_options()->mutable_provenance();
  if (provenance.author().empty() && !call.backends().is_shared()) {
    provenance.set_author(project.resolved.user());
  }
  if (project.context.repository() == privacy::kTeam) return project;
  const absl::StatusOr<Snapshot> snapshot =
      call.Aside().ResolveRevision(call.arguments().String("rev"));
  if (snapshot.ok()) {
    // What is written is shared, so it must not lead to the writer's private edits.
    project.id = snapshot->shared_id;
    provenance.set_snapshot(snapshot->shared_id);
    provenance.set_commit(snapshot->shared_commit);
  } else if (call.arguments().Has("rev") || call.question().has_value()) {
    return snapshot.status();
  }
  return project;
}

// Ties what was written to the code that it mentions, and says what that is. The write stands
// whatever happens here.
std::string Anchor(const ToolCall& call, const Snapshot& project, v1::RememberResponse& written) {
  std::set<std::string> distinct;
  for (const v1::KnowledgeItem& item : written.items()) {
    distinct.insert(item.mentions().begin(), item.mentions().end());
  }
  if (distinct.empty() || project.context.repository() == privacy::kTeam) return "";
  if (project.id.empty()) {
    written.add_warnings("the index is not ready, so changes to the code will not flag this");
    return "";
  }
  const auto links =
      NotesClient(call, project).Anchor(std::vector(distinct.begin(), distinct.end()));
  if (!links.ok()) {
    written.add_warnings(absl::StrCat("not tied to the code: ", links.status().message()));
    return "";
  }
  for (const std::string& name : call.arguments().Strings("about")) {
    if (std::ranges::count(*links, name, &v1::CodeLink::mention) > 0) continue;
    written.add_warnings(absl::StrCat("no code is named ", Quoted(name), " yet"));
  }
  v1::LinkedNote note;
  note.mutable_links()->Assign(links->begin(), links->end());
  return DescribeLinks(note);
}

Answer Report(const ToolCall& call, const Snapshot& project, v1::RememberResponse written) {
  std::string code = Anchor(call, project, written);
  return RenderWrite(std::move(written), std::move(code));
}

absl::StatusOr<v1::Statement> StatementIn(const Arguments& arguments) {
  v1::Statement statement;
  const bool extracts = arguments.Boolean("extract", false);
  if (arguments.Has("headText") || arguments.Has("tailText")) {
    ASSIGN_OR_RETURN(*statement.mutable_head()->mutable_text(),
                     arguments.Needed("headText", "a relationship"));
    ASSIGN_OR_RETURN(*statement.mutable_tail()->mutable_text(),
                     arguments.Needed("tailText", "a relationship"));
    statement.mutable_head()->set_type(arguments.String("headType"));
    statement.mutable_tail()->set_type(arguments.String("tailType"));
    statement.set_text(arguments.String("fact", arguments.String("text")));
    statement.set_type(arguments.String("type", arguments.String("relationType")));
    if (arguments.Has("singleValued")) {
      statement.set_single_valued(arguments.Boolean("singleValued", false));
    }
  } else {
    statement.set_text(arguments.String("text", arguments.String("fact")));
    if (statement.text().empty()) {
      return absl::InvalidArgumentError("store needs `text`, or `headText` and `tailText`");
    }
    if (!extracts) statement.set_type(arguments.String("type"));
  }
  if (arguments.Has("confidence")) statement.set_confidence(arguments.Number("confidence", 0));
  if (arguments.String("properties") != "{}")
    statement.set_properties(arguments.String("properties"));
  return statement;
}

// Where an agent's documents may lie.
absl::StatusOr<std::vector<std::string>> ReadableFolders(const ToolCall& call,
                                                         const std::string& root) {
  if (call.backends().place == Place::kServer) {
    return absl::PermissionDeniedError(
        "a server reads no files: send the text with inputType \"text\", or run `codelore "
        "knowledge "
        "add FILE --server URL` where the file is");
  }
  std::vector<std::string> roots;
  if (!call.backends().is_shared()) {
    ASSIGN_OR_RETURN(roots, call.backends().projects->List());
  }
  if (!root.empty()) roots.insert(roots.begin(), root);
  return roots;
}

absl::StatusOr<Answer> AddDocument(ToolCall& call, bool from_anywhere) {
  const Arguments& arguments = call.arguments();
  const bool is_text = !arguments.Has("input") && arguments.Has("text");
  ASSIGN_OR_RETURN(const std::string input, arguments.Needed(is_text ? "text" : "input", "add"));
  v1::AddDocumentRequest request;
  ASSIGN_OR_RETURN(const Snapshot project, Prepare(call, request));
  const std::string root = project.is_local ? project.resolved.root() : "";
  ASSIGN_OR_RETURN(
      const knowledge::InputType type,
      knowledge::ClassifyInput(input, is_text ? "text" : arguments.String("inputType"), root));
  if (type == knowledge::InputType::kFile) {
    ASSIGN_OR_RETURN(const std::vector<std::string> roots, ReadableFolders(call, root));
    ASSIGN_OR_RETURN(knowledge::InputFile file, from_anywhere
                                                    ? knowledge::ReadAnyFile(input, root)
                                                    : knowledge::ReadFileInside(input, roots));
    request.set_path(std::move(file.path));
    request.set_content(std::move(file.bytes));
  } else if (type == knowledge::InputType::kUrl) {
    request.set_url(absl::StripAsciiWhitespace(input));
  } else {
    request.set_content(input);
  }
  request.set_chunk_tokens(arguments.Integer("maxTokens", 0));
  ASSIGN_OR_RETURN(auto response, AskKnowledge(call, &KnowledgeStub::AddDocument, request));
  return Report(call, project, std::move(response));
}

absl::StatusOr<v1::Statement> ReadLine(std::string_view line,
                                       absl::Span<const Parameter> parameters) {
  ASSIGN_OR_RETURN(const Arguments arguments, Arguments::Parse(line, parameters));
  ASSIGN_OR_RETURN(v1::Statement statement, StatementIn(arguments));
  ASSIGN_OR_RETURN(*statement.mutable_options(), OptionsIn(arguments));
  return statement;
}

}  // namespace

absl::StatusOr<Answer> StoreKnowledge(ToolCall& call) {
  if (call.arguments().Has("format") && !call.arguments().Has("headText")) {
    return IngestConversation(call);
  }
  v1::RememberRequest request;
  ASSIGN_OR_RETURN(*request.add_statements(), StatementIn(call.arguments()));
  ASSIGN_OR_RETURN(const Snapshot project, Prepare(call, request));
  ASSIGN_OR_RETURN(auto response, AskKnowledge(call, &KnowledgeStub::Remember, request));
  return Report(call, project, std::move(response));
}

absl::StatusOr<Answer> AddProjectDocument(ToolCall& call) {
  return AddDocument(call, /*from_anywhere=*/false);
}

absl::StatusOr<Answer> AddAnyDocument(ToolCall& call) {
  return AddDocument(call, /*from_anywhere=*/true);
}

absl::StatusOr<Answer> IngestConversation(ToolCall& call) {
  v1::AddConversationRequest request;
  ASSIGN_OR_RETURN(*request.mutable_text(), call.arguments().Needed("text", "a conversation"));
  request.set_format(call.arguments().String("format"));
  ASSIGN_OR_RETURN(const Snapshot project, Prepare(call, request));
  ASSIGN_OR_RETURN(auto response, AskKnowledge(call, &KnowledgeStub::AddConversation, request));
  return Report(call, project, std::move(response));
}

absl::StatusOr<Answer> ImportKnowledge(ToolCall& call) {
  ASSIGN_OR_RETURN(const std::string path, call.arguments().Needed("input", "import"));
  v1::RememberRequest common;
  ASSIGN_OR_RETURN(const Snapshot project, Prepare(call, common));
  ASSIGN_OR_RETURN(knowledge::InputFile file,
                   knowledge::ReadAnyFile(path, project.resolved.root()));
  const std::optional<std::string> text = DecodeText(std::move(file.bytes));
  if (!text) return absl::InvalidArgumentError(path + " is not text");
  std::vector<Parameter> parameters = KnowledgeTool().parameters;
  parameters.front() = {.name = "action", .choices = {"store"}};

  // All lines are read before any is stored.
  std::vector<v1::RememberRequest> batches;
  size_t bytes = 0;
  int number = 0;
  for (const std::string_view line : absl::StrSplit(*text, '\n')) {
    ++number;
    if (absl::StripAsciiWhitespace(line).empty()) continue;
    absl::StatusOr<v1::Statement> statement = ReadLine(line, parameters);
    if (!statement.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(path, ":", number, ": ", statement.status().message()));
    }
    if (batches.empty() || batches.back().statements_size() == kImportBatch ||
        bytes > rpc::kBatchBytes) {
      batches.push_back(common);
      bytes = 0;
    }
    bytes += line.size();
    *batches.back().add_statements() = *std::move(statement);
  }
  size_t stored = 0;
  v1::RememberResponse total;
  for (const v1::RememberRequest& batch : batches) {
    auto response = AskKnowledge(call, &KnowledgeStub::Remember, batch);
    if (!response.ok()) {
      return absl::Status(response.status().code(),
                          absl::StrCat(response.status().message(), "; the first ", stored,
                                       " statements are stored, and importing again is safe"));
    }
    Anchor(call, project, *response);
    stored += batch.statements_size();
    total.set_added(total.added() + response->added());
    total.set_ended_total(total.ended_total() + response->ended_total());
    total.set_known_at(response->known_at());
  }
  Answer answer;
  answer.Add(absl::StrCat("Imported ", stored, " statements: ", total.added(), " new items, ",
                          total.ended_total(), " ended."));
  answer.AddMessage(std::move(total));
  return answer;
}

}  // namespace codelore::mcp
