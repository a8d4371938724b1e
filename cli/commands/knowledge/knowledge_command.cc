#include "cli/commands/knowledge/knowledge_command.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "cli/commands/ask.h"
#include "cli/commands/knowledge/run_action.h"

namespace codelore::cli {
namespace {

using enum Option::Kind;
using Options = std::vector<Option>;

// `action` is the tool's name for it, which works as the subcommand's too.
Command Action(std::string action, Command command) {
  command.aliases = {action, absl::StrReplaceAll(action, {{"_", "-"}})};
  command.run = [action = std::move(action), options = command.options](const Invocation& given) {
    return RunKnowledgeAction(action, options, given);
  };
  return command;
}

Option TextOption() { return {"text", kValue, "TEXT", "The same as TEXT"}; }
Option IdOption() { return {"id", kValue, "ID", "The same as ID"}; }
Option InputOption() { return {"input", kValue, "PATH", "The same as the first argument"}; }
Option ModelOption() {
  return {"model", kValue, "NAME", "The language model, where the settings name an endpoint"};
}

Options ForWriting(Options options) {
  options.insert(options.end(),
                 {{"source", kValue, "LABEL", "Where it comes from"},
                  {"author", kValue, "NAME", "Who wrote it (git's user.name)"},
                  {"about", kList, "CODE", "The symbols and paths that it concerns"},
                  {"valid-from", kValue, "TIME", "When it became true (now)"},
                  {"valid-to", kValue, "TIME", "When it stopped being true"},
                  {"supersedes", kList, "ID", "What it replaces: ids, entity names or sources"},
                  ModelOption()});
  return options;
}

Options ForReading() {
  return {{"subject", kText, "TEXT", "A question, an entity's name or an id"},
          TextOption(),
          {"semantic-query", kValue, "TEXT", "Likewise"},
          {"search-facts", kValue, "TEXT", "Likewise, but only in relationships and passages"},
          {"type", kValue, "TYPE", "Only such entities or passages"},
          {"relation-type", kValue, "TYPE", "Only such relationships"},
          {"source", kValue, "PREFIX", "Only what comes from there"},
          {"speaker", kValue, "NAME", "Only what this person said"},
          {"text-contains", kValue, "TEXT", "Only what has this in its text"},
          {"from", kValue, "TIME", "Only what began or ended from then"},
          {"to", kValue, "TIME", "And up to then"},
          {"timeline", kFlag, "", "The history, oldest first"},
          {"include-history", kFlag, "", "Also what has ended"},
          {"min-relevance", kValue, "0..1", "Leave out what has faded below this"},
          {"limit", kValue, "N", "How many items (20)"},
          CursorOption()};
}

Command Store() {
  return Action(
      "store",
      {.name = "store",
       .summary = "Store a note, an entity or a relationship",
       .examples = {"knowledge store We decided to use JWT because sessions do not scale",
                    "knowledge store Billing --type Service",
                    "knowledge store --head-text Billing --type OWNED_BY --tail-text Payments"},
       .options =
           ForWriting({{"subject", kText, "TEXT", "The note, or the entity's name; - reads stdin"},
                       TextOption(),
                       {"type", kValue, "TYPE", "Of the entity or relationship"},
                       {"head-text", kValue, "NAME", "The entity that a relationship leads from"},
                       {"head-type", kValue, "TYPE", "Its type"},
                       {"tail-text", kValue, "NAME", "The entity that it leads to"},
                       {"tail-type", kValue, "TYPE", "Its type"},
                       {"fact", kValue, "TEXT", "The relationship as a sentence"},
                       {"single-valued", kFlag, "", "In this type, a new tail ends the old one"},
                       {"confidence", kValue, "0..1", "How sure it is (0.9)"},
                       {"properties", kValue, "JSON", "An object"}})});
}

Command Add() {
  return Action(
      "add",
      {.name = "add",
       .summary = "Add documents: Markdown, text, PDF, DOCX, HTML or CSV",
       .examples = {"knowledge add docs/design.pdf docs/decisions",
                    "knowledge add https://example.com/design.html"},
       .options = ForWriting(
           {{"subject", kText, "PATH...", "Files and folders, a URL or a text; - reads stdin"},
            InputOption(),
            {"text", kValue, "TEXT", "The document itself"},
            {"input-type", kValue, "file|url|text", "What the input is, if that is unclear"},
            {"chunk-tokens", kValue, "N", "The size of a passage (512)"}})});
}

Command IngestConversation() {
  return Action("ingest_conversation",
                {.name = "ingest-conversation",
                 .summary = "Add a chat log or a transcript",
                 .examples = {"knowledge ingest-conversation standup.txt --valid-from 2026-03-02"},
                 .options = ForWriting(
                     {{"subject", kText, "FILE", "Or the conversation itself; - reads stdin"},
                      {"text", kValue, "TEXT", "The conversation itself"},
                      Offering({"auto", "chat", "timestamped", "webvtt", "paragraphs"},
                               {"format", kValue, "FORMAT",
                                "auto (the default), chat, timestamped, webvtt or paragraphs"})})});
}

Command Import() {
  return Action("import",
                {.name = "import",
                 .summary = "Store many items from a file",
                 .examples = {"knowledge import facts.jsonl"},
                 .options = ForWriting(
                     {{"subject", kText, "FILE", "One JSON object a line, with store's arguments"},
                      InputOption()})});
}

Command Recall() {
  return Action("recall", {.name = "recall",
                           .summary = "Ask what is known, now or at another time",
                           .examples = {"knowledge recall why do we use JWT",
                                        "knowledge recall Billing --at 2026-01-15",
                                        "knowledge recall Billing --timeline"},
                           .options = ForReading()});
}

Command Query() {
  return Action("query_knowledge", {.name = "query",
                                    .summary = "Like recall, but without a text it lists entities",
                                    .examples = {"knowledge query --type Service"},
                                    .options = ForReading()});
}

Command Retract() {
  return Action("retract",
                {.name = "retract",
                 .summary = "Say that an item was never true, or stopped being so; history stays",
                 .examples = {"knowledge retract p4kq0v7m2c9xe --valid-to 2026-03-01"},
                 .options = {{"subject", kWord, "ID", "As recall shows it"},
                             IdOption(),
                             {"valid-to", kValue, "TIME", "When it stopped being true"}}});
}

Command Erase() {
  return Action("erase", {.name = "erase",
                          .summary = "Delete an item or a source for good, with its history",
                          .examples = {"knowledge erase --source docs/salaries.csv",
                                       "knowledge erase p4kq0v7m2c9xe"},
                          .options = {{"subject", kWord, "ID", "As recall shows it"},
                                      IdOption(),
                                      {"source", kValue, "LABEL", "All that comes from there"}}});
}

Command Resolve() {
  return Action(
      "resolve_entities",
      {.name = "resolve",
       .summary = "Merge entities that are the same, and list those that may be",
       .examples = {"knowledge resolve", "knowledge resolve --candidate-threshold 0.7"},
       .options = {{"auto-merge-threshold", kValue, "0..1", "Merge from this similarity (0.95)"},
                   {"candidate-threshold", kValue, "0..1", "Propose from this one (0.85)"},
                   {"merge", kList, "ID", "Merge these entities into the first"},
                   {"unmerge", kList, "ID", "Undo the merges of these"},
                   ModelOption(),
                   CursorOption()}});
}

Command Decay() {
  return Action("decay_and_prune",
                {.name = "decay",
                 .summary = "List or hide what has not been used for long",
                 .examples = {"knowledge decay", "knowledge decay --min-relevance 0.05 --prune"},
                 .options = {{"prune", kFlag, "", "Hide what has faded"},
                             {"min-relevance", kValue, "0..1", "The least to keep (0.1)"},
                             {"decay-rate", kValue, "0..1", "What a day without use takes (0.013)"},
                             {"min-age", kValue, "MS", "When fading starts (7 days)"},
                             CursorOption()}});
}

Command Stats() {
  return Action("get_knowledge_stats", {.name = "stats",
                                        .summary = "Count what is stored",
                                        .examples = {"knowledge stats"},
                                        .options = {CursorOption()}});
}

Command Push() {
  return Action("push", {.name = "push",
                         .summary = "Copy this project's knowledge to a team server",
                         .examples = {"knowledge push --server https://codelore.example.com"}});
}

}  // namespace

Command KnowledgeCommand() {
  return {
      .name = "knowledge",
      .summary = "Store and recall what the team knows",
      .options = {{"team", kFlag, "", "On a server: the team's knowledge, not one repository's"}},
      .subcommands = {Store(), Add(), IngestConversation(), Import(), Recall(), Query(), Retract(),
                      Erase(), Resolve(), Decay(), Stats(), Push()}};
}

}  // namespace codelore::cli
