"""The targets of one language's folder."""

def codelore_language(name, deps = [], fixture_languages = []):
    """Builds the folder's sources into a self-registering library, and tests its fixtures.

    Each X.prelude becomes X.prelude.inc, a string literal for the sources to include. Each
    testdata/*.txt becomes a test (services/ingest/fixtures/fixture.h).

    Args:
      name: the folder's name.
      deps: its grammars, and libraries besides the extractor's and the linker's.
      fixture_languages: other folders whose languages its fixtures use.
    """
    preludes = native.glob(["*.prelude"], allow_empty = True)
    for prelude in preludes:
        native.genrule(
            name = prelude + "_literal",
            srcs = [prelude],
            outs = [prelude + ".inc"],
            cmd = "(printf 'R\"prelude('; cat $<; printf ')prelude\"\\n') >$@",
        )
    native.cc_library(
        name = name,
        srcs = native.glob(["*.cc"], exclude = ["*_test.cc"]),
        hdrs = native.glob(["*.h"], allow_empty = True),
        textual_hdrs = [prelude + ".inc" for prelude in preludes],
        visibility = ["//services/ingest/languages:__subpackages__"],
        deps = deps + [
            "//services/ingest/extract:facts_builder",
            "//services/ingest/link:resolver",
        ],
        alwayslink = True,
        linkstatic = True,
    )
    fixtures = native.glob(["testdata/*.txt"], allow_empty = True)
    native.filegroup(name = "fixtures", srcs = fixtures, visibility = ["//services/ingest/languages:__pkg__"])
    native.cc_test(
        name = "fixtures_test",
        args = ["$(location %s)" % fixture for fixture in fixtures],
        data = fixtures,
        linkstatic = True,
        deps = [name, "//services/ingest/fixtures:runner"] + [
            "//services/ingest/languages/" + folder
            for folder in fixture_languages
        ],
    )
