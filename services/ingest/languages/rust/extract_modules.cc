// Extractor: the file, its modules, and `use` trees.
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "services/ingest/languages/rust/extractor.h"

namespace codelore::ingest::rust {
namespace {

bool IsPathKeyword(Node name) { return name.Is("self") || name.Is("super") || name.Is("crate"); }

}  // namespace

void Extractor::VisitFile(Node file) {
  builder_.SetFileDocstring(InnerDocumentation(file));
  bool calls_macro = false;
  for (const Node item : file.children()) {
    calls_macro |= item.Is("macro_invocation") || item.Child(0).Is("macro_invocation");
    Visit(item);
  }
  if (calls_macro) builder_.AddProperty(kItemMacro, "yes");
}

bool Extractor::VisitItem(Node node) {
  void (Extractor::*visit)(Node) = nullptr;
  switch (node.kind()) {
    case Kind("attribute_item"):
    case Kind("inner_attribute_item"):
      return true;
    case Kind("use_declaration"):
      VisitUse(
          node.Field("argument"),
          {.last_name = node, .is_public = static_cast<bool>(node.Find("visibility_modifier"))});
      return true;
    case Kind("extern_crate_declaration"):
      visit = &Extractor::VisitExternCrate;
      break;
    case Kind("mod_item"):
      visit = &Extractor::VisitModule;
      break;
    case Kind("function_item"):
    case Kind("function_signature_item"):
      visit = &Extractor::VisitFunction;
      break;
    case Kind("struct_item"):
    case Kind("union_item"):
    case Kind("enum_item"):
      visit = &Extractor::VisitStruct;
      break;
    case Kind("trait_item"):
      visit = &Extractor::VisitTrait;
      break;
    case Kind("impl_item"):
      visit = &Extractor::VisitImpl;
      break;
    case Kind("type_item"):
      visit = &Extractor::VisitAlias;
      break;
    case Kind("const_item"):
    case Kind("static_item"):
      visit = &Extractor::VisitConstant;
      break;
    case Kind("macro_definition"):
      visit = &Extractor::VisitMacroDefinition;
      break;
    default:
      return false;
  }
  const FactsBuilder::Restore test(in_test_, in_test_ || Attributes(node).MarksTest());
  (this->*visit)(node);
  return true;
}

void Extractor::VisitModule(Node node) {
  const std::string_view name = node.Field("name").text();
  const Attributes attributes(node);
  const Node body = node.Field("body");
  if (!body) {
    return BindItem(node, name,
                    {.value = DeclareModuleFile(node, attributes), .spaces = kTypeSpace});
  }
  const DeclId module = builder_.Declare(DeclKind::kModule, name);
  BindItem(node, name, {.value = builder_.Denote(module), .spaces = kTypeSpace});
  const auto inside = builder_.Enter(builder_.decl(module).scope);
  const size_t outer_size = module_folders_.size();
  absl::StrAppend(&module_folders_, attributes.Has("path") ? attributes.Text("path") : name, "/");
  VisitChildren(body);
  module_folders_.resize(outer_size);
}

ExprId Extractor::DeclareModuleFile(Node node, const Attributes& attributes) {
  const std::string_view name = absl::StripPrefix(node.Field("name").text(), "r#");
  const std::string_view path = attributes.Text("path");
  const std::string specifier = path.empty() ? absl::StrCat(kChildModule, module_folders_, name)
                                             : absl::StrCat(kModuleAtPath, module_folders_, path);
  builder_.AddProperty(kDeclaredModule, specifier);
  if (attributes.Has("macro_use")) builder_.AddProperty(kMacroUse, specifier);
  builder_.Publish(ModuleKey(path.empty() ? absl::StrCat(name, ".rs") : FileNameOf(path)),
                   builder_.scope());
  return builder_.AddUse(UseKind::kImport, builder_.Module(specifier), node.start());
}

void Extractor::VisitExternCrate(Node node) {
  const Node name = node.Field("name");
  const std::string specifier =
      name.text() == "self" ? std::string(kCrateRoot) : absl::StrCat(kExternCrate, name.text());
  if (Attributes(node).Has("macro_use")) builder_.AddProperty(kMacroUse, specifier);
  const ExprId crate = builder_.AddUse(UseKind::kImport, builder_.Module(specifier), node.start());
  const Node alias = node.Field("alias");
  BindItem(node, (alias ? alias : name).text(), {.value = crate, .spaces = kTypeSpace});
}

void Extractor::VisitUse(Node tree, const UsePrefix& prefix) {
  switch (tree.kind()) {
    case Kind("use_list"):
      for (const Node branch : tree.children()) VisitUse(branch, prefix);
      return;
    case Kind("scoped_use_list"):
      return VisitUse(tree.Field("list"), ExtendUse(prefix, tree.Field("path")));
    case Kind("use_wildcard"): {
      const UsePrefix source = ExtendUse(prefix, tree.Child(0));
      if (!source.path) return;
      builder_.AddUse(UseKind::kImport, builder_.Special(kImported, *source.path, {source.root, 0}),
                      tree.start());
      return builder_.Bind(kWildcard, {.value = *source.path});
    }
    case Kind("use_as_clause"):
      return VisitUseLeaf(tree.Field("path"), tree.Field("alias"), prefix);
    default:
      return VisitUseLeaf(tree, tree.Field("alias"), prefix);
  }
}

Extractor::UsePrefix Extractor::ExtendUse(UsePrefix prefix, Node path) {
  if (!path) return prefix;
  if (path.Is("scoped_identifier")) {
    return ExtendUse(ExtendUse(prefix, path.Field("path")), path.Field("name"));
  }
  const bool is_first = !prefix.path;
  prefix.path = expressions_.Qualifier({prefix.path, path});
  if (is_first && !IsPathKeyword(path)) {
    // Before the 2018 edition, such a path started at the crate's root.
    prefix.path = builder_.FirstKnown(
        {*prefix.path, builder_.Module(absl::StrCat(kExternCrate, path.text())),
         builder_.Member(builder_.Module(kCrateRoot), path.text(), kTypeSpace)});
  }
  if (is_first) prefix.root = *prefix.path;
  if (is_first) prefix.root_name = path.text();
  if (!path.Is("self")) prefix.last_name = path;
  return prefix;
}

void Extractor::VisitUseLeaf(Node path, Node alias, UsePrefix prefix) {
  if (path.Is("scoped_identifier")) {
    prefix = ExtendUse(prefix, path.Field("path"));
    path = path.Field("name");
  }
  const UsePrefix whole = ExtendUse(prefix, path);
  if (!whole.path) return;
  const std::string_view name = (alias ? alias : whole.last_name).text();
  const auto bind = [&](ExprId value, Spaces spaces) {
    builder_.Bind(name, {.value = builder_.Special(kUsed, value),
                         .flags = prefix.is_public ? uint16_t{0} : kPrivate,
                         .spaces = spaces});
  };
  if (IsCapitalised(path.text())) builder_.AddProperty(kUsedName, path.text());
  // In `use glob::glob` and `use self::glob::glob`, the name must go on meaning the module.
  const bool repeats_child = whole.root_name == "self" && name == prefix.last_name.text();
  if (name != whole.root_name && !repeats_child) {
    bind(*whole.path, kTypeSpace);
  } else if (prefix.is_public && whole.path == whole.root) {
    bind(builder_.Module(absl::StrCat(kExternCrate, name)), kTypeSpace);
  }
  Exprs meanings = {*whole.path};
  for (const Spaces spaces : {kValueSpace, kMacroSpace}) {
    const bool may_exist = spaces == kValueSpace || !IsCapitalised(path.text());
    if (IsPathKeyword(path) || !may_exist || (!prefix.path && !alias)) continue;
    meanings.push_back(prefix.path ? builder_.Member(*prefix.path, path.text(), spaces)
                                   : builder_.Identifier(path.text(), path.start(), spaces));
    bind(meanings.back(), spaces);
  }
  const ExprId named =
      builder_.AddUse(UseKind::kMention, builder_.FirstKnown(meanings), path.start());
  builder_.AddUse(UseKind::kImport,
                  builder_.Special(kImported, named, {whole.root, prefix.path.value_or(0)}),
                  path.start());
}

void Extractor::BindItem(Node item, std::string_view name, BindOptions options) {
  if (!item.Find("visibility_modifier")) options.flags |= kPrivate;
  if (name != "_") builder_.Bind(name, options);
}

}  // namespace codelore::ingest::rust
