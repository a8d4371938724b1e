// Gathers the licence of everything that a bundle holds into its share/doc/codelore/. It fails on
// a licence that is not known to allow that, and on a component whose licence text cannot be found.
// usage: licences.ts BUNDLE CONDA_ENVIRONMENT NPM_PROJECT...
import * as fs from "node:fs";
import * as path from "node:path";

interface Component {
  name: string;
  version: string;
  licence: string;
  /** Files, or folders of them. */
  texts: string[];
}

interface CondaPackage {
  name: string;
  version: string;
  license: string;
  files: string[];
  extracted_package_dir: string;
}

const permissive = new Set([
  ...["0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "BSD-3-Clause-Attribution", "BSL-1.0"],
  ...["ISC", "MIT", "Zlib", "bzip2-1.0.6", "curl"],
]);

/** Each allows linking on its own terms, and wants its source to be at hand. */
const reviewed: Record<string, { licence: string; source: string }> = {
  keyutils: { licence: "LGPL-2.1-or-later", source: "https://git.kernel.org/pub/scm/linux/kernel/git/dhowells/keyutils.git" },
  libgcc: { licence: "GPL-3.0-only WITH GCC-exception-3.1", source: "https://ftp.gnu.org/gnu/gcc/" },
  libgit2: { licence: "GPL-2.0-only WITH GCC-exception-2.0", source: "https://github.com/libgit2/libgit2" },
  libiconv: { licence: "LGPL-2.1-only", source: "https://ftp.gnu.org/gnu/libiconv/" },
  libstdcxx: { licence: "GPL-3.0-only WITH GCC-exception-3.1", source: "https://ftp.gnu.org/gnu/gcc/" },
  "onnxruntime-cpp": { licence: "MIT AND BSL-1.0", source: "It has Eigen, under MPL-2.0: https://gitlab.com/libeigen/eigen" },
};

/** Every other pin of libraries.yml, and every other npm package, may be compiled into the binary. */
const buildOnly = /^(clang|compiler-rt|gxx_.*|sysroot_.*|lld|gmock|gtest|node-addon-api|node-gyp-build|npm-check-updates)$/;

function readJson<T>(file: string): T {
  return JSON.parse(fs.readFileSync(file, "utf8")) as T;
}

function condaComponents(bundle: string, prefix: string): Component[] {
  const pins = fs.readFileSync(new URL("../third_party/conda/libraries.yml", import.meta.url), "utf8");
  const names = new Set([...pins.matchAll(/^ {2}- ([^=]+)/gm)].map(([, name]) => name).filter((name) => !buildOnly.test(name)));
  const packages = fs.globSync(`${prefix}/conda-meta/*.json`).map((file) => readJson<CondaPackage>(file));
  for (const library of fs.globSync("*.so*", { cwd: path.join(bundle, "lib/codelore") })) {
    const owner = packages.find(({ files }) => files.includes(`lib/${library}`));
    if (!owner) throw new Error(`no package has lib/${library}`);
    names.add(owner.name);
  }
  const folderOf = (found?: CondaPackage) => path.join(found?.extracted_package_dir ?? "", "info/licenses");
  // GCC's runtime comes with the text of its exception only.
  const gpl3 = path.join(folderOf(packages.find(({ name }) => name.startsWith("binutils_impl"))), "COPYING3");
  const textsOf = (found: CondaPackage) => [
    found.license.startsWith("GPL-3") ? gpl3 : folderOf(found),
    ...found.files.filter((file) => file.startsWith("share/licenses/")).map((file) => path.join(prefix, file)),
  ];
  return packages
    .filter(({ name }) => names.has(name))
    .map((found) => ({ name: found.name, version: found.version, licence: found.license, texts: textsOf(found) }));
}

function npmComponents(project: string): Component[] {
  type Lock = { packages: Record<string, { version: string; license?: string; dev?: boolean }> };
  return Object.entries(readJson<Lock>(path.join(project, "package-lock.json")).packages)
    .filter(([folder, { dev }]) => folder && !dev && fs.existsSync(path.join(project, folder)))
    .map(([folder, { version, license }]) => ({
      name: folder.replace(/.*node_modules\//, ""),
      version,
      licence: license ?? "unknown",
      texts: fs.globSync(`${project}/${folder}/{LICEN[CS]E,[Ll]icen[cs]e,COPYING}*`),
    }))
    .filter(({ name }) => !buildOnly.test(name));
}

function copyTexts({ name, version, licence, texts }: Component, folder: string): void {
  if (reviewed[name]?.licence !== licence && !licence.split(" AND ").every((part) => permissive.has(part))) {
    throw new Error(`${name} is under ${licence}; review that before shipping it`);
  }
  const present = texts.filter((text) => fs.existsSync(text));
  if (present.length === 0) {
    throw new Error(`${name} has no licence text. If conda's package cache was cleaned, delete the libraries' environment`);
  }
  const target = path.join(folder, `${name}-${version}`);
  for (const text of present) {
    const destination = fs.statSync(text).isDirectory() ? target : path.join(target, path.basename(text));
    fs.cpSync(text, destination, { recursive: true, dereference: true });
  }
}

const [bundle, prefix, ...projects] = process.argv.slice(2);
const components = [...condaComponents(bundle, prefix), ...projects.flatMap(npmComponents)];
for (const component of components) copyTexts(component, path.join(bundle, "share/doc/codelore/licences"));
const rows = components.map(({ name, version, licence }) => `| ${name} | ${version} | ${licence} | ${reviewed[name]?.source ?? ""} |`);
fs.writeFileSync(
  path.join(bundle, "share/doc/codelore/THIRD_PARTY.md"),
  `# Third-party software

The texts of these licences are in \`licences/\`. The libraries in \`lib/codelore/\` are conda-forge's builds,
and you may replace any of them with a compatible one.

| Component | Version | Licence | Source, where the licence asks for it |
|---|---|---|---|
${[...new Set(rows)].sort().join("\n")}
`,
);
