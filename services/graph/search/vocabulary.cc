#include "services/graph/search/vocabulary.h"

#include <algorithm>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"

namespace codelore::graph {
namespace {

constexpr std::string_view kEmptyWords =
    "a about also am an and any are as at be because been being but by can cannot could did do "
    "does doesn doing don done for from had has have he here how however i if in into is isn it "
    "its just like me might must my no not of on onto or our please she should so some such than "
    "that the their them then there these they this those to us very via want was we were what "
    "when where whether which while who whose why will with would you your";

// Words with which one asks about any code at all.
constexpr std::string_view kWeakWords =
    "actually add after all before between bug class code codebase currently define defined "
    "definition during each explain file find fix function functions get gets given happen happens "
    "handled implement implementation implemented implements inside issue located logic look make "
    "method need new one only other out over responsible same show through understand up use used "
    "uses using way work working works";

// Commas separate groups. Within a group, all words mean the same.
constexpr std::string_view kSpellings =
    "address addr,allocate alloc,application app,argument arg,asynchronous async,attribute attr,"
    "authentication auth authn,authorization auth authz,boolean bool,buffer buf,build built,"
    "calculate calc,callback cb,catch caught,certificate cert,character char,child children,"
    "choose chosen,column col,command cmd,compare cmp comparison,configuration config conf cfg,"
    "connection conn,context ctx,convert conversion,current cur curr,database db,"
    "decision decide,definition define def,delete del,dependency dep,describe description desc,"
    "destination dest dst,development dev,dictionary dict,directory dir folder,document doc,"
    "element elem,environment env,error err,evaluate eval,execute exec,expression expr,"
    "extension ext,find found,format fmt,freeze frozen,function func fn,generate gen,hide hidden,"
    "identifier id,image img,index idx indices,information info,initialize initialise init,"
    "integer int,internationalization i18n,keep kept,length len,library lib,localization l10n,"
    "manager mgr,maximum max,memory mem,message msg,minimum min,number num,object obj,option opt,"
    "package pkg,parameter param,password passwd pwd,permission perm,position pos,previous prev,"
    "receive recv,reference ref,register registration registry,regex regexp,repository repo,"
    "request req,resolve resolution,response resp res,run ran,send sent,sequence seq,"
    "serialize serialise,source src,specification spec,statement stmt,statistics stats,"
    "string str,synchronize synchronous sync,template tmpl tpl,temporary temp tmp,throw thrown,"
    "transaction tx txn,utility util,value val,variable var,verify verification,websocket ws,"
    "write written wrote,bind bound";

// Within a group, words are often used for one another.
constexpr std::string_view kSynonyms =
    "validate check verify,delete remove drop,create new make build,fetch get load retrieve,"
    "save store persist,error exception failure,throw raise,start begin launch run,stop close "
    "shutdown,execute run invoke,send emit dispatch,parse decode,serialize encode marshal dump,"
    "deserialize decode unmarshal,search find lookup,update modify change,configuration settings "
    "options,compute calculate,sort order,convert transform,escape sanitize quote,login signin,"
    "logout signout,limit throttle,copy clone,merge combine,print display render,listen serve,"
    "route endpoint,hash digest,expire timeout ttl,choose select pick,detect discover";

using VariantTable = absl::flat_hash_map<Term, std::vector<Variant>>;

void AddGroups(std::string_view groups, float weight, VariantTable& table) {
  for (const std::string_view group : absl::StrSplit(groups, ',')) {
    const std::vector<std::string_view> words = absl::StrSplit(group, ' ');
    for (const std::string_view word : words) {
      std::vector<Variant>& variants = table[TermOf(word)];
      for (const std::string_view other : words) {
        const Term term = TermOf(other);
        if (term != TermOf(word) && std::ranges::count(variants, term, &Variant::term) == 0) {
          variants.push_back({term, weight});
        }
      }
    }
  }
}

}  // namespace

float WordWeight(std::string_view word) {
  static const absl::NoDestructor<absl::flat_hash_map<std::string_view, float>> weights([] {
    absl::flat_hash_map<std::string_view, float> table;
    for (const std::string_view empty : absl::StrSplit(kEmptyWords, ' ')) table[empty] = 0;
    for (const std::string_view weak : absl::StrSplit(kWeakWords, ' ')) table[weak] = 0.35F;
    return table;
  }());
  const auto found = weights->find(word);
  return found == weights->end() ? 1 : found->second;
}

std::span<const Variant> VariantsOf(Term term) {
  static const absl::NoDestructor<VariantTable> variants([] {
    VariantTable table;
    AddGroups(kSpellings, 0.85F, table);
    AddGroups(kSynonyms, 0.4F, table);
    return table;
  }());
  const auto found = variants->find(term);
  return found == variants->end() ? std::span<const Variant>() : found->second;
}

}  // namespace codelore::graph
