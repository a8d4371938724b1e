#include "tests/freshness/random_project.h"

#include <filesystem>
#include <span>

#include "absl/strings/str_cat.h"

namespace codelore::ingest {
namespace {

// $f is a function, $T a type, $m a method, and $p, $t and $g a Python, TypeScript or Go module.
constexpr std::string_view kPython[] = {
    "from $p import $f, $T",
    "from $p import $f as $f",
    "from $p import *",
    "import $p as mod",
    "def $f() -> $T:\n    return $f()",
    "def $f(x: $T):\n    x.$m().$m()\n    return $T()",
    "def $f(x):\n    mod.$f().$m()\n    x.$m()",
    "class $T($T):\n    def $m(self) -> '$T':\n        return self.$m()",
    "class $T:\n  def __init__(self): self.part = $f()\n  def $m(self): self.part.$m()",
    "$f = $T()",
    "$f().$m()\n$T().part.$m()",
    "__all__ = ['$f', '$T']",
    "def broken(:",
};

constexpr std::string_view kTypeScript[] = {
    "import { $f, $T } from '$t';",
    "import * as mod from '$t';",
    "import $f from '$t';",
    "export * from '$t';",
    "export { $f as $f, $T } from '$t';",
    "export function $f(): $T { return $f(); }",
    "export function $f(x: $T) { x.$m().$m(); return new $T(); }",
    "export default function () { return mod.$f().$m(); }",
    "export class $T extends $T { $m(): $T { return this.$m(); } }",
    "export class $T implements $T { part = $f(); $m() { this.part.$m(); } }",
    "export interface $T { $m(): $T; }",
    "export const $f = () => $f();",
    "$f().$m(); new $T().part.$m();",
};

constexpr std::string_view kGo[] = {
    "func $f() *$T { return $f() }",
    "func $f(x mod.$T) mod.$T { x.$m().$m(); return mod.$f() }",
    "type $T struct { $T }",
    "type $T struct { mod.$T; part *$T }",
    "type $T interface { $m() *$T }",
    "type $T = mod.$T",
    "func (t *$T) $m() *$T { t.part.$m(); return t.$m() }",
    "func (t $T) $m() { $f().$m() }",
    "var value = mod.$f().$m()",
};

}  // namespace

RandomProject::RandomProject(unsigned seed) : random_(seed) {
  for (int i = 0; i < 8; ++i) {
    for (const char* ending : {".py", ".ts", ".go"}) WriteSource(SourcePath(ending));
  }
  project_.Write("go/go.mod", "module example.com/app\n");
  project_.Commit();
}

std::string RandomProject::Pick(std::initializer_list<std::string> choices) {
  return choices.begin()[random_() % choices.size()];
}

std::string RandomProject::Fill(std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char kind = pattern[i] == '$' ? pattern[++i] : '\0';
    if (kind == '\0') text += pattern[i];
    if (kind == 'f') text += Pick({"Load", "Make", "Open"});
    if (kind == 'T') text += Pick({"Base", "Node", "Tree"});
    if (kind == 'm') text += Pick({"Next", "Run"});
    if (kind == 'p')
      text += Pick({"app", "app.a", "app.b", "app.sub", "app.sub.a", "a", "requests"});
    if (kind == 't')
      text += Pick({"./a", "./b", "./sub", "../a", "@/a", "@/sub/b", "lib", "react"});
    if (kind == 'g') text += Pick({"example.com/app/a", "example.com/app/b", "example.com/new/a"});
  }
  return text;
}

std::string RandomProject::SourcePath(std::string_view ending) {
  if (ending == ".go") return Pick({"go/a/", "go/b/", "go/"}) + Pick({"x.go", "y.go", "x_test.go"});
  if (ending == ".py") {
    const std::string folder = Pick({"py/app/", "py/app/", "py/app/sub/", "py/"});
    return folder + Pick({"a.py", "b.py", "__init__.py"});
  }
  const std::string folder = Pick({"web/src/", "web/src/", "web/src/sub/", "web/lib/"});
  return folder + Pick({"a.ts", "b.ts", "index.ts", "a.tsx"});
}

std::string RandomProject::Statement(std::string_view path) {
  std::span<const std::string_view> statements = kTypeScript;
  if (path.ends_with(".py")) statements = kPython;
  if (path.ends_with(".go")) statements = kGo;
  return Fill(statements[random_() % statements.size()]) + "\n";
}

std::string RandomProject::WriteSource(const std::string& path) {
  std::string text;
  if (path.ends_with(".go")) {
    const std::string folder = std::filesystem::path(path).parent_path().filename();
    text =
        Fill(absl::StrCat("package ", folder == "go" ? "main" : folder, "\nimport mod \"$g\"\n"));
  }
  for (int count = 1 + random_() % 7; count > 0; --count) text += Statement(path);
  project_.Write(path, text);
  return absl::StrCat("write ", path, ":\n", text);
}

std::string RandomProject::WriteConfig() {
  const std::pair<std::string, std::string> configs[] = {
      {"web/tsconfig.json", Pick({R"({"compilerOptions": {"paths": {"@/*": ["./src/*"]}}})",
                                  R"({"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}})",
                                  R"({"compilerOptions": {"baseUrl": "."}})",
                                  R"({"extends": "./tsconfig.base.json"})", "{broken"})},
      {"web/tsconfig.base.json", Pick({R"({"compilerOptions": {"baseUrl": "."}})", "{}"})},
      {"web/lib/package.json",
       Pick({R"({"name": "lib", "main": "a.ts"})", R"({"name": "react", "main": "b.ts"})"})},
      {"go/go.mod", Pick({"module example.com/app\n", "module example.com/new\n"})},
      {"py/pyproject.toml", "[project]\nname = 'app'\ndependencies = ['requests']\n"},
      {".gitignore", Pick({"sub/\n", "b.*\n", "*.ts\n!a.ts\n"})},
      {".codelore.toml", Pick({"excludes = ['sub']", "languages = ['go', 'python']",
                               "max_file_size = 200", "watch = false", "broken ="})},
  };
  const auto& [path, text] = configs[random_() % std::size(configs)];
  if (OneIn(4)) return Try("rm " + path);
  project_.Write(path, text);
  return absl::StrCat("write ", path, ": ", text);
}

std::string RandomProject::Try(const std::string& command) {
  project_.Run(absl::StrCat("(", command, ") > /dev/null 2>&1; true"));
  return command;
}

std::string RandomProject::Change() {
  const std::string ending = Pick({".py", ".ts", ".go"});
  const std::string path = SourcePath(ending);
  switch (random_() % 12) {
    case 0:
      return Try("rm " + path);
    case 1:
      return Try(absl::StrCat("mv ", path, " ", SourcePath(ending)));
    case 2:
      return Try(Pick({"mv py/app/sub py/app/a", "mv py/app/a py/app/sub", "rm -r web/src/sub",
                       "mv web/lib web/src/sub", "mv go/a go/c; mv go/b go/a; mv go/c go/b"}));
    case 3:
    case 4:
      return WriteConfig();
    case 5:
      return Try(Pick({"git add -A; git commit -m Change", "git stash -u", "git checkout -f HEAD~",
                       "git checkout -f main"}));
    case 6:
    case 7:
      // The smallest edits are the ones that a linker is tempted to think harmless.
      return Try(absl::StrCat(
          "sed -i '", Fill(Pick({"s/$T/$T/", "2s/$f/$f/", "s/$m/$m/", "3d", "1G"})), "' ", path));
    case 8:
      if (!OneIn(3)) return WriteSource(path);
      project_.Write(path, std::string(8, '\0'));
      return "make binary " + path;
    default:
      return WriteSource(path);
  }
}

}  // namespace codelore::ingest
