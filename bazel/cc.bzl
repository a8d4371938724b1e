"""C++ tests and Protocol Buffer libraries, as this project builds them."""

def codelore_test(name, srcs = None, deps = [], size = "medium", **kwargs):
    """A GoogleTest binary. Its own code is not optimised, which halves its compile time.

    Args:
      name: the target; `srcs` defaults to `name`.cc.
      srcs: the test's sources.
      deps: libraries besides GoogleTest.
      size: Bazel's test size.
      **kwargs: passed to cc_test.
    """
    native.cc_test(
        name = name,
        size = size,
        srcs = srcs or [name + ".cc"],
        copts = ["-O0"],
        linkstatic = True,
        deps = deps + ["@deps//:gtest"],
        **kwargs
    )

def codelore_proto(name, src, deps = [], grpc = False, visibility = None):
    """Compiles one .proto file into the library `name`, and its services into `name`_grpc.

    Args:
      name: the library of messages.
      src: the .proto file.
      deps: other codelore_proto libraries that it imports.
      grpc: whether it declares services.
      visibility: of both libraries.
    """
    stem = src.removesuffix(".proto")
    command = "$(location @deps//:bin/protoc) -I. --cpp_out=$(GENDIR) $(location %s)" % src
    outs = [stem + ".pb.h", stem + ".pb.cc"]
    if grpc:
        command += " --grpc_out=$(GENDIR) --plugin=protoc-gen-grpc=$(location @deps//:bin/grpc_cpp_plugin)"
        outs += [stem + ".grpc.pb.h", stem + ".grpc.pb.cc"]
    imports = [dep + "_sources" for dep in deps]
    native.filegroup(name = name + "_sources", srcs = [src] + imports, visibility = ["//proto:__subpackages__"])
    native.genrule(
        name = name + "_generate",
        srcs = [src] + imports,
        outs = outs,
        cmd = command,
        tools = ["@deps//:bin/grpc_cpp_plugin", "@deps//:bin/protoc"],
    )
    native.cc_library(
        name = name,
        srcs = [stem + ".pb.cc"],
        hdrs = [stem + ".pb.h"],
        copts = ["-O1"],
        visibility = visibility,
        deps = deps + ["@deps//:protobuf"],
    )
    if grpc:
        native.cc_library(
            name = name + "_grpc",
            srcs = [stem + ".grpc.pb.cc"],
            hdrs = [stem + ".grpc.pb.h"],
            copts = ["-O0"],  # Glue around templates: slow to optimise, and never hot.
            visibility = visibility,
            deps = [name, "@deps//:grpc"],
        )
