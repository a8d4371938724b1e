#include "services/ingest/languages/python/modules.h"

#include <algorithm>
#include <string>
#include <tuple>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "lib/files/paths.h"

namespace codelore::ingest::python {
namespace {

// Each name has a space on both sides.
constexpr std::string_view kStandardModules =
    " __future__ _thread abc aifc annotationlib argparse array ast asynchat asyncio asyncore"
    " atexit audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk"
    " cmath cmd code codecs codeop collections colorsys compileall compression concurrent"
    " configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses"
    " datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno"
    " faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath"
    " getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib imghdr"
    " imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging"
    " lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing"
    " netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev"
    " pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint"
    " profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re"
    " readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex"
    " shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile"
    " sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau"
    " symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading"
    " time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle types"
    " typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg"
    " winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo"
    " ";

constexpr std::string_view kSourceFolders[] = {"src", "lib"};

uint64_t ModuleKey(std::string_view name) { return Hash64(name, Hash64("python module")); }

bool IsPackageFile(std::string_view path) { return FileNameOf(path).starts_with("__init__."); }

// "a/b" for a/b.py and a/b/__init__.py.
std::string_view ModulePath(std::string_view path) {
  return IsPackageFile(path) ? FolderOf(path) : path.substr(0, path.rfind('.'));
}

// How likely it is that `root` is on the module path of `from`: the length of the folder that they
// share, twice, so that a source folder ranks just below the folder that it is in. -1 if unrelated.
int Nearness(std::string_view root, const File& from) {
  if (IsWithin(from.path(), root)) return 2 * root.size() + 1;
  const bool is_source_folder = std::ranges::count(kSourceFolders, FileNameOf(root)) > 0;
  return is_source_folder && IsWithin(from.path(), FolderOf(root)) ? 2 * FolderOf(root).size() : -1;
}

// The folder in which the top-level module `name` lies, as `from` would import it. Modules near the
// importer come first; failing those, a package that is the only one of its name.
std::optional<std::string_view> FindRoot(Resolver& resolver, const File& from,
                                         std::string_view name, bool is_standard) {
  std::optional<std::string_view> nearest;
  int best = -1;
  std::vector<std::string_view> distant;
  for (const ScopeRef module : resolver.project().Providers(ModuleKey(name))) {
    const std::string_view root = FolderOf(ModulePath(module.file->path()));
    const int nearness = Nearness(root, from);
    const bool may_count = nearness >= 0 || (IsPackageFile(module.file->path()) &&
                                             !from.semantics().IsTestFile(module.file->path()));
    if (!may_count || module.file == &from || (is_standard && nearness != 0 && nearness != 1))
      continue;
    if (!root.empty() && resolver.project().FileAt(JoinPath(root, "__init__.py"))) continue;
    if (nearness > best) std::tie(nearest, best) = std::tuple(root, nearness);
    if (nearness < 0 && (distant.empty() || distant.back() != root)) distant.push_back(root);
  }
  return !nearest && distant.size() == 1 ? distant[0] : nearest;
}

// A package without __init__.py, in a folder above the importer.
ValuePtr FindNamespacePackage(Resolver& resolver, const File& from, std::string_view path) {
  std::string_view folder = from.path();
  do {
    folder = FolderOf(folder);
    if (!folder.empty() && resolver.project().FileAt(JoinPath(folder, "__init__.py"))) continue;
    for (const std::string& root : {std::string(folder), JoinPath(folder, "src")}) {
      if (!resolver.project().HasFolder(JoinPath(root, path.substr(0, path.find('/'))))) continue;
      if (const ValuePtr module = ModuleAt(resolver, JoinPath(root, path))) return module;
    }
  } while (!folder.empty());
  return nullptr;
}

}  // namespace

uint64_t ModuleKeyOf(std::string_view path) { return ModuleKey(FileNameOf(ModulePath(path))); }

ValuePtr ModuleAt(Resolver& resolver, std::string_view path) {
  for (const std::string& candidate :
       {JoinPath(path, "__init__.py"), absl::StrCat(path, ".py"), JoinPath(path, "__init__.pyi"),
        absl::StrCat(path, ".pyi")}) {
    if (const File* file = resolver.project().FileAt(candidate))
      return resolver.values().Module(*file);
  }
  return resolver.project().HasFolder(path) ? resolver.values().Namespace(0, 0, path) : nullptr;
}

ValuePtr Submodule(Resolver& resolver, ValuePtr package, std::string_view name) {
  if (package->Is(ValueKind::kNamespace)) return ModuleAt(resolver, JoinPath(package->text, name));
  const std::string_view path = package->decl.file->path();
  return IsPackageFile(path) ? ModuleAt(resolver, JoinPath(FolderOf(path), name)) : nullptr;
}

ValuePtr ResolveImport(Resolver& resolver, const File& from, std::string_view specifier) {
  const size_t dots = std::min(specifier.find_first_not_of('.'), specifier.size());
  const std::string path = absl::StrReplaceAll(specifier.substr(dots), {{".", "/"}});
  ValuePtr module = nullptr;
  if (dots > 0) {
    std::string_view folder = from.path();
    for (size_t i = 0; i < dots; ++i) {
      if (folder.empty()) return resolver.values().unknown();
      folder = FolderOf(folder);
    }
    module = ModuleAt(resolver, JoinPath(folder, path));
    return module != nullptr ? module : resolver.values().unknown();
  }
  const std::string_view top = specifier.substr(0, specifier.find('.'));
  const bool is_standard = absl::StrContains(kStandardModules, absl::StrCat(" ", top, " "));
  if (const auto root = FindRoot(resolver, from, top, is_standard)) {
    module = ModuleAt(resolver, JoinPath(*root, path));
    return module != nullptr ? module : resolver.values().unknown();
  }
  if (!is_standard) module = FindNamespacePackage(resolver, from, path);
  return module != nullptr ? module : resolver.values().External(top);
}

}  // namespace codelore::ingest::python
