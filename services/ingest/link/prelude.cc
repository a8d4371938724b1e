#include "services/ingest/link/prelude.h"

#include "absl/log/check.h"
#include "services/ingest/extract/extract.h"
#include "services/ingest/extract/language.h"

namespace codelore::ingest {
namespace {

class TextSource : public FactsSource {
 public:
  explicit TextSource(std::string_view text) : text_(text) {}

  absl::StatusOr<std::shared_ptr<const FileFacts>> Load(const SourceFile& file) override {
    return Extract(*file.language, text_);
  }

 private:
  std::string_view text_;
};

void Add(const Language& language, const PreludeFile& written, Prelude& prelude) {
  const auto file = std::make_shared<const File>(
      SourceFile{.path = std::string(written.path), .language = &language}, /*is_prelude=*/true);
  TextSource source(written.text);
  CHECK_OK(file->Load(source)) << written.path;
  const FileFacts& facts = file->facts();
  for (const Symbol& symbol : facts.symbols) {
    if (symbol.flags & Symbol::kMember) {
      prelude.member_names.emplace(&file->semantics(), facts.name_hashes[symbol.name]);
    }
  }
  prelude.files.Put({file, std::make_shared<const LinkState>(LinkState::OffersOf(*file))});
}

}  // namespace

const Prelude& Prelude::Get() {
  static const Prelude* const prelude = [] {
    auto* built = new Prelude;
    for (const Language* language : RegisteredLanguages()) {
      for (const PreludeFile& file : language->prelude) Add(*language, file, *built);
    }
    return built;
  }();
  return *prelude;
}

}  // namespace codelore::ingest
