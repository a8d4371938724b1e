"""Fuzz targets, which lie beside the code that they try. tests/fuzz links them all."""

def codelore_fuzz_targets(name, deps, srcs = None):
    """A library that registers targets with lib/fuzzing/target.h.

    Args:
      name: the library; `srcs` defaults to `name`.cc.
      deps: the libraries that it tries.
      srcs: its sources.
    """
    native.cc_library(
        name = name,
        testonly = True,
        srcs = srcs or [name + ".cc"],
        copts = ["-O0"],
        visibility = ["//tests/fuzz:__pkg__"],
        deps = deps + ["//lib/fuzzing:target"],
        alwayslink = True,
    )
