"""Rules that bundle a web application, and build files into the binary."""

_BUNDLE = """
modules=$$(dirname "$$(realpath $(location {packages}))")/node_modules
files=$$(mktemp -d)
trap 'rm -r "$$files"' EXIT
NODE_PATH=$$modules "$$modules"/@esbuild/*/bin/esbuild {folder}/{entry} --bundle --minify \\
  --format=esm --legal-comments=eof --preserve-symlinks --log-level=warning \\
  --tsconfig={folder}/tsconfig.json --outdir="$$files"
cp -L {folder}/public/* "$$files"
for file in "$$files"/*; do
  echo "$$(wc -c <"$$file") $${{file##*/}}"
  cat "$$file"
done >$@
"""

def web_bundle(name, entry, packages):
    """Bundles src/ with esbuild, and packs the result and public/ into the file `name`.bundle.

    Each file in it is a line "SIZE NAME", and then its bytes.

    Args:
      name: the target.
      entry: the module to start from.
      packages: the lock of an npm_packages repository that has esbuild and all imports.
    """
    native.genrule(
        name = name,
        srcs = native.glob(["public/*", "src/**"]) + ["tsconfig.json", packages],
        outs = [name + ".bundle"],
        cmd = _BUNDLE.format(entry = entry, folder = native.package_name(), packages = packages),
    )

_EMBED = """
cat >$(location {name}.h) <<'END'
#pragma once
#include <cstddef>
#include <string_view>
extern "C" const char* codelore_{name}(size_t* size);
namespace codelore {{
inline std::string_view {function}() {{
  size_t size = 0;
  const char* bytes = codelore_{name}(&size);
  return {{bytes, size}};
}}
}}  // namespace codelore
END
cat >$(location {name}.c) <<'END'
#include <stddef.h>
static const unsigned char bytes[] = {{
#embed "$(rootpath {src})"
}};
const char* codelore_{name}(size_t* size) {{
  *size = sizeof bytes;
  return (const char*)bytes;
}}
END
"""

def embedded_file(name, src, visibility = None):
    """A library whose header, `name`.h, has a function that returns a file's bytes.

    A change to the file compiles one small C source, and nothing that includes the header.

    Args:
      name: the target. "some_name" gives `std::string_view codelore::SomeName()`.
      src: the file.
      visibility: of the library.
    """
    function = "".join([word.capitalize() for word in name.split("_")])
    native.genrule(
        name = name + "_generate",
        srcs = [src],
        outs = [name + ".h", name + ".c"],
        cmd = _EMBED.format(name = name, function = function, src = src),
    )
    native.cc_library(
        name = name + "_bytes",
        srcs = [name + ".c"],
        copts = ["-std=c23", "--embed-dir=.", "--embed-dir=$(GENDIR)"],
        textual_hdrs = [src],
    )
    native.cc_library(
        name = name,
        hdrs = [name + ".h"],
        implementation_deps = [name + "_bytes"],
        visibility = visibility,
    )
