// `codelore doctor`: checks what users trip over, and says how to mend it. It changes nothing.
#ifndef CODELORE_CLI_COMMANDS_DOCTOR_DOCTOR_COMMAND_H_
#define CODELORE_CLI_COMMANDS_DOCTOR_DOCTOR_COMMAND_H_

#include "cli/command.h"

namespace codelore::cli {

Command DoctorCommand();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_DOCTOR_DOCTOR_COMMAND_H_
