"""Repository rules that bring in prebuilt libraries, npm packages and the tree-sitter grammars."""

def _conda_environment_impl(ctx):
    prefix = ctx.getenv(ctx.attr.prefix_variable)
    if not prefix:
        fail("%s is not set: run Bazel through ./dev" % ctx.attr.prefix_variable)
    for folder in ["bin", "lib"]:
        ctx.symlink(prefix + "/" + folder, folder)
    ctx.template("BUILD.bazel", ctx.attr.build_file, {"%PREFIX%": prefix}, executable = False)
    ctx.file("prefix.bzl", "PREFIX = %r\n" % prefix, executable = False)

conda_environment = repository_rule(
    implementation = _conda_environment_impl,
    doc = "Wraps a conda environment that ./dev has installed.",
    attrs = {
        "build_file": attr.label(doc = "Its targets; %PREFIX% stands for the environment's path."),
        "prefix_variable": attr.string(doc = "The environment variable that holds that path."),
    },
)

_NPM_ATTRIBUTES = {"lock": attr.label(), "manifest": attr.label()}

def _install_npm_packages(ctx):
    ctx.file("package.json", ctx.read(ctx.attr.manifest))
    ctx.file("package-lock.json", ctx.read(ctx.attr.lock))
    result = ctx.execute(["npm", "ci", "--ignore-scripts", "--legacy-peer-deps", "--prefer-offline", "--no-audit"])
    if result.return_code:
        fail("npm could not install the packages of %s:\n%s" % (ctx.attr.manifest, result.stderr))

def _npm_packages_impl(ctx):
    _install_npm_packages(ctx)
    ctx.file("BUILD.bazel", 'exports_files(["package-lock.json"])\n')

npm_packages = repository_rule(
    implementation = _npm_packages_impl,
    doc = "Installs locked npm packages, and runs no install script. The lock stands for them all.",
    attrs = _NPM_ATTRIBUTES,
)

# The larger grammars turn the optimiser off for their lexers when they see that they are in Clang.
_GRAMMAR_TARGET = """
cc_library(
    name = "{name}",
    srcs = glob(["node_modules/{folder}/src/*.c"]),
    copts = ["-w", "-U__clang__", "-Iexternal/grammars/node_modules/{folder}/src"],
    linkstatic = True,
    textual_hdrs = glob(["node_modules/{package}/**/*.h"], exclude = ["node_modules/*/node_modules/**"]),
    visibility = ["//visibility:public"],
)
"""

def _npm_grammars_impl(ctx):
    _install_npm_packages(ctx)
    ctx.file("BUILD.bazel", "".join([
        _GRAMMAR_TARGET.format(name = name, folder = folder, package = folder.split("/")[0])
        for name, folder in ctx.attr.folders.items()
    ]))

npm_grammars = repository_rule(
    implementation = _npm_grammars_impl,
    doc = "Compiles the C sources in the grammar makers' npm packages. Runs no install script.",
    attrs = _NPM_ATTRIBUTES | {
        "folders": attr.string_dict(doc = "Target name to the folder that holds the grammar's src/."),
    },
)
