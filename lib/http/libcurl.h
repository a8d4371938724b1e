// The functions of libcurl, which is loaded on first use: with the libraries that it needs, linking
// it would add 2 ms to the start of every command.
#ifndef CODELORE_LIB_HTTP_LIBCURL_H_
#define CODELORE_LIB_HTTP_LIBCURL_H_

#include <curl/curl.h>

#include "lib/loading/shared_library.h"

namespace codelore::http {

class Libcurl : private SharedLibrary {
 public:
  // Null if the library is missing.
  static const Libcurl* Get() {
    static const Libcurl functions;
    static const bool is_ready =
        functions.complete() && functions.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    return is_ready ? &functions : nullptr;
  }

 private:
  Libcurl() : SharedLibrary("libcurl.so.4") {}

 public:
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define CODELORE_CURL(name) decltype(&curl_##name) name = decltype(name)(Find("curl_" #name))
  CODELORE_CURL(global_init);
  CODELORE_CURL(easy_init);
  CODELORE_CURL(easy_setopt);
  CODELORE_CURL(easy_getinfo);
  CODELORE_CURL(easy_nextheader);
  CODELORE_CURL(easy_strerror);
  CODELORE_CURL(easy_cleanup);
  CODELORE_CURL(multi_init);
  CODELORE_CURL(multi_add_handle);
  CODELORE_CURL(multi_perform);
  CODELORE_CURL(multi_poll);
  CODELORE_CURL(multi_info_read);
  CODELORE_CURL(multi_remove_handle);
  CODELORE_CURL(multi_cleanup);
  CODELORE_CURL(slist_append);
  CODELORE_CURL(slist_free_all);
  CODELORE_CURL(url);
  CODELORE_CURL(url_set);
  CODELORE_CURL(url_get);
  CODELORE_CURL(url_cleanup);
  CODELORE_CURL(free);
#undef CODELORE_CURL
};

}  // namespace codelore::http

#endif  // CODELORE_LIB_HTTP_LIBCURL_H_
