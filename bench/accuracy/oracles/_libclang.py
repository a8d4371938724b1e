"""The part of libclang's C interface that the C and C++ oracle needs."""

import ctypes
import enum
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, Structure, byref, c_char_p, c_int, c_uint, c_void_p
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

KEEP_SKIPPED_RANGES = 1
SEVERITY_ERROR = 3


class Kind(enum.IntEnum):
    """Values of CXCursorKind."""

    FUNCTION = 8
    FIELD = 6
    VARIABLE = 9
    PARAMETER = 10
    METHOD = 21
    CONSTRUCTOR = 24
    DESTRUCTOR = 25
    CONVERSION = 26
    FUNCTION_TEMPLATE = 30
    TYPE_REFERENCE = 43
    TEMPLATE_REFERENCE = 45
    IMPLICIT_EXPRESSION = 100
    NAME = 101
    MEMBER = 102
    CALL = 103
    PARENTHESES = 111
    UNARY_OPERATOR = 112
    FUNCTIONAL_CAST = 128
    NEW = 134
    LAMBDA = 144


class Position(NamedTuple):
    path: str
    line: int
    offset: int


class _String(Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class _Location(Structure):
    _fields_ = (("pointers", c_void_p * 2), ("data", c_uint))


class _Range(Structure):
    _fields_ = (("pointers", c_void_p * 2), ("begin", c_uint), ("end", c_uint))


class _Ranges(Structure):
    _fields_ = (("count", c_uint), ("ranges", POINTER(_Range)))


class Cursor(Structure):
    """A node of the syntax tree. Valid while its translation unit is open."""

    _fields_ = (("kind", c_int), ("extra", c_int), ("data", c_void_p * 3))

    def children(self) -> list["Cursor"]:
        found: list[Cursor] = []
        _library().clang_visitChildren(self, _collect, found)
        return found

    def name(self) -> str:
        return _text(_library().clang_getCursorSpelling(self))

    def usr(self) -> str:
        """The same for every declaration of one thing, in every translation unit."""
        return _text(_library().clang_getCursorUSR(self))

    def position(self) -> Position:
        """In a macro's body, this is where the macro is used."""
        return _position(_library().clang_getCursorLocation(self), "clang_getFileLocation")

    def written_at(self) -> Position:
        return _position(_library().clang_getCursorLocation(self), "clang_getSpellingLocation")

    def referenced(self) -> "Cursor | None":
        return self._follow("clang_getCursorReferenced")

    def owner(self) -> "Cursor | None":
        return self._follow("clang_getCursorSemanticParent")

    def template(self) -> "Cursor | None":
        return self._follow("clang_getSpecializedCursorTemplate")

    def _follow(self, function: str) -> "Cursor | None":
        other: Cursor = getattr(_library(), function)(self)
        return other if _library().clang_isDeclaration(other.kind) else None


_Visitor = ctypes.CFUNCTYPE(c_int, Cursor, Cursor, ctypes.py_object)


def _append(child: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    found.append(child)
    return 1  # Go on with the next sibling.


_collect = _Visitor(_append)
_LOCATE = [_Location, POINTER(c_void_p), POINTER(c_uint), c_void_p, POINTER(c_uint)]
_PARSE = [c_void_p, c_char_p, POINTER(c_char_p), c_int, c_void_p, c_uint, c_uint]
_SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "createIndex": (c_void_p, [c_int, c_int]),
    "disposeDiagnostic": (None, [c_void_p]),
    "disposeIndex": (None, [c_void_p]),
    "disposeSourceRangeList": (None, [POINTER(_Ranges)]),
    "disposeString": (None, [_String]),
    "disposeTranslationUnit": (None, [c_void_p]),
    "getAllSkippedRanges": (POINTER(_Ranges), [c_void_p]),
    "getCString": (c_char_p, [_String]),
    "getCursorLocation": (_Location, [Cursor]),
    "getCursorReferenced": (Cursor, [Cursor]),
    "getCursorSemanticParent": (Cursor, [Cursor]),
    "getCursorSpelling": (_String, [Cursor]),
    "getCursorUSR": (_String, [Cursor]),
    "getDiagnostic": (c_void_p, [c_void_p, c_uint]),
    "getDiagnosticSeverity": (c_int, [c_void_p]),
    "getDiagnosticSpelling": (_String, [c_void_p]),
    "getFileLocation": (None, _LOCATE),
    "getFileName": (_String, [c_void_p]),
    "getNumDiagnostics": (c_uint, [c_void_p]),
    "getRangeEnd": (_Location, [_Range]),
    "getRangeStart": (_Location, [_Range]),
    "getSpecializedCursorTemplate": (Cursor, [Cursor]),
    "getSpellingLocation": (None, _LOCATE),
    "getTranslationUnitCursor": (Cursor, [c_void_p]),
    "isDeclaration": (c_uint, [c_int]),
    "parseTranslationUnit": (c_void_p, _PARSE),
    "visitChildren": (c_uint, [Cursor, _Visitor, ctypes.py_object]),
}


def _library_folder() -> Path:
    return Path(os.environ.get("CODELORE_LINT_PREFIX", sys.prefix)) / "lib"


@cache
def _library() -> ctypes.CDLL:
    paths = sorted(_library_folder().glob("libclang.so*"))
    if not paths:
        raise SystemExit(f"no libclang in {_library_folder()}: run this through ./dev bench")
    library = ctypes.CDLL(str(paths[0]))
    for name, (result, parameters) in _SIGNATURES.items():
        function = getattr(library, f"clang_{name}")
        function.restype, function.argtypes = result, parameters
    return library


def _text(string: _String) -> str:
    text: bytes = _library().clang_getCString(string) or b""
    _library().clang_disposeString(string)
    return text.decode(errors="replace")


def _position(location: _Location, function: str) -> Position:
    file, line, offset = c_void_p(), c_uint(), c_uint()
    getattr(_library(), function)(location, byref(file), byref(line), None, byref(offset))
    return Position(_text(_library().clang_getFileName(file)), line.value, offset.value)


class TranslationUnit:
    def __init__(self, handle: int) -> None:
        self._handle = handle

    def root(self) -> Cursor:
        cursor: Cursor = _library().clang_getTranslationUnitCursor(self._handle)
        return cursor

    def errors(self) -> list[str]:
        clang = _library()
        messages = []
        for number in range(clang.clang_getNumDiagnostics(self._handle)):
            diagnostic = clang.clang_getDiagnostic(self._handle, number)
            if clang.clang_getDiagnosticSeverity(diagnostic) >= SEVERITY_ERROR:
                messages.append(_text(clang.clang_getDiagnosticSpelling(diagnostic)))
            clang.clang_disposeDiagnostic(diagnostic)
        return messages

    def skipped(self) -> list[tuple[Position, Position]]:
        """The start and end of each branch that the preprocessor did not take."""
        clang = _library()
        found = clang.clang_getAllSkippedRanges(self._handle)
        ranges = [
            (
                _position(clang.clang_getRangeStart(each), "clang_getFileLocation"),
                _position(clang.clang_getRangeEnd(each), "clang_getFileLocation"),
            )
            for each in found.contents.ranges[: found.contents.count]
        ]
        clang.clang_disposeSourceRangeList(found)
        return ranges


@contextmanager
def parse(arguments: list[str]) -> Iterator[TranslationUnit | None]:
    """Parses as a compiler with these arguments would. Gives None if it refuses them."""
    clang = _library()
    own_headers = [f"-resource-dir={path}" for path in _library_folder().glob("clang/*")]
    encoded = [os.fsencode(argument) for argument in arguments + own_headers]
    index = clang.clang_createIndex(0, 0)
    array = (c_char_p * len(encoded))(*encoded)
    handle = clang.clang_parseTranslationUnit(
        index, None, array, len(encoded), None, 0, KEEP_SKIPPED_RANGES
    )
    try:
        yield TranslationUnit(handle) if handle else None
    finally:
        clang.clang_disposeTranslationUnit(handle)
        clang.clang_disposeIndex(index)
