// The baseline for indexing: reads "LANGUAGE PATH" lines, and parses each file with tree-sitter.
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

#include "third_party/grammars/all.h"
#include "tree_sitter/api.h"

int main() {
  const std::map<std::string, const TSLanguage*> grammars = {
      {"c", tree_sitter_c()},
      {"cpp", tree_sitter_cpp()},
      {"csharp", tree_sitter_c_sharp()},
      {"go", tree_sitter_go()},
      {"java", tree_sitter_java()},
      {"javascript", tree_sitter_javascript()},
      {"kotlin", tree_sitter_kotlin()},
      {"php", tree_sitter_php()},
      {"python", tree_sitter_python()},
      {"ruby", tree_sitter_ruby()},
      {"rust", tree_sitter_rust()},
      {"tsx", tree_sitter_tsx()},
      {"typescript", tree_sitter_typescript()},
  };
  TSParser* parser = ts_parser_new();
  for (std::string language, path; std::getline(std::cin >> language >> std::ws, path);) {
    const auto grammar = grammars.find(language);
    if (grammar == grammars.end()) continue;
    std::stringstream text;
    text << std::ifstream(path).rdbuf();
    ts_parser_set_language(parser, grammar->second);
    ts_tree_delete(ts_parser_parse_string(parser, nullptr, text.str().c_str(), text.view().size()));
  }
  ts_parser_delete(parser);
}
