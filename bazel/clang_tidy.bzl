"""Runs clang-tidy on each hand-written C++ source as a cached action."""

load("@deps//:prefix.bzl", "PREFIX")

_COMMAND = """
report=$1 tidy=$2; shift 2
"$tidy" --quiet "$@" --gcc-install-dir="$(echo {prefix}/lib/gcc/*/*/)" >"$report" 2>&1 || {{ cat "$report"; exit 1; }}
""".format(prefix = PREFIX)

_FLAGS = [
    "-xc++",
    "-std=c++20",
    "-DNDEBUG",
    "-Xclang",
    "-fno-validate-pch",
    "-iquote.",
    "--sysroot=" + PREFIX + "/x86_64-conda-linux-gnu/sysroot",
    "-isystem" + PREFIX + "/include",
    "-isystem" + PREFIX + "/include/libxml2",
]

def _precompiled_header(ctx, path):
    """The header that suits a source, as in tools/precompiled.sh."""
    if path.endswith("_test.cc"):
        return "test"
    if path in ctx.var["grpc_sources"].split("|"):
        return "rpc"
    return "core"

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target or target.label.workspace_name:
        return []
    headers = [target[CcInfo].compilation_context.headers] + [
        dep[CcInfo].compilation_context.headers
        for dep in getattr(ctx.rule.attr, "implementation_deps", [])
    ]
    reports = []
    for source in ctx.rule.files.srcs:
        if not source.is_source or source.extension != "cc":
            continue
        report = ctx.actions.declare_file("%s.%s.tidy" % (target.label.name, source.path.replace("/", "_")))
        ctx.actions.run_shell(
            inputs = depset([source, ctx.file._config], transitive = headers),
            outputs = [report],
            tools = [ctx.file._clang_tidy],
            command = _COMMAND,
            arguments = [
                report.path,
                ctx.file._clang_tidy.path,
                "--load=" + ctx.var["tidy_plugin"],
                "--config-file=" + ctx.file._config.path,
                source.path,
                "--",
                "-isystem" + ctx.bin_dir.path,
                "-include-pch",
                "%s/%s.pch" % (ctx.var["precompiled"], _precompiled_header(ctx, source.path)),
            ] + _FLAGS,
            mnemonic = "ClangTidy",
            progress_message = "Linting " + source.short_path,
        )
        reports.append(report)
    return [OutputGroupInfo(clang_tidy = depset(reports))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "_clang_tidy": attr.label(default = "@lint//:bin/clang-tidy", allow_single_file = True),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
    },
)
