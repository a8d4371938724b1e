"""The programs of third_party/conda/lint.yml that run as Bazel actions."""

exports_files(["bin/clang-tidy"])
