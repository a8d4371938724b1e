// A shared library that is loaded at run time, as the base of a table of its functions.
#ifndef CODELORE_LIB_LOADING_SHARED_LIBRARY_H_
#define CODELORE_LIB_LOADING_SHARED_LIBRARY_H_

#include <dlfcn.h>

namespace codelore {

// The library is never unloaded.
class SharedLibrary {
 protected:
  explicit SharedLibrary(const char* file) : handle_(dlopen(file, RTLD_NOW | RTLD_LOCAL)) {}

  // Null if the library or the function is missing.
  void* Find(const char* name) {
    void* function = handle_ == nullptr ? nullptr : dlsym(handle_, name);
    if (function == nullptr) complete_ = false;
    return function;
  }

  // Whether each Find has succeeded.
  bool complete() const { return complete_; }

 private:
  void* const handle_;
  bool complete_ = true;
};

}  // namespace codelore

#endif  // CODELORE_LIB_LOADING_SHARED_LIBRARY_H_
