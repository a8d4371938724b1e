# The marker below keeps Bazel from downloading its default rule sets.
# __SKIP_WORKSPACE_SUFFIX__
workspace(name = "codelore")

local_repository(
    name = "platforms",
    path = __embedded_dir__ + "/platforms",
)

load("//bazel:repositories.bzl", "conda_environment", "npm_grammars", "npm_packages")

conda_environment(
    name = "deps",
    build_file = "//bazel:deps.BUILD",
    prefix_variable = "CODELORE_LIBRARIES_PREFIX",
)

conda_environment(
    name = "lint",
    build_file = "//bazel:lint.BUILD",
    prefix_variable = "CODELORE_LINT_PREFIX",
)

npm_grammars(
    name = "grammars",
    folders = {
        "c": "tree-sitter-c",
        "cpp": "tree-sitter-cpp",
        "csharp": "tree-sitter-c-sharp",
        "go": "tree-sitter-go",
        "java": "tree-sitter-java",
        "javascript": "tree-sitter-javascript",
        "kotlin": "@tree-sitter-grammars/tree-sitter-kotlin",
        "php": "tree-sitter-php/php",
        "python": "tree-sitter-python",
        "ruby": "tree-sitter-ruby",
        "rust": "tree-sitter-rust",
        "tsx": "tree-sitter-typescript/tsx",
        "typescript": "tree-sitter-typescript/typescript",
    },
    lock = "//third_party/grammars:package-lock.json",
    manifest = "//third_party/grammars:package.json",
)

npm_packages(
    name = "dashboard_packages",
    lock = "//clients/dashboard:package-lock.json",
    manifest = "//clients/dashboard:package.json",
)

register_toolchains("@deps//:toolchain")
