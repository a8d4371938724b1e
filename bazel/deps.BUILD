"""The C++ toolchain and the libraries of third_party/conda/libraries.yml."""

load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")

package(default_visibility = ["//visibility:public"])

PREFIX = "%PREFIX%"

# Clang compiles in half of GCC's time, and uses GCC's standard library, as the prebuilt libraries do.
TARGET_FLAGS = [
    "--no-default-config",
    "--sysroot=" + PREFIX + "/x86_64-conda-linux-gnu/sysroot",
    "--gcc-install-dir=" + PREFIX + "/" + glob(["lib/gcc/*/*/crtbegin.o"])[0].removesuffix("/crtbegin.o"),
]

exports_files([
    "bin/grpc_cpp_plugin",
    "bin/protoc",
])

cc_toolchain_config(
    name = "toolchain_config",
    abi_libc_version = "local",
    abi_version = "local",
    compile_flags = TARGET_FLAGS + [
        # Later versions name some templates differently from GCC, which built the libraries.
        "-fclang-abi-compat=17",
        "-isystem",
        PREFIX + "/include",
        "-isystem",
        PREFIX + "/include/libxml2",
        "-fstack-protector-strong",
    ],
    compiler = "clang",
    cpu = "k8",
    cxx_builtin_include_directories = [PREFIX],
    host_system_name = "local",
    link_flags = TARGET_FLAGS + [
        "-B" + PREFIX + "/bin",
        "-fuse-ld=lld",
        "-L" + PREFIX + "/lib",
        # An installed binary finds its own copy of the libraries first.
        "-Wl,-rpath,$ORIGIN/../lib/codelore",
        "-Wl,-rpath," + PREFIX + "/lib",
        "-Wl,--as-needed",
    ],
    link_libs = [
        "-lstdc++",
        "-lm",
        "-lpthread",
    ],
    opt_compile_flags = [
        "-O2",
        "-DNDEBUG",
    ],
    target_libc = "glibc",
    target_system_name = "local",
    tool_paths = {
        tool: PREFIX + "/bin/x86_64-conda-linux-gnu-" + tool
        for tool in [
            "ar",
            "cpp",
            "dwp",
            "gcov",
            "ld",
            "nm",
            "objcopy",
            "objdump",
            "strip",
        ]
    } | {
        "gcc": PREFIX + "/bin/clang",
        "llvm-cov": "/bin/false",
    },
    toolchain_identifier = "conda",
)

filegroup(name = "no_files")

cc_toolchain(
    name = "cc_toolchain",
    all_files = ":no_files",
    compiler_files = ":no_files",
    dwp_files = ":no_files",
    linker_files = ":no_files",
    objcopy_files = ":no_files",
    strip_files = ":no_files",
    toolchain_config = ":toolchain_config",
)

toolchain(
    name = "toolchain",
    toolchain = ":cc_toolchain",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)

cc_library(
    name = "absl",
    linkopts = [
        "-l" + library.removeprefix("lib/lib").removesuffix(".so")
        for library in glob(
            ["lib/libabsl_*.so"],
            exclude = [
                "lib/*matchers*",
                "lib/*mock*",
                "lib/*test*",
            ],
        )
    ],
)

[
    cc_library(
        name = name,
        linkopts = ["-l" + library for library in libraries],
        deps = [":absl"],
    )
    for name, libraries in {
        # Static, since the shared library links LZO, which is copyleft.
        "archive": [
            ":libarchive.a",
            "z",
            "bz2",
            ":liblzma.so.5",
            "zstd",
            "crypto",
            "xml2",
        ],
        "crypto": ["crypto"],
        "git2": ["git2"],
        "grpc": [
            "grpc++",
            "grpc",
            "gpr",
            "protobuf",
        ],
        "gtest": [
            "gtest_main",
            "gmock",
            "gtest",
        ],
        "httplib": [
            "crypto",
            "ssl",
        ],
        "json": [],
        "jwt": [
            "crypto",
            "ssl",
        ],
        "kafka": ["dl"],  # Loaded on first use, as is ONNX Runtime.
        "onnx": ["dl"],  # Loaded on first use, so that no command pays for it at start-up.
        "prometheus": [
            "prometheus-cpp-core",
            "prometheus-cpp-pull",
        ],
        "protobuf": ["protobuf"],
        "re2": ["re2"],
        # Static, since the shared library costs each command ten thousand look-ups.
        "rocksdb": [
            ":librocksdb.a",
            "dl",
            "lz4",
            "snappy",
            "z",
            "zstd",
        ],
        "toml": [],
        "tree_sitter": [":libtree-sitter.a"],
        "utf8proc": ["utf8proc"],
        "xml2": ["xml2"],
        "xxhash": [":libxxhash.a"],
        "yaml": ["yaml-cpp"],
        "zstd": ["zstd"],
    }.items()
]

cc_library(
    name = "grpc_reflection",
    linkopts = ["-lgrpc++_reflection"],
    deps = [":grpc"],
)
